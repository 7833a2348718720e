#!/usr/bin/env python3
"""A pretend robot whose battery drains as it drives, and charges on the dock."""

import math
import sys
from pathlib import Path

from nav2_msgs.action import NavigateToPose
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import BatteryState

sys.path.append(str(Path(__file__).resolve().parents[1]))
from standin import PERIOD, Mover, Place, position, spin  # noqa: E402

DOCK = (0.0, 0.0)
RANGE = 50.0  # metres on a full battery


class Robot(Node):
    def __init__(self) -> None:
        super().__init__('robot')
        self.declare_parameter('speed', 2.0)
        self.charge = 0.6
        self.base = Mover(self, NavigateToPose, 'navigate_to_pose', (1.0, 0.0), position, self.drain)
        self.battery = self.create_publisher(BatteryState, 'battery_status', qos_profile_sensor_data)
        self.create_timer(PERIOD, self.report)

    def drain(self, step: Place) -> bool:
        self.charge = max(0.0, self.charge - math.dist(self.base.place, step) / RANGE)
        return True

    def report(self) -> None:
        if self.base.place == DOCK:
            self.charge = min(1.0, self.charge + 0.05)
        self.battery.publish(BatteryState(percentage=self.charge))


if __name__ == '__main__':
    spin(Robot)
