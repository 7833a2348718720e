"""An rclpy action server for the fault tests; ../robot/main.go describes it."""

import sys
import threading
import time

import rclpy
from example_interfaces.action import Fibonacci
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from rclpy.node import Node

REJECT, ABORT = -1, -2
ACK_SECONDS, STOP_SECONDS = (int(ms) / 1000 for ms in sys.argv[1:3])
printing = threading.Lock()


def say(line: str) -> None:
    with printing:
        print(line, flush=True)


def serve(node: Node, name: str) -> ActionServer:
    def on_goal(goal: Fibonacci.Goal) -> GoalResponse:
        say(f"received {name}")
        time.sleep(ACK_SECONDS)
        return GoalResponse.REJECT if goal.order == REJECT else GoalResponse.ACCEPT

    def on_cancel(_: ServerGoalHandle) -> CancelResponse:
        return CancelResponse.REJECT if STOP_SECONDS < 0 else CancelResponse.ACCEPT

    def execute(handle: ServerGoalHandle) -> Fibonacci.Result:
        say(f"started {name}")
        order = handle.request.order
        end = time.monotonic() + order / 1000
        while not handle.is_cancel_requested and (order == 0 or time.monotonic() < end):
            if order > 0:
                handle.publish_feedback(Fibonacci.Feedback(sequence=[order]))
            time.sleep(0.005)
        if handle.is_cancel_requested:
            time.sleep(STOP_SECONDS)
            say(f"canceled {name}")
            handle.canceled()
        elif order == ABORT:
            handle.abort()
        else:
            say(f"succeeded {name}")
            handle.succeed()
        return Fibonacci.Result(sequence=[order])

    return ActionServer(
        node,
        Fibonacci,
        name,
        execute,
        goal_callback=on_goal,
        cancel_callback=on_cancel,
        callback_group=ReentrantCallbackGroup(),
    )


def main() -> None:
    rclpy.init()
    node = Node("robot")
    servers = [serve(node, name) for name in sys.argv[3:]]
    say(f"ready with {len(servers)} actions")
    rclpy.spin(node, MultiThreadedExecutor(num_threads=64))


main()
