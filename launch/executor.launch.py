"""Start the executor for one robot."""

from typing import List

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.substitutions import PathJoinSubstitution
from launch.utilities.type_utils import get_typed_value
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from launch_ros.substitutions import FindPackageShare


def executor(context: LaunchContext) -> list[Node]:
    given = context.launch_configurations
    # An argument left empty must not override the params file.
    overrides: dict[str, ParameterValue | bool] = {}
    for name in ("tree", "payload"):
        if given[name]:
            overrides[name] = ParameterValue(given[name], value_type=str)
    for name in ("behavior_trees", "manifests"):
        if paths := [path.strip() for path in given[name].strip("[]").split(",") if path.strip()]:
            overrides[name] = ParameterValue(paths, value_type=List[str])
    if given["use_sim_time"]:
        overrides["use_sim_time"] = get_typed_value(given["use_sim_time"], bool)
    return [
        Node(
            package="bt_executor",
            executable="bt_executor",
            name="bt_executor",
            namespace=given["namespace"],
            # Not in parameters=, where launch skips a missing file with only a warning.
            ros_arguments=["--params-file", given["params_file"], "--log-level", given["log_level"]],
            parameters=[overrides] if overrides else [],
            output="screen",
            # Longer than the executor waits for its goals to stop.
            sigterm_timeout="15",
        )
    ]


def generate_launch_description() -> LaunchDescription:
    params = PathJoinSubstitution([FindPackageShare("bt_executor"), "config", "params.yaml"])
    return LaunchDescription(
        [
            DeclareLaunchArgument("tree", default_value="", description="The tree to run at start"),
            DeclareLaunchArgument("payload", default_value="", description="A YAML map for that tree's blackboard"),
            DeclareLaunchArgument("behavior_trees", default_value="", description="Files and folders of trees, separated by commas"),
            DeclareLaunchArgument("manifests", default_value="", description="Files that define nodes, separated by commas"),
            DeclareLaunchArgument("params_file", default_value=params, description="The node's parameters"),
            DeclareLaunchArgument("namespace", default_value="", description="The robot's namespace"),
            DeclareLaunchArgument("use_sim_time", default_value="", description="true to follow /clock"),
            DeclareLaunchArgument("log_level", default_value="info", description="debug, info, warn or error"),
            OpaqueFunction(function=executor),
        ]
    )
