<root BTCPP_format="4">
  <BehaviorTree ID="DockAndResume">
    <ReactiveSequence>
      <!-- A Fallback resumes its running child, so battery_ok is not tested again until the charge is done. -->
      <Fallback>
        <RosTopicCondition name="battery_ok" type="sensor_msgs/msg/BatteryState" topic_name="battery_status"
                           test="message.percentage > 0.3" max_age_msec="3000" qos="sensor_data"/>
        <Sequence>
          <NavigateToPose name="to_dock" goal="0;0;0"/>
          <Timeout msec="3600000">
            <RosWaitForMessage name="charge" type="sensor_msgs/msg/BatteryState" topic_name="battery_status"
                               test="message.percentage > 0.95" qos="sensor_data"/>
          </Timeout>
        </Sequence>
      </Fallback>
      <!-- After a halt it goes on from the stop that it was driving to. -->
      <SequenceWithMemory>
        <NavigateToPose name="stop_1" goal="3;0;0"/>
        <NavigateToPose name="stop_2" goal="8;8;1.57"/>
        <NavigateToPose name="stop_3" goal="-8;8;3.14"/>
        <NavigateToPose name="stop_4" goal="-8;-3;-1.57"/>
      </SequenceWithMemory>
    </ReactiveSequence>
  </BehaviorTree>
</root>
