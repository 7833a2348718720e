// The other side of every measurement.
//
//   robot serve          serves the action /drive and the service /ping; prints "goal NANOSECONDS"
//   robot fast|big|tf    publishes /fast at 1 kHz, a megabyte on /big at 30 Hz, or /tf at 1 kHz
//   robot ask TREE N     runs a tree N times through /bt_execution; prints "took NANOSECONDS"
#include <btcpp_ros2_interfaces/action/execute_tree.hpp>
#include <chrono>
#include <cstdio>
#include <example_interfaces/action/fibonacci.hpp>
#include <rclcpp/rclcpp.hpp>
#include <rclcpp_action/rclcpp_action.hpp>
#include <sensor_msgs/msg/image.hpp>
#include <std_msgs/msg/float64.hpp>
#include <std_srvs/srv/trigger.hpp>
#include <tf2_msgs/msg/tf_message.hpp>

using namespace std::chrono_literals;
using Node = rclcpp::Node::SharedPtr;

long now() { return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count(); }

void serve(const Node& node) {
  using Fibonacci = example_interfaces::action::Fibonacci;
  using Trigger = std_srvs::srv::Trigger;
  auto service = node->create_service<Trigger>(
      "ping", [](Trigger::Request::SharedPtr, Trigger::Response::SharedPtr response) { response->success = true; });
  auto server = rclcpp_action::create_server<Fibonacci>(
      node, "drive",
      [](const auto&, auto) {
        std::printf("goal %ld\n", now());
        return rclcpp_action::GoalResponse::ACCEPT_AND_EXECUTE;
      },
      [](auto) { return rclcpp_action::CancelResponse::ACCEPT; },
      [](auto goal) { goal->succeed(std::make_shared<Fibonacci::Result>()); });
  std::puts("ready");
  rclcpp::spin(node);
}

template <typename Message, typename Update>
void publish(const Node& node, const char* topic, std::chrono::microseconds period, Update update) {
  Message message;
  auto publisher = node->create_publisher<Message>(topic, 10);
  auto timer = node->create_wall_timer(period, [&] {
    update(message);
    publisher->publish(message);
  });
  std::puts("ready");
  rclcpp::spin(node);
}

int ask(const Node& node, const char* tree, int count) {
  using ExecuteTree = btcpp_ros2_interfaces::action::ExecuteTree;
  auto client = rclcpp_action::create_client<ExecuteTree>(node, "bt_execution");
  client->wait_for_action_server();
  std::this_thread::sleep_for(500ms);  // for the server to discover this client
  rclcpp::executors::SingleThreadedExecutor executor;
  executor.add_node(node);
  ExecuteTree::Goal goal;
  goal.target_tree = tree;
  std::puts("asking");
  for (int i = 0; i < count; i++) {
    const long start = now();
    auto accepted = client->async_send_goal(goal);
    executor.spin_until_future_complete(accepted);
    auto result = client->async_get_result(accepted.get());
    executor.spin_until_future_complete(result);
    if (result.get().code != rclcpp_action::ResultCode::SUCCEEDED) {
      std::puts(result.get().result->return_message.c_str());
      return 1;
    }
    std::printf("took %ld\n", now() - start);
  }
  return 0;
}

int main(int, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  rclcpp::init(1, argv);
  const std::string mode = argv[1];
  auto node = rclcpp::Node::make_shared(mode);
  if (mode == "ask") {
    std::_Exit(ask(node, argv[2], std::stoi(argv[3])));
  } else if (mode == "serve") {
    serve(node);
  } else if (mode == "fast") {
    publish<std_msgs::msg::Float64>(node, "fast", 1ms, [](auto& m) { m.data++; });
  } else if (mode == "big") {
    publish<sensor_msgs::msg::Image>(node, "big", 33ms, [](auto& m) { m.data.resize(m.width = 1 << 20); });
  } else {
    publish<tf2_msgs::msg::TFMessage>(node, "tf", 1ms, [&](auto& m) {
      m.transforms.resize(1);
      m.transforms[0].header.stamp = node->now();
      m.transforms[0].header.frame_id = "map";
      m.transforms[0].child_frame_id = "base_link";
    });
  }
}
