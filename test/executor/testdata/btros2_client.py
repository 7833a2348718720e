"""A client of BehaviorTree.ROS2's server. Each argument is TREE[=PAYLOAD]; all are sent at once.

A goal whose payload is "cancel" is cancelled. It prints how each ended.
"""

import sys

import rclpy
from btcpp_ros2_interfaces.action import ExecuteTree
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.task import Future


def finish(node: Node, future: Future) -> object:
    rclpy.spin_until_future_complete(node, future)
    return future.result()


def main() -> None:
    rclpy.init()
    node = Node('client')
    client = ActionClient(node, ExecuteTree, 'bt_execution')
    client.wait_for_server()
    goals = []
    for argument in sys.argv[1:]:
        tree, _, payload = argument.partition('=')
        goal = finish(node, client.send_goal_async(ExecuteTree.Goal(target_tree=tree, payload=payload)))
        goals.append((tree, payload, goal))
    for tree, payload, goal in goals:
        if payload == 'cancel':
            goal.cancel_goal_async()
        reply = finish(node, goal.get_result_async())
        print(tree, reply.status, reply.result.node_status.status, reply.result.return_message, flush=True)


main()
