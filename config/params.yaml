# Parameters of bt_executor, with their defaults. Use a copy with
#   ros2 run bt_executor bt_executor --ros-args --params-file params.yaml
# "/**" matches the node under any name and namespace. In a file that other
# nodes read too, write "/**/bt_executor" instead.
/**:
  ros__parameters:
    # The trees to load: XML files, folders of them, or package/subfolder.
    # behavior_trees: [my_robot/trees]

    # A tree to run once at start: an XML file, or the ID of a loaded tree.
    # payload is a YAML map for its blackboard, in quotes.
    # tree: my_robot/trees/patrol.xml
    # payload: "{laps: 3}"

    # YAML files that turn actions and services into named nodes.
    # manifests: [my_robot/config/nodes.yaml]

    # Ticks a second. Results, deadlines and stops cause a tick at once.
    tick_frequency: 100.0

    # What happens to a goal that comes while a mission is running:
    # reject, preempt, queue or alongside.
    second_goal: reject

    # false leaves configuring and activating to a lifecycle manager.
    autostart: true

    # Take the time of Timeout, Delay and Sleep from /clock.
    use_sim_time: false

    # Seconds, on the steady clock. Nothing limits how long a goal may run.
    server_wait_timeout: 5.0  # for a server, a topic's peer or a transform to appear
    goal_ack_timeout: 10.0    # for it to accept or reject a goal
    stop_timeout: 5.0         # for a cancelled goal to end

    # Where live goals are noted, so that a restart after a crash cancels them.
    # The default is bt_executor/goals in $ROS_HOME or ~/.ros; "" keeps no journal.
    # goal_journal: /var/lib/bt_executor/goals

    # The action for BehaviorTree.ROS2's clients, served if btcpp_ros2_interfaces
    # is installed ("" serves none), and its own second_goal.
    action_name: bt_execution
    action_second_goal: queue

    # Record each mission in this folder, as a .btlog file; "" records none.
    record_dir: ""

    # The ports of the web view (usually 8642) and of Groot2 (usually 1667, and it
    # takes the next one too); 0 serves none. A host of 0.0.0.0 lets other machines
    # in, with no password.
    view_port: 0
    view_host: 127.0.0.1
    groot2_port: 0
    groot2_host: 127.0.0.1
