// Sends goals to /a0 one after another, each from the result callback of the last.
//
//   bare COUNT ORDER
#include <example_interfaces/action/fibonacci.hpp>
#include <rclcpp/rclcpp.hpp>
#include <rclcpp_action/rclcpp_action.hpp>

using Fibonacci = example_interfaces::action::Fibonacci;

int main(int, char** argv) {
  rclcpp::init(1, argv);
  int left = std::stoi(argv[1]);
  Fibonacci::Goal goal;
  goal.order = std::stoi(argv[2]);
  auto node = rclcpp::Node::make_shared("bare");
  auto client = rclcpp_action::create_client<Fibonacci>(node, "a0");
  client->wait_for_action_server();
  rclcpp::sleep_for(std::chrono::milliseconds(300));  // until the server has matched the reply paths

  rclcpp_action::Client<Fibonacci>::SendGoalOptions options;
  options.result_callback = [&](const auto&) {
    if (--left == 0) {
      std::_Exit(0);
    }
    client->async_send_goal(goal, options);
  };
  client->async_send_goal(goal, options);
  rclcpp::spin(node);
}
