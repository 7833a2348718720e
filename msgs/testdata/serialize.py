"""Serializes YAML messages as the ros2 command builds them.

Usage: serialize.py CASES RESULTS. Each case is a type, YAML text and our bytes.
Each result is rclpy's bytes for the YAML, and whether ours decode to its message.
"""

import importlib
import json
import sys

import yaml
from rclpy.serialization import deserialize_message, serialize_message
from rosidl_runtime_py import set_message_fields


def message_class(name: str) -> type:
    package, category, base = name.split("/")
    module = importlib.import_module(f"{package}.{category}")
    declared, _, part = base.partition("_")
    found = getattr(module, declared)
    return getattr(found, part) if part else found


def result(case: dict[str, str]) -> dict[str, object]:
    cls = message_class(case["Type"])
    message = cls()
    set_message_fields(message, yaml.safe_load(case["YAML"]))
    theirs = serialize_message(message)
    ours = deserialize_message(bytes.fromhex(case["CDR"]), cls)
    return {"CDR": theirs.hex(), "ReadsOurs": repr(ours) == repr(deserialize_message(theirs, cls))}


with open(sys.argv[1], encoding="utf-8") as cases, open(sys.argv[2], "w") as results:
    json.dump([result(case) for case in json.load(cases)], results)
