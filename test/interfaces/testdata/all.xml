<root BTCPP_format="4">
  <BehaviorTree ID="All">
    <Sequence>
      <RosTopicCondition type="std_msgs/msg/String" topic_name="mode" test="message.data == 'night'" wait_msec="60000"/>
      <RosTopicCondition type="sensor_msgs/msg/BatteryState" topic_name="battery" test="message.percentage == 0.75" wait_msec="60000"/>
      <RosWaitForMessage type="sensor_msgs/msg/Image" topic_name="camera" test="message.data.length == 1024 * message.width"/>
      <RosLookupTransform source_frame="tool" pose.pose.position.x="{x}" wait_msec="60000"/>
      <RosGetParameter node_name="peer" parameter="speed" value="{speed}" wait_msec="60000"/>
      <ScriptCondition code="x == 2.5 &amp;&amp; speed == 0.5"/>
      <RosSetParameter node_name="peer" parameter="speed" value="2"/>
      <RosService type="std_srvs/srv/SetBool" service_name="door" request.data="true" success="response.success" response.message="{said}"/>
      <RosPublish type="std_msgs/msg/String" topic_name="say" message.data="{said}" wait_msec="60000"/>
      <RosWaitForMessage type="std_msgs/msg/String" topic_name="heard" message.data="{heard}"/>
      <RosLog message="the peer heard" value="{heard}"/>
    </Sequence>
  </BehaviorTree>
</root>
