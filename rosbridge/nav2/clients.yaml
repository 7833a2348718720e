# Nav2's action and service clients, with the ports of every distribution:
# distros.go says which has which. hooks.go adds what is more than a mapping, and
# gives each action the ports error_code_id and error_msg.

AssistedTeleop:
  action: nav2_msgs/action/AssistedTeleop
  server: assisted_teleop
  doc: Lets an operator drive. An abort is SUCCESS unless this is a recovery.
  unset: default
  ports:
    time_allowance: {field: goal.time_allowance, default: 10, doc: Seconds.}
    is_recovery: {type: bool, default: false, doc: Count it as a recovery.}

BackUp:
  action: nav2_msgs/action/BackUp
  server: backup
  doc: Reverses in a straight line, as a recovery.
  unset: default
  ports:
    backup_dist: {field: goal.target.x, default: 0.15, doc: Metres.}
    backup_speed: {field: goal.speed, default: 0.025, doc: Metres a second.}
    time_allowance: {field: goal.time_allowance, default: 10, doc: Seconds.}
    disable_collision_checks: {field: goal.disable_collision_checks, default: false}

ComputeAndTrackRoute:
  action: nav2_msgs/action/ComputeAndTrackRoute
  server: compute_and_track_route
  doc: Finds a route on the graph and follows the robot along it. A changed input replaces the goal.
  unset: default
  resend: true
  ports:
    use_poses: {field: goal.use_poses, default: false, doc: Route between poses instead of node IDs.}
    start_id: goal.start_id
    goal_id: goal.goal_id
    goal: goal.goal
    use_start: {field: goal.use_start, default: false, doc: Begin at start instead of the robot's pose.}
    start: goal.start
    execution_duration: result.execution_duration
    last_node_id: feedback.last_node_id
    next_node_id: feedback.next_node_id
    current_edge_id: feedback.current_edge_id
    route: feedback.route
    path: feedback.path
    rerouted: feedback.rerouted

ComputePathThroughPoses:
  action: nav2_msgs/action/ComputePathThroughPoses
  server: compute_path_through_poses
  doc: Plans a path through several poses.
  unset: default
  ports:
    goals: {field: goal.goals, required: true}
    start: {field: goal.start, doc: Where to begin instead of the robot's pose.}
    planner_id: goal.planner_id
    path: {field: result.path, doc: The path; empty unless planning succeeded.}
    last_reached_index: result.last_reached_index

ComputePathToPose:
  action: nav2_msgs/action/ComputePathToPose
  server: compute_path_to_pose
  doc: Plans a path to a pose.
  unset: default
  ports:
    goal: {field: goal.goal, required: true}
    start: {field: goal.start, doc: Where to begin instead of the robot's pose.}
    use_start: {type: bool, doc: Set it to false to ignore start.}
    viapoints: goal.viapoints
    planner_id: goal.planner_id
    path: {field: result.path, doc: The path; empty unless planning succeeded.}

ComputeRoute:
  action: nav2_msgs/action/ComputeRoute
  server: compute_route
  doc: Finds a route on the graph.
  unset: default
  ports:
    use_poses: {field: goal.use_poses, default: false, doc: Route between poses instead of node IDs.}
    start_id: goal.start_id
    goal_id: goal.goal_id
    goal: goal.goal
    use_start: {field: goal.use_start, default: false, doc: Begin at start instead of the robot's pose.}
    start: goal.start
    route: result.route
    path: result.path
    planning_time: result.planning_time

DockRobot:
  action: nav2_msgs/action/DockRobot
  server: dock_robot
  doc: Docks the robot.
  unset: default
  ports:
    use_dock_id: {field: goal.use_dock_id, default: true, doc: Name the dock by dock_id instead of dock_pose and dock_type.}
    dock_id: goal.dock_id
    dock_pose: goal.dock_pose
    dock_type: goal.dock_type
    max_staging_time: {field: goal.max_staging_time, default: 1000, doc: Seconds.}
    navigate_to_staging_pose: {field: goal.navigate_to_staging_pose, default: true}
    success: result.success
    num_retries: result.num_retries

DriveOnHeading:
  action: nav2_msgs/action/DriveOnHeading
  server: drive_on_heading
  doc: Drives in a straight line.
  unset: default
  ports:
    dist_to_travel: {field: goal.target.x, default: 0.15, doc: Metres.}
    speed: {field: goal.speed, default: 0.025, doc: Metres a second.}
    time_allowance: {field: goal.time_allowance, default: 10, doc: Seconds.}
    disable_collision_checks: {field: goal.disable_collision_checks, default: false}

FollowObject:
  action: nav2_msgs/action/FollowObject
  server: follow_object
  doc: Follows a moving pose or frame.
  unset: default
  ports:
    pose_topic: {field: goal.pose_topic, default: dynamic_pose}
    tracked_frame: goal.tracked_frame
    max_duration: {field: goal.max_duration, default: 0, doc: Seconds; 0 is no limit.}
    total_elapsed_time: result.total_elapsed_time

FollowPath:
  action: nav2_msgs/action/FollowPath
  server: follow_path
  doc: Drives along a path. A changed input replaces the goal without stopping the robot.
  unset: default
  resend: true
  ports:
    path: goal.path
    controller_id: goal.controller_id
    goal_checker_id: goal.goal_checker_id
    progress_checker_id: goal.progress_checker_id
    path_handler_id: goal.path_handler_id
    tracking_feedback: feedback.tracking_feedback

FollowWaypoints:
  action: nav2_msgs/action/FollowWaypoints
  server: follow_waypoints
  doc: Visits several poses in turn, stopping at each.
  ports:
    goals: {field: goal.poses, required: true}
    number_of_loops: goal.number_of_loops
    goal_index: goal.goal_index
    current_waypoint: feedback.current_waypoint
    missed_waypoints: result.missed_waypoints

NavigateThroughPoses:
  action: nav2_msgs/action/NavigateThroughPoses
  server: navigate_through_poses
  doc: Sends the robot through several poses.
  unset: default
  ports:
    goals: {field: goal.poses, required: true}
    behavior_tree: {field: goal.behavior_tree, doc: The tree that the navigator is to use instead of its default.}

NavigateToPose:
  action: nav2_msgs/action/NavigateToPose
  server: navigate_to_pose
  doc: Sends the robot to a pose.
  unset: default
  ports:
    goal: {field: goal.pose, required: true, doc: "The pose, such as 2.5;1;0 for x;y;yaw."}
    behavior_tree: {field: goal.behavior_tree, doc: The tree that the navigator is to use instead of its default.}

SmoothPath:
  action: nav2_msgs/action/SmoothPath
  server: smooth_path
  doc: Smooths a path. The outputs are written only on success.
  unset: default
  ports:
    unsmoothed_path: goal.path
    smoother_id: goal.smoother_id
    max_smoothing_duration: {field: goal.max_smoothing_duration, default: 3, doc: Seconds.}
    check_for_collisions: {field: goal.check_for_collisions, default: false}
    smoothed_path: result.path
    smoothing_duration: result.smoothing_duration
    was_completed: result.was_completed

Spin:
  action: nav2_msgs/action/Spin
  server: spin
  doc: Turns on the spot.
  unset: default
  ports:
    spin_dist: {field: goal.target_yaw, default: 1.57, doc: Radians.}
    time_allowance: {field: goal.time_allowance, default: 10, doc: Seconds.}
    is_recovery: {type: bool, default: true, doc: Count it as a recovery.}
    disable_collision_checks: {field: goal.disable_collision_checks, default: false}

UndockRobot:
  action: nav2_msgs/action/UndockRobot
  server: undock_robot
  doc: Leaves the dock.
  unset: default
  ports:
    dock_type: goal.dock_type
    max_undocking_time: {field: goal.max_undocking_time, default: 30, doc: Seconds.}
    success: result.success

Wait:
  action: nav2_msgs/action/Wait
  server: wait
  doc: Has the robot wait, as a recovery.
  unset: default
  ports:
    wait_duration: {field: goal.time, default: 1, doc: Seconds.}

CheckPoseOccupancy:
  service: nav2_msgs/srv/GetCosts
  server: /global_costmap/get_cost_global_costmap
  doc: Succeeds if a pose is occupied.
  unset: default
  wait: true
  success: response.success
  ports:
    pose: {field: request.poses.0, required: true}
    use_footprint: {field: request.use_footprint, default: true}
    cost_threshold: {type: double, default: 254, doc: The least cost that counts as occupied.}
    consider_unknown_as_obstacle: {type: bool, default: false, doc: Count an unknown cost as occupied.}

ClearCostmapAroundPose:
  service: nav2_msgs/srv/ClearCostmapAroundPose
  doc: Clears a costmap around a pose, as a recovery.
  unset: default
  wait: true
  ports:
    pose: request.pose
    reset_distance: {field: request.reset_distance, default: 1, doc: Metres.}
    plugins: request.plugins

ClearCostmapAroundRobot:
  service: nav2_msgs/srv/ClearCostmapAroundRobot
  doc: Clears a costmap around the robot, as a recovery.
  unset: default
  wait: true
  ports:
    reset_distance: {field: request.reset_distance, default: 1, doc: Metres.}
    plugins: request.plugins

ClearCostmapExceptRegion:
  service: nav2_msgs/srv/ClearCostmapExceptRegion
  doc: Clears a costmap except around the robot, as a recovery.
  unset: default
  wait: true
  ports:
    reset_distance: {field: request.reset_distance, default: 1, doc: Metres.}
    plugins: request.plugins

ClearEntireCostmap:
  service: nav2_msgs/srv/ClearEntireCostmap
  doc: Clears a costmap, as a recovery.
  unset: default
  wait: true
  ports:
    plugins: request.plugins

IsPathValid:
  service: nav2_msgs/srv/IsPathValid
  server: is_path_valid
  kind: condition
  doc: Whether a path is still free.
  unset: default
  wait: true
  success: response.is_valid
  ports:
    path: request.path
    max_cost: {field: request.max_cost, default: 253}
    consider_unknown_as_obstacle: {field: request.consider_unknown_as_obstacle, default: false}

ReinitializeGlobalLocalization:
  service: std_srvs/srv/Empty
  doc: Has the localizer start afresh.
  wait: true

RemoveInCollisionGoals:
  service: nav2_msgs/srv/GetCosts
  server: /global_costmap/get_cost_global_costmap
  doc: Drops the goals that are occupied. It fails if there are none to test.
  unset: default
  wait: true
  success: response.success
  ports:
    input_goals: request.poses
    use_footprint: {field: request.use_footprint, default: true}
    cost_threshold: {type: double, default: 254, doc: The least cost that counts as occupied.}
    consider_unknown_as_obstacle: {type: bool, default: false, doc: Count an unknown cost as occupied.}
    output_goals: {direction: output, doc: The goals that are free.}
    input_waypoint_statuses: {doc: The status of each waypoint.}
    output_waypoint_statuses: {direction: output, doc: "The same, with the dropped goals marked as skipped."}

ToggleCollisionMonitor:
  service: nav2_msgs/srv/Toggle
  doc: Turns the collision monitor on or off.
  unset: default
  wait: true
  ports:
    enable: {field: request.enable, default: true}

ValidatePath:
  service: nav2_msgs/srv/IsPathValid
  server: is_path_valid
  doc: Succeeds if a path is still free.
  unset: default
  wait: true
  success: response.success && response.is_valid
  ports:
    path: request.path
    max_cost: {field: request.max_cost, default: 254}
    consider_unknown_as_obstacle: {field: request.consider_unknown_as_obstacle, default: false}
    layer_name: request.layer_name
    footprint: request.footprint
    stop_at_first_collision: {field: request.stop_at_first_collision, default: true}
    max_lookahead_distance: {field: request.max_lookahead_distance, default: -1, doc: Metres; negative is the whole path.}
    collision_poses: {type: "geometry_msgs/msg/PoseStamped[]", direction: output, doc: The poses that are not free.}
