#!/usr/bin/env python3
"""Two pretend robots, on either side of a wall with a door at x=0."""

import sys
from pathlib import Path

from nav2_msgs.action import NavigateToPose
from rclpy.node import Node

sys.path.append(str(Path(__file__).resolve().parents[1]))
from standin import Mover, Place, position, spin  # noqa: E402


def in_door(place: Place) -> bool:
    return abs(place[0]) < 1


class Robots(Node):
    def __init__(self) -> None:
        super().__init__('robot')
        self.declare_parameter('speed', 1.0)
        self.r1 = Mover(self, NavigateToPose, '/r1/navigate_to_pose', (-3.0, 0.5), position,
                        lambda step: self.fits(step, self.r2.place))
        self.r2 = Mover(self, NavigateToPose, '/r2/navigate_to_pose', (3.0, -0.5), position,
                        lambda step: self.fits(step, self.r1.place))

    def fits(self, one: Place, other: Place) -> bool:
        if in_door(one) and in_door(other):
            self.get_logger().error('the robots met in the door')
            return False
        return True


if __name__ == '__main__':
    spin(Robots)
