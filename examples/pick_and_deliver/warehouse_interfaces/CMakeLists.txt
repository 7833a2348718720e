cmake_minimum_required(VERSION 3.16)
project(warehouse_interfaces)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME} action/Drive.action action/Lift.action action/Pick.action)

ament_package()
