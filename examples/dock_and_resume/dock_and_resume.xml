<root BTCPP_format="4">
  <BehaviorTree ID="DockAndResume">
    <ReactiveSequence>
      <!-- A Fallback resumes its running child, so the battery is not tested again until it is full. -->
      <Fallback>
        <RosTopicCondition name="battery_ok" type="sensor_msgs/msg/BatteryState" topic_name="battery_status"
                           test="message.percentage > 0.3" max_age_msec="3000"/>
        <Sequence>
          <NavigateToPose name="to_dock" goal="0;0;0"/>
          <Timeout msec="3600000">
            <RosWaitForMessage name="charge" type="sensor_msgs/msg/BatteryState" topic_name="battery_status"
                               test="message.percentage > 0.95"/>
          </Timeout>
        </Sequence>
      </Fallback>
      <!-- After a halt it goes on from the stop that it was driving to. -->
      <SequenceWithMemory>
        <NavigateToPose name="stop_1" goal="2;0;0"/>
        <NavigateToPose name="stop_2" goal="2;2;1.57"/>
        <NavigateToPose name="stop_3" goal="-2;2;3.14"/>
        <NavigateToPose name="stop_4" goal="-2;0;-1.57"/>
      </SequenceWithMemory>
    </ReactiveSequence>
  </BehaviorTree>
</root>
