"""An rclpy client that prints how the goals it sends to /served turn out."""

import rclpy
from example_interfaces.action import Fibonacci
from rclpy.action import ActionClient
from rclpy.node import Node


def main() -> None:
    rclpy.init()
    node = Node("client")
    client = ActionClient(node, Fibonacci, "served")
    client.wait_for_server()
    for order in (7, -1, -2, 0):
        sent = client.send_goal_async(Fibonacci.Goal(order=order))
        rclpy.spin_until_future_complete(node, sent)
        handle = sent.result()
        if not handle.accepted:
            print(f"{order}: rejected")
            continue
        if order == 0:
            handle.cancel_goal_async()
        ended = handle.get_result_async()
        rclpy.spin_until_future_complete(node, ended)
        response = ended.result()
        print(f"{order}: status {response.status}, {len(response.result.sequence)} numbers")


main()
