<root BTCPP_format="4">
  <BehaviorTree ID="ArmAndBase">
    <Sequence>
      <!-- The arm rises on the way. If either fails, the other is stopped. -->
      <Parallel>
        <NavigateToPose name="to_shelf" goal="3;0;0"/>
        <MoveArm name="raise" height="{height}"/>
      </Parallel>
      <Grip/>
      <!-- With a load, the base waits for the arm to be down. -->
      <MoveArm name="lower" height="0"/>
      <NavigateToPose name="home" goal="0;0;3.14"/>
    </Sequence>
  </BehaviorTree>
</root>
