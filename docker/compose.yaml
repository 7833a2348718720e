# The patrol mission on simulated robots, in two containers:
#
#   docker compose -f docker/compose.yaml up --build --exit-code-from executor
name: bt_executor

x-node: &node
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args:
      DISTRO: ${ROS_DISTRO:-jazzy}
  cap_drop: [ALL]
  # Longer than the executor waits for its goals to stop.
  stop_grace_period: 20s

services:
  robots:
    <<: *node
    command: [sim]

  executor:
    <<: *node
    command: [run, /opt/bt_executor/share/bt_executor/config/trees/patrol.xml]
    # Also stops it first, while the robots can still confirm its cancels.
    depends_on: [robots]

networks:
  default:
    # The demo's goals must not reach a real robot.
    internal: true
