// Runs a tree in BehaviorTree.CPP with one of its loggers.
//
//   driver publish TREE.xml PORT        serves Groot2, on all interfaces, until killed
//   driver record TREE.xml F.btlog      records one run
//   driver time TREE.xml F.btlog TICKS  records that many ticks, and prints their wall and CPU ns
#include <behaviortree_cpp/bt_factory.h>
#include <behaviortree_cpp/loggers/bt_file_logger_v2.h>
#include <behaviortree_cpp/loggers/groot2_publisher.h>

#include <chrono>
#include <ctime>
#include <iostream>
#include <thread>

using BT::NodeStatus;
using namespace std::chrono_literals;

struct Forever : BT::StatefulActionNode {
  using StatefulActionNode::StatefulActionNode;
  static BT::PortsList providedPorts() { return {}; }
  NodeStatus onStart() override { return NodeStatus::RUNNING; }
  NodeStatus onRunning() override { return NodeStatus::RUNNING; }
  void onHalted() override {}
};

template <class Base, NodeStatus result>
struct Constant : Base {
  Constant(const std::string& name, const BT::NodeConfig& config) : Base(name, config) {}
  static BT::PortsList providedPorts() { return {}; }
  NodeStatus tick() override { return result; }
};

struct ReadWrite : BT::SyncActionNode {
  using SyncActionNode::SyncActionNode;
  static BT::PortsList providedPorts() { return {BT::InputPort<int>("in"), BT::OutputPort<int>("out")}; }
  NodeStatus tick() override {
    return setOutput("out", (getInput<int>("in").value() + 1) % 1000) ? NodeStatus::SUCCESS : NodeStatus::FAILURE;
  }
};

// The leaves of package workload.
void registerLeaves(BT::BehaviorTreeFactory& factory) {
  factory.registerNodeType<Constant<BT::SyncActionNode, NodeStatus::SUCCESS>>("Succeed");
  factory.registerNodeType<Constant<BT::SyncActionNode, NodeStatus::FAILURE>>("Fail");
  factory.registerNodeType<Constant<BT::ConditionNode, NodeStatus::SUCCESS>>("IsTrue");
  factory.registerNodeType<Forever>("Forever");
  factory.registerNodeType<ReadWrite>("ReadWrite");
}

int main(int, char** argv) {
  BT::BehaviorTreeFactory factory;
  const std::string mode = argv[1];
  if (mode == "time") registerLeaves(factory);
  BT::Tree tree = factory.createTreeFromFile(argv[2]);
  if (mode == "publish") {
    BT::Groot2Publisher publisher(tree, std::stoi(argv[3]));
    std::cout << "Groot2 can connect" << std::endl;
    tree.tickWhileRunning();
    return 0;
  }
  BT::FileLogger2 logger(tree, argv[3]);
  if (mode == "record") tree.tickWhileRunning();
  const std::clock_t cpu = std::clock();
  const auto start = std::chrono::steady_clock::now();
  for (long left = mode == "time" ? std::stol(argv[4]) : 0; left > 0; left--) tree.tickExactlyOnce();
  const std::chrono::nanoseconds wall = std::chrono::steady_clock::now() - start;
  std::this_thread::sleep_for(100ms);  // the logger drops what is queued when it is destroyed
  std::cout << wall.count() << ' ' << (std::clock() - cpu) * (1000000000 / CLOCKS_PER_SEC) << std::endl;
}
