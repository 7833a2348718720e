#!/usr/bin/env python3
"""A pretend mobile manipulator: a base, an arm that rises, and a gripper."""

import sys
from pathlib import Path

from nav2_msgs.action import NavigateToPose
from rclpy.node import Node
from std_srvs.srv import SetBool
from warehouse_interfaces.action import Lift

sys.path.append(str(Path(__file__).resolve().parents[1]))
from standin import Mover, position, spin  # noqa: E402

SHELF = (3.0, 0.0)
ITEM_HEIGHT = 1.2  # metres
REACH = 1.5  # metres


class Robot(Node):
    def __init__(self) -> None:
        super().__init__('robot')
        self.declare_parameter('speed', 0.5)
        self.base = Mover(self, NavigateToPose, 'navigate_to_pose', (0.0, 0.0), position)
        self.arm = Mover(self, Lift, 'arm', (0.0,), lambda goal: (goal.height,), lambda step: 0 <= step[0] <= REACH)
        self.create_service(SetBool, 'gripper', self.grip)

    def grip(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        response.success = request.data and self.base.place == SHELF and self.arm.place == (ITEM_HEIGHT,)
        response.message = 'holding the item' if response.success else 'holding nothing'
        self.get_logger().info(response.message)
        return response


if __name__ == '__main__':
    spin(Robot)
