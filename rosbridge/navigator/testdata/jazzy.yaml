bt_navigator:
  ros__parameters:
    global_frame: map
    robot_base_frame: base_link
    odom_topic: /odom
    bt_loop_duration: 10
    default_server_timeout: 20
    wait_for_service_timeout: 1000
    navigators: [navigate_to_pose, navigate_through_poses]
    navigate_to_pose: {plugin: "nav2_bt_navigator::NavigateToPoseNavigator"}
    navigate_through_poses: {plugin: "nav2_bt_navigator::NavigateThroughPosesNavigator"}
    action_server_result_timeout: 900.0
    error_code_names: [compute_path_error_code, follow_path_error_code]
