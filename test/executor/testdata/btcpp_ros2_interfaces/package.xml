<?xml version="1.0"?>
<package format="3">
  <name>btcpp_ros2_interfaces</name>
  <version>0.1.0</version>
  <description>A stand-in with the fields that BehaviorTree.ROS2's clients use.</description>
  <maintainer email="bt_executor@example.com">The bt_executor authors</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <depend>action_msgs</depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
