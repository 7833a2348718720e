// Times rclcpp's serializer. The arguments are triples of a job, a type and a
// file of CDR bytes; it prints "ns" and the nanoseconds that each triple takes.
#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include <action_msgs/msg/goal_status_array.hpp>
#include <geometry_msgs/msg/pose_stamped.hpp>
#include <nav2_msgs/action/compute_path_to_pose.hpp>
#include <nav2_msgs/action/follow_path.hpp>
#include <nav_msgs/msg/path.hpp>
#include <rclcpp/serialization.hpp>
#include <rclcpp/serialized_message.hpp>
#include <sensor_msgs/msg/image.hpp>
#include <sensor_msgs/msg/laser_scan.hpp>

using Bytes = rclcpp::SerializedMessage;

// The median of nine batches of at least 20 ms, as in main.go.
double measure(const std::function<void()> & job)
{
  const auto batch = [&](long n) {
      const auto start = std::chrono::steady_clock::now();
      for (long i = 0; i < n; i++) {
        job();
      }
      return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
    };
  job();
  long n = 1;
  while (batch(n) < 20e6) {
    n *= 2;
  }
  std::vector<double> times(9);
  std::generate(times.begin(), times.end(), [&] {return batch(n) / n;});
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

Bytes read_bytes(const char * file)
{
  std::ifstream in(file, std::ios::binary);
  const std::string data(std::istreambuf_iterator<char>(in), {});
  Bytes bytes(data.size());
  std::memcpy(bytes.get_rcl_serialized_message().buffer, data.data(), data.size());
  bytes.get_rcl_serialized_message().buffer_length = data.size();
  return bytes;
}

template<typename Message>
Message decode(const Bytes & bytes)
{
  static const rclcpp::Serialization<Message> serializer;
  Message message;
  serializer.deserialize_message(&bytes, &message);
  return message;
}

template<typename Message>
void encode(const Message & message)
{
  static const rclcpp::Serialization<Message> serializer;
  Bytes bytes;
  serializer.serialize_message(&message, &bytes);
}

template<typename Message>
double time_type(const std::string & job, const Bytes & bytes)
{
  if (job == "decode") {
    return measure([&] {decode<Message>(bytes);});
  }
  const auto message = decode<Message>(bytes);
  return measure([&] {encode(message);});
}

void forward_path(const Bytes & bytes)
{
  auto response = decode<nav2_msgs::action::ComputePathToPose_GetResult_Response>(bytes);
  nav2_msgs::action::FollowPath_SendGoal_Request request;
  request.goal.path = std::move(response.result.path);
  request.goal.controller_id = "FollowPath";
  encode(request);
}

double time_job(const std::string & job, const std::string & type, const Bytes & bytes)
{
  if (job == "forward") {return measure([&] {forward_path(bytes);});}
  if (type == "nav_msgs/msg/Path") {return time_type<nav_msgs::msg::Path>(job, bytes);}
  if (type == "geometry_msgs/msg/PoseStamped") {return time_type<geometry_msgs::msg::PoseStamped>(job, bytes);}
  if (type == "sensor_msgs/msg/Image") {return time_type<sensor_msgs::msg::Image>(job, bytes);}
  if (type == "sensor_msgs/msg/LaserScan") {return time_type<sensor_msgs::msg::LaserScan>(job, bytes);}
  if (type == "action_msgs/msg/GoalStatusArray") {return time_type<action_msgs::msg::GoalStatusArray>(job, bytes);}
  throw std::invalid_argument("unknown type " + type);
}

int main(int argc, char ** argv)
{
  for (int i = 1; i + 2 < argc; i += 3) {
    std::cout << "ns " << time_job(argv[i], argv[i + 1], read_bytes(argv[i + 2])) << std::endl;
  }
}
