"""Start one executor in each robot's namespace. Takes the arguments of executor.launch.py too."""

from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, IncludeLaunchDescription, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource


def executors(context: LaunchContext) -> list[GroupAction]:
    robots = context.launch_configurations["robots"].replace(",", " ").split()
    if not robots or len(set(robots)) < len(robots):
        raise ValueError("robots:= must name each robot once, as in robots:=r1,r2")
    one = str(Path(__file__).with_name("executor.launch.py"))
    return [
        GroupAction([IncludeLaunchDescription(PythonLaunchDescriptionSource(one), launch_arguments=[("namespace", robot)])])
        for robot in robots
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("robots", description="The robots' namespaces, separated by commas"),
            OpaqueFunction(function=executors),
        ]
    )
