// Runs the tree "Main" of a file once in BehaviorTree.ROS2's TreeExecutionServer, with
// leaves called Fibonacci and Safe. It exits 0 on SUCCESS.
//
//   peer TREE.xml [--ros-args ...]
#include <behaviortree_ros2/bt_action_node.hpp>
#include <behaviortree_ros2/bt_topic_sub_node.hpp>
#include <behaviortree_ros2/tree_execution_server.hpp>
#include <example_interfaces/action/fibonacci.hpp>
#include <example_interfaces/msg/bool.hpp>

class Leaf : public BT::RosActionNode<example_interfaces::action::Fibonacci> {
 public:
  using RosActionNode::RosActionNode;
  static BT::PortsList providedPorts() { return providedBasicPorts({BT::InputPort<int>("order")}); }
  bool setGoal(Goal& goal) override { return getInput("order", goal.order).has_value(); }
  BT::NodeStatus onResultReceived(const WrappedResult&) override { return BT::NodeStatus::SUCCESS; }
};

// Safe succeeds until it hears false.
struct Safe : BT::RosTopicSubNode<example_interfaces::msg::Bool> {
  using RosTopicSubNode::RosTopicSubNode;
  BT::NodeStatus onTick(const std::shared_ptr<example_interfaces::msg::Bool>& message) override {
    return message == nullptr || message->data ? BT::NodeStatus::SUCCESS : BT::NodeStatus::FAILURE;
  }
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
    factory.registerNodeType<Leaf>("Fibonacci", params);
    factory.registerNodeType<Safe>("Safe", params);
    factory.registerBehaviorTreeFromFile(file_);
  }

  std::string file_;
};

int main(int argc, char** argv) {
  rclcpp::init(argc, argv);
  Server server(argv[1]);
  auto client = rclcpp_action::create_client<Server::ExecuteTree>(server.node(), "bt_execution");
  rclcpp::TimerBase::SharedPtr start = server.node()->create_wall_timer(std::chrono::milliseconds(300), [&] {
    start->cancel();
    Server::ExecuteTree::Goal goal;
    goal.target_tree = "Main";
    rclcpp_action::Client<Server::ExecuteTree>::SendGoalOptions options;
    options.result_callback = [](const auto& result) { std::_Exit(result.code != rclcpp_action::ResultCode::SUCCEEDED); };
    client->async_send_goal(goal, options);
  });
  rclcpp::spin(server.node());
}
