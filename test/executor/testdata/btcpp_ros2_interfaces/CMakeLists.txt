cmake_minimum_required(VERSION 3.16)
project(btcpp_ros2_interfaces)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME} action/ExecuteTree.action msg/NodeStatus.msg srv/GetTrees.srv)

ament_package()
