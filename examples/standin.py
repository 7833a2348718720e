"""What the examples' pretend robots have in common."""

import math
import time
from collections.abc import Callable
from typing import Any

import rclpy
from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import ExternalShutdownException, MultiThreadedExecutor
from rclpy.node import Node

PERIOD = 0.05  # seconds

Place = tuple[float, ...]


class Mover:
    """An action server that moves something in a straight line, at the node's parameter `speed`.

    `target` gives the place that a goal asks for. `may_enter` is asked before
    each step, and aborts the goal by refusing.
    """

    def __init__(self, node: Node, action: type, name: str, place: Place, target: Callable[[Any], Place],
                 may_enter: Callable[[Place], bool] = lambda _: True) -> None:
        self.node, self.action, self.name = node, action, name
        self.place, self.target, self.may_enter = place, target, may_enter
        self.server = ActionServer(
            node, action, name, self.execute,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup())

    def execute(self, goal: ServerGoalHandle) -> object:
        target = self.target(goal.request)
        self.report('moving to', target)
        while self.place != target:
            time.sleep(PERIOD)
            if goal.is_cancel_requested:
                self.report('stopped at', self.place)
                goal.canceled()
                return self.action.Result()
            share = self.node.get_parameter('speed').value * PERIOD / math.dist(self.place, target)
            step = target if share >= 1 else tuple(a + share * (b - a) for a, b in zip(self.place, target))
            if not self.may_enter(step):
                self.report('stuck at', self.place)
                goal.abort()
                return self.action.Result()
            self.place = step
        self.report('reached', target)
        goal.succeed()
        return self.action.Result()

    def report(self, event: str, place: Place) -> None:
        self.node.get_logger().info(f'{self.name} {event} ' + ';'.join(f'{round(value, 2):g}' for value in place))


def position(goal: Any) -> Place:
    """Give the x and y of a NavigateToPose goal."""
    return goal.pose.pose.position.x, goal.pose.pose.position.y


def spin(make: Callable[[], Node]) -> None:
    """Run a node until Ctrl-C."""
    rclpy.init()
    node = make()
    node.get_logger().info('ready')
    try:
        rclpy.spin(node, MultiThreadedExecutor(num_threads=4))
    except (KeyboardInterrupt, ExternalShutdownException):
        pass
