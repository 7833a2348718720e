"""Offers an action and a service that are there to be found, and never called."""

import rclpy
from example_interfaces.action import Fibonacci
from rclpy.action import ActionServer
from std_srvs.srv import Trigger


def main() -> None:
    rclpy.init()
    node = rclpy.create_node("servers")
    action = ActionServer(node, Fibonacci, "fibonacci", lambda _: Fibonacci.Result())
    node.create_service(Trigger, "trigger", lambda _, response: response)
    print("ready", flush=True)
    rclpy.spin(node)
    action.destroy()


main()
