// Serves /a0 ... /aN-1 and stamps what happens, so that every client is timed by one clock.
//
//   server ACTIONS STOP_MS RETAIN_MS ANNOUNCE_EVERY SAFE_HZ
//
// Unless SAFE_HZ is 0, it publishes true on /safe at that rate.
// A goal's order is how many microseconds it runs: 0 is for ever, and -1 is 3 to 23 ms.
// Lines are "EVENT NANOSECONDS". They are held back until SIGINT, or until the number
// of goals received is a multiple of ANNOUNCE_EVERY.
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <example_interfaces/action/fibonacci.hpp>
#include <example_interfaces/msg/bool.hpp>
#include <map>
#include <random>
#include <rclcpp/rclcpp.hpp>
#include <rclcpp_action/rclcpp_action.hpp>
#include <thread>

using Fibonacci = example_interfaces::action::Fibonacci;
using Handle = std::shared_ptr<rclcpp_action::ServerGoalHandle<Fibonacci>>;
using Clock = std::chrono::steady_clock;
using std::chrono::microseconds;
using std::chrono::milliseconds;

void stamp(const char* event) { std::printf("%s %ld\n", event, Clock::now().time_since_epoch().count()); }

// Agenda runs jobs at their times on a thread of its own.
class Agenda {
 public:
  Agenda() { std::thread([this] { work(); }).detach(); }

  void after(Clock::duration delay, std::function<void()> job) {
    std::lock_guard lock(mutex_);
    jobs_.emplace(Clock::now() + delay, std::move(job));
    changed_.notify_one();
  }

 private:
  void work() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [this] { return !jobs_.empty(); });
      if (const auto due = jobs_.begin()->first; Clock::now() < due) {
        changed_.wait_until(lock, due);
        continue;
      }
      auto job = jobs_.extract(jobs_.begin());
      lock.unlock();
      job.mapped()();
      job = {};
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::multimap<Clock::time_point, std::function<void()>> jobs_;
};

void stop(Agenda& agenda, const Handle& handle) {
  if (handle->is_canceling()) {
    stamp("stop");
    handle->canceled(std::make_shared<Fibonacci::Result>());
  } else if (handle->is_active()) {  // the cancel callback has not returned yet
    agenda.after(microseconds(200), [&agenda, handle] { stop(agenda, handle); });
  }
}

int main(int, char** argv) {
  using rclcpp_action::CancelResponse;
  using rclcpp_action::GoalResponse;
  static char buffer[16 << 20];
  std::setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  rclcpp::init(1, argv);
  const int actions = std::stoi(argv[1]), announce = std::stoi(argv[4]);
  const milliseconds stop_time(std::stoi(argv[2]));
  auto options = rcl_action_server_get_default_options();
  options.result_timeout.nanoseconds = RCL_MS_TO_NS(std::stol(argv[3]));

  auto node = rclcpp::Node::make_shared("server");
  Agenda agenda;
  std::mt19937 random;
  std::vector<Handle> endless;
  int received = 0;

  auto on_goal = [&](const rclcpp_action::GoalUUID&, std::shared_ptr<const Fibonacci::Goal>) {
    stamp("goal");
    if (++received % announce == 0) {
      std::printf("received %d\n", received);
      std::fflush(stdout);
    }
    return GoalResponse::ACCEPT_AND_EXECUTE;
  };
  auto on_cancel = [&](const Handle& handle) {
    stamp("cancel");
    agenda.after(stop_time, [&agenda, handle] { stop(agenda, handle); });
    return CancelResponse::ACCEPT;
  };
  auto on_accepted = [&](const Handle& handle) {
    const int order = handle->get_goal()->order;
    if (order == 0) {
      endless.push_back(handle);
      return;
    }
    agenda.after(microseconds(order < 0 ? 3000 + random() % 20000 : order), [handle] {
      if (handle->is_executing()) {
        stamp("end");
        handle->succeed(std::make_shared<Fibonacci::Result>());
      }
    });
  };
  std::vector<rclcpp_action::Server<Fibonacci>::SharedPtr> servers;
  for (int i = 0; i < actions; i++) {
    servers.push_back(
        rclcpp_action::create_server<Fibonacci>(node, "a" + std::to_string(i), on_goal, on_cancel, on_accepted, options));
  }
  rclcpp::TimerBase::SharedPtr beat;
  if (const int rate = std::stoi(argv[5])) {
    auto safe = node->create_publisher<example_interfaces::msg::Bool>("safe", 1);
    beat = node->create_wall_timer(microseconds(1000000 / rate),
                                   [safe] { safe->publish(example_interfaces::msg::Bool().set__data(true)); });
  }
  std::puts("ready");
  std::fflush(stdout);
  rclcpp::spin(node);
  std::fflush(stdout);
  std::_Exit(0);
}
