// An rclcpp action server for the fault tests; ../robot/main.go describes it.
#include <chrono>
#include <cstdio>
#include <example_interfaces/action/fibonacci.hpp>
#include <rclcpp/rclcpp.hpp>
#include <rclcpp_action/rclcpp_action.hpp>
#include <thread>

using Fibonacci = example_interfaces::action::Fibonacci;
using Handle = std::shared_ptr<rclcpp_action::ServerGoalHandle<Fibonacci>>;
using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr int kReject = -1, kAbort = -2;

void say(const char* event, const std::string& name) {
  std::printf("%s %s\n", event, name.c_str());
  std::fflush(stdout);
}

void execute(const Handle& handle, const std::string& name, milliseconds stop) {
  say("started", name);
  const int order = handle->get_goal()->order;
  const auto end = steady_clock::now() + milliseconds(order);
  while (!handle->is_canceling() && (order == 0 || steady_clock::now() < end)) {
    if (order > 0) {
      auto feedback = std::make_shared<Fibonacci::Feedback>();
      feedback->sequence = {order};
      handle->publish_feedback(feedback);
    }
    std::this_thread::sleep_for(milliseconds(5));
  }
  auto result = std::make_shared<Fibonacci::Result>();
  result->sequence = {order};
  if (handle->is_canceling()) {
    std::this_thread::sleep_for(stop);
    say("canceled", name);
    handle->canceled(result);
  } else if (order == kAbort) {
    handle->abort(result);
  } else {
    say("succeeded", name);
    handle->succeed(result);
  }
}

int main(int argc, char** argv) {
  using rclcpp_action::CancelResponse;
  using rclcpp_action::GoalResponse;
  rclcpp::init(1, argv);
  const milliseconds ack(std::stoi(argv[1])), stop(std::stoi(argv[2]));
  auto node = rclcpp::Node::make_shared("robot");
  std::vector<rclcpp_action::Server<Fibonacci>::SharedPtr> servers;
  for (const std::string name : std::vector<const char*>(argv + 3, argv + argc)) {
    servers.push_back(rclcpp_action::create_server<Fibonacci>(
        node, name,
        [=](const rclcpp_action::GoalUUID&, std::shared_ptr<const Fibonacci::Goal> goal) {
          say("received", name);
          std::this_thread::sleep_for(ack);
          return goal->order == kReject ? GoalResponse::REJECT : GoalResponse::ACCEPT_AND_EXECUTE;
        },
        [=](const Handle&) { return stop.count() < 0 ? CancelResponse::REJECT : CancelResponse::ACCEPT; },
        [=](const Handle& handle) { std::thread(execute, handle, name, stop).detach(); }));
  }
  say("ready", "");
  rclcpp::spin(node);
}
