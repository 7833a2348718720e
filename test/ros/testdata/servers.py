"""Fibonacci action servers, one for each name on the command line.

A goal's order says what becomes of it. Each outcome is printed as "NAME OUTCOME".
"""

import sys

import rclpy
from example_interfaces.action import Fibonacci
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.node import Node
from rclpy.task import Future

SUCCEED, REJECT, ABORT, HOLD = range(4)


class Servers(Node):
    def __init__(self, names: list[str]) -> None:
        super().__init__("servers")
        self.tick = Future()
        self.create_timer(0.01, self.next_tick)
        self.servers = [self.serve(name) for name in names]

    def next_tick(self) -> None:
        tick, self.tick = self.tick, Future()
        tick.set_result(None)

    def serve(self, name: str) -> ActionServer:
        def decide(goal: Fibonacci.Goal) -> GoalResponse:
            if goal.order != REJECT:
                return GoalResponse.ACCEPT
            print(name, "rejected")
            return GoalResponse.REJECT

        async def execute(goal: ServerGoalHandle) -> Fibonacci.Result:
            if goal.request.order == HOLD:
                print(name, "holding")
                while not goal.is_cancel_requested:
                    await self.tick
                goal.canceled()
                print(name, "canceled")
            elif goal.request.order == ABORT:
                goal.abort()
                print(name, "aborted")
            else:
                goal.succeed()
                print(name, "succeeded")
            return Fibonacci.Result(sequence=[0, 1, 42])

        return ActionServer(
            self, Fibonacci, name, execute, goal_callback=decide, cancel_callback=lambda _: CancelResponse.ACCEPT
        )


rclpy.init()
node = Servers(sys.argv[1:])
print("ready")
rclpy.spin(node)
