"""Bring up Nav2's navigation servers with bt_executor in bt_navigator's place.

This runs the installed navigation_launch.py of nav2_bringup with one executable
exchanged, so it takes that file's arguments and starts the servers that the
distribution does. Localization is started separately, as it is for that file.
"""

from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import SetLaunchConfiguration
from launch.launch_description_sources.python_launch_file_utilities import (
    load_python_launch_file_as_module,
)
from launch_ros.actions import Node


def generate_launch_description() -> LaunchDescription:
    path = Path(get_package_share_directory("nav2_bringup"), "launch", "navigation_launch.py")
    stock = load_python_launch_file_as_module(str(path))
    exchanged: list[Node] = []

    def node(**options: Any) -> Node:
        if options.get("package") != "nav2_bt_navigator":
            return Node(**options)
        options.update(
            package="bt_executor",
            executable="bt_executor",
            arguments=["navigator", *options.get("arguments", [])],
            sigterm_timeout="15",  # longer than it waits for its goals to stop
        )
        exchanged.append(Node(**options))
        return exchanged[-1]

    stock.Node = node
    description = stock.generate_launch_description()
    if not exchanged:
        raise RuntimeError(f"{path} starts no bt_navigator for bt_executor to replace")
    # A component container can load only C++, so each server gets its own process.
    return LaunchDescription(
        [SetLaunchConfiguration("use_composition", "False"), *description.entities]
    )
