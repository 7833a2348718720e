"""Publishes a /clock that starts late, jumps back once, and only then covers an hour."""

import itertools
import time

import rclpy
from builtin_interfaces.msg import Time
from rosgraph_msgs.msg import Clock

rclpy.init()
publisher = rclpy.create_node('clock').create_publisher(Clock, '/clock', 10)
while publisher.get_subscription_count() == 0:
    time.sleep(0.05)
for seconds in itertools.chain([1_700_000_000] * 50, [600] * 10, itertools.count(1200, 600)):
    publisher.publish(Clock(clock=Time(sec=seconds)))
    time.sleep(0.05)
