cmake_minimum_required(VERSION 3.16)
project(bt_executor C CXX)

include(packaging/find_go.cmake)
find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
ament_package_xml()

# rosidl wants each file as "base folder:path below it".
file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/msgs"
  msgs/action/*.action msgs/msg/*.msg msgs/srv/*.srv)
list(TRANSFORM interfaces PREPEND "${PROJECT_SOURCE_DIR}/msgs:")
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces})

# Go knows what is out of date, so this always runs.
set(executable "${PROJECT_BINARY_DIR}/bin/bt_executor")
add_custom_target(go_build ALL
  COMMAND packaging/with-ros "${GO_EXECUTABLE}" build -tags=ros2 -trimpath -buildvcs=false
    "-ldflags=-X bt_executor/rosbridge/cli.Version=${bt_executor_VERSION}" -o "${executable}" ./cmd/bt_executor
  BYPRODUCTS "${executable}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  VERBATIM)

install(PROGRAMS "${executable}" DESTINATION lib/${PROJECT_NAME})
install(CODE [[
  file(MAKE_DIRECTORY "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin")
  file(CREATE_LINK ../lib/bt_executor/bt_executor "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/bt_executor" SYMBOLIC)
]])
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE PATTERN "*.go" EXCLUDE)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
