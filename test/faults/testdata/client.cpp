// An rclcpp client that prints how the goals it sends to /served turn out.
#include <cstdio>
#include <example_interfaces/action/fibonacci.hpp>
#include <rclcpp/rclcpp.hpp>
#include <rclcpp_action/rclcpp_action.hpp>

using Fibonacci = example_interfaces::action::Fibonacci;

int main(int argc, char** argv) {
  rclcpp::init(argc, argv);
  auto node = rclcpp::Node::make_shared("client");
  auto client = rclcpp_action::create_client<Fibonacci>(node, "served");
  client->wait_for_action_server();
  for (const int order : {7, -1, -2, 0}) {
    Fibonacci::Goal goal;
    goal.order = order;
    auto sent = client->async_send_goal(goal);
    rclcpp::spin_until_future_complete(node, sent);
    const auto handle = sent.get();
    if (!handle) {
      std::printf("%d: rejected\n", order);
      continue;
    }
    auto ended = client->async_get_result(handle);
    if (order == 0) {
      client->async_cancel_goal(handle);
    }
    rclcpp::spin_until_future_complete(node, ended);
    std::printf("%d: status %d, %zu numbers\n", order, static_cast<int>(ended.get().code), ended.get().result->sequence.size());
  }
  rclcpp::shutdown();
}
