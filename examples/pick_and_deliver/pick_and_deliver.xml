<root BTCPP_format="4">
  <BehaviorTree ID="PickAndDeliver">
    <ReactiveSequence>
      <RosTopicCondition name="battery_ok" type="sensor_msgs/msg/BatteryState" topic_name="battery"
                         test="message.percentage > 0.2" max_age_msec="3000"/>
      <Sequence>
        <RosAction name="to_shelf" type="warehouse_interfaces/action/Drive" action_name="drive"
                   goal.station="shelf"/>
        <RosAction name="pick" type="warehouse_interfaces/action/Pick" action_name="pick"
                   goal.item="{item}" result.mass="{mass}"/>
        <RosAction name="to_packing" type="warehouse_interfaces/action/Drive" action_name="drive"
                   goal.station="packing"/>
        <RosLookupTransform target_frame="map" source_frame="base_link"
                            pose.pose.position.x="{dropped_at}"/>
        <RosService name="release" type="std_srvs/srv/Trigger" service_name="release"
                    success="response.success"/>
      </Sequence>
    </ReactiveSequence>
  </BehaviorTree>
</root>
