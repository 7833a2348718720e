// BehaviorTree.ROS2's TreeExecutionServer with the trees of one file, and the leaves Ping, Fast, Big and Locate.
//
//   peer TREES.xml
#include <tf2_ros/buffer.h>
#include <tf2_ros/transform_listener.h>

#include <behaviortree_ros2/bt_service_node.hpp>
#include <behaviortree_ros2/bt_topic_sub_node.hpp>
#include <behaviortree_ros2/tree_execution_server.hpp>
#include <sensor_msgs/msg/image.hpp>
#include <std_msgs/msg/float64.hpp>
#include <std_srvs/srv/trigger.hpp>

BT::NodeStatus statusOf(bool ok) { return ok ? BT::NodeStatus::SUCCESS : BT::NodeStatus::FAILURE; }

struct Ping : BT::RosServiceNode<std_srvs::srv::Trigger> {
  using RosServiceNode::RosServiceNode;
  bool setRequest(Request::SharedPtr&) override { return true; }
  BT::NodeStatus onResponseReceived(const Response::SharedPtr& response) override { return statusOf(response->success); }
};

template <typename Message>
struct Heard : BT::RosTopicSubNode<Message> {
  using BT::RosTopicSubNode<Message>::RosTopicSubNode;
  BT::NodeStatus onTick(const std::shared_ptr<Message>& message) override { return statusOf(message != nullptr); }
  bool latchLastMessage() const override { return true; }
};

class Server : public BT::TreeExecutionServer {
 public:
  explicit Server(std::string file) : TreeExecutionServer(rclcpp::NodeOptions()), file_(std::move(file)) {}

 private:
  void registerNodesIntoFactory(BT::BehaviorTreeFactory& factory) override {
    BT::RosNodeParams params;
    params.nh = node();
    params.wait_for_server_timeout = std::chrono::seconds(20);
    factory.registerNodeType<Ping>("Ping", params);
    factory.registerNodeType<Heard<std_msgs::msg::Float64>>("Fast", params);
    factory.registerNodeType<Heard<sensor_msgs::msg::Image>>("Big", params);
    factory.registerSimpleCondition("Locate", [this](BT::TreeNode&) {
      static tf2_ros::Buffer buffer(node()->get_clock());
      static tf2_ros::TransformListener listener(buffer);
      return statusOf(buffer.canTransform("map", "base_link", tf2::TimePointZero));
    });
    factory.registerBehaviorTreeFromFile(file_);
  }

  std::string file_;
};

int main(int, char** argv) {
  rclcpp::init(1, argv);
  Server server(argv[1]);
  rclcpp::spin(server.node());
}
