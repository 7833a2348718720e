// Command bt_executor runs BehaviorTree.CPP trees as a ROS 2 node.
package main

import "bt_executor/rosbridge/cli"

func main() { cli.Main() }
