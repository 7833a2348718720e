<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Sequence>
      <Script code="count := 3; word := 'a&lt;b'; ratio := 1.5"/>
      <SubTree ID="Inner" name="named" given="{count}"/>
      <SubTree ID="Inner" given="{ratio}"/>
      <Inverter><AlwaysFailure _onFailure="count += 1"/></Inverter>
      <Fallback>
        <Sleep name="first" msec="3600000"/>
        <AlwaysFailure name="before"/>
      </Fallback>
      <Fallback>
        <AlwaysSuccess name="after"/>
        <Sleep name="last" msec="3600000"/>
      </Fallback>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Inner">
    <Sequence>
      <Script code="twice := given * 2"/>
      <SubTree ID="Innermost"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Innermost">
    <AlwaysSuccess/>
  </BehaviorTree>
</root>
