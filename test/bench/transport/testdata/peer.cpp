// The benchmark's peer in rclcpp. "serve" adds and echoes; "call" times calls as the Go probe does.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <example_interfaces/srv/add_two_ints.hpp>
#include <rclcpp/rclcpp.hpp>
#include <std_msgs/msg/string.hpp>

using Add = example_interfaces::srv::AddTwoInts;
using Text = std_msgs::msg::String;
using Clock = std::chrono::steady_clock;

static void serve(const rclcpp::Node::SharedPtr &node) {
  auto service = node->create_service<Add>(
      "add", [](Add::Request::SharedPtr in, Add::Response::SharedPtr out) { out->sum = in->a + in->b; },
      rclcpp::QoS(2000).get_rmw_qos_profile());
  auto pong = node->create_publisher<Text>("pong", 10);
  auto ping = node->create_subscription<Text>("ping", 10, [pong](const Text &text) { pong->publish(text); });
  rclcpp::spin(node);
}

static void call(const rclcpp::Node::SharedPtr &node, int rounds) {
  auto client = node->create_client<Add>("add");
  client->wait_for_service();
  rclcpp::executors::SingleThreadedExecutor executor;
  executor.add_node(node);
  std::vector<Clock::duration> times;
  for (int i = 0; i < rounds; i++) {
    auto start = Clock::now();
    auto reply = client->async_send_request(std::make_shared<Add::Request>());
    executor.spin_until_future_complete(reply, std::chrono::seconds(1));
    times.push_back(Clock::now() - start);
  }
  std::sort(times.begin(), times.end());
  std::printf("result {\"CallP50\": %ld, \"CallP99\": %ld}\n", times[rounds / 2].count(), times[rounds * 99 / 100].count());
}

int main(int argc, char **argv) {
  rclcpp::init(argc, argv);
  auto node = rclcpp::Node::make_shared(argv[1]);
  if (std::string(argv[1]) == "serve") {
    serve(node);
  } else {
    call(node, std::stoi(argv[2]));
  }
  rclcpp::shutdown();
}
