# Nav2 Humble in a 5 m room. The navigator has the stock settings, but for the
# two time limits, which bt_navigator cannot meet on a loaded machine.
bt_navigator:
  ros__parameters:
    default_server_timeout: 500
    wait_for_service_timeout: 5000
    plugin_lib_names:
      - nav2_compute_path_to_pose_action_bt_node
      - nav2_compute_path_through_poses_action_bt_node
      - nav2_follow_path_action_bt_node
      - nav2_back_up_action_bt_node
      - nav2_spin_action_bt_node
      - nav2_wait_action_bt_node
      - nav2_clear_costmap_service_bt_node
      - nav2_goal_updated_condition_bt_node
      - nav2_pipeline_sequence_bt_node
      - nav2_rate_controller_bt_node
      - nav2_recovery_node_bt_node
      - nav2_remove_passed_goals_action_bt_node
      - nav2_round_robin_node_bt_node
planner_server:
  ros__parameters:
    planner_plugins: [GridBased]
    GridBased: {plugin: nav2_navfn_planner/NavfnPlanner, tolerance: 0.2}
controller_server:
  ros__parameters:
    controller_frequency: 20.0
    failure_tolerance: 0.3
    controller_plugins: [FollowPath]
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      desired_linear_vel: 0.6
      transform_tolerance: 0.5
behavior_server:
  ros__parameters:
    behavior_plugins: [spin, backup, drive_on_heading, wait]
    transform_tolerance: 0.5
global_costmap:
  global_costmap:
    ros__parameters:
      global_frame: map
      update_frequency: 1.0
      robot_radius: 0.15
      resolution: 0.05
      plugins: [static_layer, inflation_layer]
      static_layer: {plugin: "nav2_costmap_2d::StaticLayer"}
      inflation_layer: {plugin: "nav2_costmap_2d::InflationLayer", inflation_radius: 0.6, cost_scaling_factor: 3.0}
local_costmap:
  local_costmap:
    ros__parameters:
      global_frame: odom
      update_frequency: 5.0
      publish_frequency: 2.0
      rolling_window: true
      width: 3
      height: 3
      robot_radius: 0.15
      resolution: 0.05
      plugins: [static_layer, inflation_layer]
      static_layer: {plugin: "nav2_costmap_2d::StaticLayer"}
      inflation_layer: {plugin: "nav2_costmap_2d::InflationLayer", inflation_radius: 0.6, cost_scaling_factor: 3.0}
