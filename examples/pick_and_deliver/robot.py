#!/usr/bin/env python3
"""A pretend warehouse robot on a straight aisle, for the tutorial."""

import math
import sys
import time
from pathlib import Path

from geometry_msgs.msg import TransformStamped
from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import BatteryState
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from warehouse_interfaces.action import Drive, Pick

sys.path.append(str(Path(__file__).resolve().parents[1]))
from standin import spin  # noqa: E402

STATIONS = {'dock': 0.0, 'shelf': 6.0, 'packing': 2.0}  # metres along the aisle
STOCK = {'bolts': 1.5, 'paint': 4.0}  # kilograms
PERIOD = 0.1  # seconds


class Robot(Node):
    def __init__(self) -> None:
        super().__init__('robot')
        self.x = STATIONS['dock']
        self.declare_parameter('speed', 0.5)
        self.declare_parameter('charge', 0.9)
        self.battery = self.create_publisher(BatteryState, 'battery', qos_profile_sensor_data)
        self.tf = self.create_publisher(TFMessage, '/tf', 10)
        self.create_timer(PERIOD, self.report)
        self.create_service(Trigger, 'release', self.release)
        self.drive_server = ActionServer(
            self, Drive, 'drive', self.drive,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup())
        self.pick_server = ActionServer(self, Pick, 'pick', self.pick)

    def report(self) -> None:
        self.battery.publish(BatteryState(percentage=self.get_parameter('charge').value))
        pose = TransformStamped(child_frame_id='base_link')
        pose.header.frame_id = 'map'
        pose.header.stamp = self.get_clock().now().to_msg()
        pose.transform.translation.x = self.x
        self.tf.publish(TFMessage(transforms=[pose]))

    def drive(self, goal: ServerGoalHandle) -> Drive.Result:
        station = goal.request.station
        if station not in STATIONS:
            goal.abort()
            return Drive.Result()
        self.get_logger().info(f'driving to {station}')
        while (left := STATIONS[station] - self.x) != 0:
            if goal.is_cancel_requested:
                self.get_logger().info(f'stopped at x={self.x:.1f}')
                goal.canceled()
                return Drive.Result()
            step = self.get_parameter('speed').value * PERIOD
            self.x = STATIONS[station] if abs(left) <= step else self.x + math.copysign(step, left)
            goal.publish_feedback(Drive.Feedback(distance_remaining=abs(left)))
            time.sleep(PERIOD)
        self.report()
        goal.succeed()
        return Drive.Result()

    def pick(self, goal: ServerGoalHandle) -> Pick.Result:
        item = goal.request.item
        if item not in STOCK:
            self.get_logger().info(f'no {item} in stock')
            goal.abort()
            return Pick.Result()
        self.get_logger().info(f'picked {item}')
        goal.succeed()
        return Pick.Result(mass=STOCK[item])

    def release(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self.get_logger().info('released')
        response.success = True
        return response


if __name__ == '__main__':
    spin(Robot)
