"""Debugs debugged.xml as Groot2 would, through libzmq, and prints what it sees."""

import json
import struct
import sys
import time
from xml.etree import ElementTree

import msgpack
import zmq

PATIENCE_MS = 60_000
IDLE, RUNNING = 0, 1
BEFORE, AFTER = 0, 1
BREAKPOINT, REPLACE = 0, 1

port = int(sys.argv[1])
context = zmq.Context()
context.setsockopt(zmq.RCVTIMEO, PATIENCE_MS)
context.setsockopt(zmq.LINGER, 0)
notices = context.socket(zmq.SUB)
notices.subscribe(b"")
handshakes = notices.get_monitor_socket(zmq.EVENT_HANDSHAKE_SUCCEEDED)
notices.connect(f"tcp://127.0.0.1:{port + 1}")
requests = context.socket(zmq.REQ)
requests.connect(f"tcp://127.0.0.1:{port}")
tree_ids: set[bytes] = set()


def show(label: str, value: object) -> None:
    print(label, json.dumps(value, sort_keys=True))


def ask(letter: str, *frames: str) -> list[bytes] | None:
    """Return the frames after the header, or None for an error."""
    header = struct.pack("<BcI", 2, letter.encode(), 0x01020304)
    requests.send_multipart([header, *(frame.encode() for frame in frames)])
    reply = requests.recv_multipart()
    if reply[0] == b"error":
        assert len(reply) == 2, reply
        return None
    assert len(reply[0]) == 22 and reply[0].startswith(header), reply
    tree_ids.add(reply[0][6:])
    return reply[1:]


def fetch(letter: str, *frames: str) -> bytes:
    """Return the one frame of a reply, once the server has a tree."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while (reply := ask(letter, *frames)) is None:
        assert time.monotonic() < deadline, letter
    (body,) = reply
    return body


def statuses() -> list[tuple[int, int]]:
    return list(struct.iter_unpack("<HB", fetch("S")))


def await_running(name: str) -> None:
    while (uids[name], RUNNING) not in statuses():
        time.sleep(0.01)


def hook(name: str, position: int, mode: int, result: str, once: bool = False) -> dict[str, object]:
    return {"uid": uids[name], "position": position, "mode": mode, "desired_status": result, "once": once, "enabled": True}


def show_hooks(label: str) -> None:
    show(label, sorted(json.loads(fetch("D")), key=lambda h: h["uid"]))


def await_notice() -> None:
    while not notices.poll(100):
        statuses()  # silence would turn the hooks off
    header, uid = notices.recv_multipart()
    show("notice", [len(header), header[:2].decode(), uid.decode()])


def release(name: str, position: int, result: str, remove: bool) -> None:
    order = {"uid": uids[name], "position": position, "desired_status": result, "remove_when_done": remove}
    show("release", ask("U", json.dumps(order)))


root = ElementTree.fromstring(fetch("T"))
uids = {e.attrib["name"]: int(e.attrib["_uid"]) for e in root.iterfind(".//*[@_uid][@name]")}
show("root", [root.tag, root.attrib, [e.tag for e in root]])
for element in (e for tree in root.iterfind("BehaviorTree") for e in tree.iter()):
    show("element", [element.tag, element.attrib, len(element)])
for model in root.iterfind("TreeNodesModel/*"):
    show("model", [model.tag, model.attrib["ID"], sorted(port.attrib["name"] for port in model)])

await_running("first")
show("statuses", statuses())
for names in ("Main", "named", "Main;Inner::8;nonsense", "named/Innermost::6", "nonsense"):
    show(f"blackboards {names}", msgpack.unpackb(fetch("B", names)))

show("errors", [ask("?"), ask("B"), ask("I"), ask("I", "{"), ask("R", '{"uid": 1, "position": 0}')])
requests.send(b"short")
show("short header", requests.recv_multipart()[0].decode())

show_hooks("no hooks")
show("insert", ask("I", json.dumps([hook("before", BEFORE, BREAKPOINT, "SKIPPED"), hook("after", AFTER, BREAKPOINT, "SKIPPED")])))
show_hooks("two hooks")
started = int(fetch("r", "start"))
assert abs(started / 1e6 - time.time()) < 60, started

handshakes.recv_multipart()
time.sleep(0.5)  # ZeroMQ does not tell when a subscription has arrived
ask("I", json.dumps(hook("first", BEFORE, REPLACE, "FAILURE", once=True)))
await_notice()
await_notice()
show("held", statuses())
release("before", BEFORE, "SUCCESS", remove=True)
await_notice()
release("after", AFTER, "FAILURE", remove=False)
await_running("last")
show("released", statuses())

records = [(int.from_bytes(at, "little"), uid, status) for at, uid, status in struct.iter_unpack("<6sHB", fetch("t"))]
assert records == sorted(records, key=lambda r: r[0]) and records[0][0] > 0, records
show("recorded", [(uid, status) for _, uid, status in records if status != IDLE and (uid, status) != (uids["after"], RUNNING)])
show("taken again", len(fetch("t")))
show("stop", ask("r", "stop"))

show_hooks("one hook")
show("disable", ask("X"))
show_hooks("disabled")
show("remove", ask("R", json.dumps({"uid": uids["after"], "position": AFTER})))
ask("I", json.dumps(hook("before", AFTER, REPLACE, "SUCCESS")))
show("remove all", ask("A"))
show_hooks("none left")
show("tree ids", len(tree_ids))
