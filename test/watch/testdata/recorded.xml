<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Sequence>
      <Fallback>
        <AlwaysFailure name="forgiven"/>
        <Sleep msec="20"/>
      </Fallback>
      <SubTree ID="Work" name="work"/>
      <AlwaysSuccess name="never"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Work">
    <Parallel success_count="2" failure_count="1">
      <Sleep name="halted" msec="3600000"/>
      <RetryUntilSuccessful num_attempts="3">
        <ScriptCondition name="fatal" code="1 &lt; 0"/>
      </RetryUntilSuccessful>
    </Parallel>
  </BehaviorTree>
</root>
