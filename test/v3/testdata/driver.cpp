// Runs trees on BehaviorTree.CPP 3.8. Each input line is a tree; each output
// line is its trace, in the form that v3_test.go gives ours.
#include <behaviortree_cpp_v3/bt_factory.h>

#include <iostream>

using BT::NodeStatus;

class Leaf : public BT::StatefulActionNode {
 public:
  using StatefulActionNode::StatefulActionNode;
  static BT::PortsList providedPorts() {
    return {BT::InputPort<std::string>("returns"), BT::InputPort<std::string>("in"), BT::OutputPort<std::string>("out")};
  }
  NodeStatus onStart() override { return play("start"); }
  NodeStatus onRunning() override { return play("run"); }
  void onHalted() override { std::cout << name() << ".halt "; }

 private:
  NodeStatus play(const char* call) {
    std::cout << name() << '.' << call << '(' << getInput<std::string>("in").value_or("") << ") ";
    setOutput("out", std::to_string(calls_ % 3));
    const auto returns = getInput<std::string>("returns").value();
    const char result = returns[calls_++ % returns.size()];
    return result == 'S' ? NodeStatus::SUCCESS : result == 'F' ? NodeStatus::FAILURE : NodeStatus::RUNNING;
  }
  size_t calls_ = 0;
};

int main() {
  for (std::string xml; std::getline(std::cin, xml);) {
    BT::BehaviorTreeFactory factory;
    factory.registerNodeType<Leaf>("Leaf");
    auto tree = factory.createTreeFromText(xml);
    for (int tick = 0; tick < 12; tick++) {
      const auto status = tree.tickRoot();
      std::cout << BT::toStr(status) << ' ';
    }
    tree.haltTree();
    std::cout << '\n';
  }
}
