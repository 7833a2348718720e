"""A node with one of each kind of interface, for the executor's ROS nodes to reach."""

import rclpy
from geometry_msgs.msg import TransformStamped
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import BatteryState, Image
from std_msgs.msg import String
from std_srvs.srv import SetBool
from tf2_msgs.msg import TFMessage

rclpy.init()
node = rclpy.create_node("peer")
node.declare_parameter("speed", 0.5)
latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def link(parent: str, child: str, x: float) -> TFMessage:
    transform = TransformStamped(child_frame_id=child)
    transform.header.frame_id = parent
    transform.header.stamp = node.get_clock().now().to_msg()
    transform.transform.translation.x = x
    return TFMessage(transforms=[transform])


def open_door(request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
    response.success = request.data
    response.message = f"speed {node.get_parameter('speed').value}"
    return response


def sense() -> None:
    battery.publish(BatteryState(percentage=0.75))
    camera.publish(picture)
    moving.publish(link("map", "base_link", 2.0))


node.create_publisher(String, "mode", latched).publish(String(data="night"))
node.create_publisher(TFMessage, "/tf_static", latched).publish(link("base_link", "tool", 0.5))
battery = node.create_publisher(BatteryState, "battery", qos_profile_sensor_data)
camera = node.create_publisher(Image, "camera", 2)
picture = Image(width=1024, data=bytes(1 << 20))
moving = node.create_publisher(TFMessage, "/tf", 100)
echo = node.create_publisher(String, "heard", latched)
node.create_subscription(String, "say", echo.publish, 10)
node.create_service(SetBool, "door", open_door)
node.create_timer(0.2, sense)
print("ready", flush=True)
rclpy.spin(node)
