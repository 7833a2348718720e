"""Run the patrol mission on simulated robots, and then wait for more missions."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.substitutions import FindPackageShare


def generate_launch_description() -> LaunchDescription:
    share = FindPackageShare("bt_executor")
    patrol = PathJoinSubstitution([share, "config", "trees", "patrol.xml"])
    executor = PathJoinSubstitution([share, "launch", "executor.launch.py"])
    return LaunchDescription(
        [
            DeclareLaunchArgument("tree", default_value=patrol, description="The tree to run at start"),
            DeclareLaunchArgument("speed", default_value="1", description="How many times as fast the robots move"),
            Node(
                package="bt_executor",
                executable="bt_executor",
                arguments=["sim", "--sim-speed", LaunchConfiguration("speed")],
                output="screen",
            ),
            IncludeLaunchDescription(PythonLaunchDescriptionSource(executor)),
        ]
    )
