<root BTCPP_format="4" main_tree_to_execute="SharedDoor">
  <!-- Two robots change rooms through a door at x=0 that fits only one. -->
  <BehaviorTree ID="SharedDoor">
    <Sequence>
      <Script code="door_taken := false"/>
      <Parallel>
        <SubTree ID="ChangeRooms" name="r1" base="/r1/navigate_to_pose" door_taken="{door_taken}"
                 before="-1;0.5;0" beyond="1;0.5;0" goal="3;2;0"/>
        <SubTree ID="ChangeRooms" name="r2" base="/r2/navigate_to_pose" door_taken="{door_taken}"
                 before="1;-0.5;3.14" beyond="-1;-0.5;3.14" goal="-3;-2;3.14"/>
      </Parallel>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="ChangeRooms">
    <Sequence>
      <NavigateToPose name="to_door" server_name="{base}" goal="{before}"/>
      <!-- Branches are ticked in turn, so nothing comes between the test and the Script.
           A robot that fails in the door keeps it, and the Parallel stops the other. -->
      <Precondition name="wait_for_door" if="!door_taken" else="RUNNING">
        <Sequence>
          <Script code="door_taken = true"/>
          <NavigateToPose name="through_door" server_name="{base}" goal="{beyond}"
                          _onSuccess="door_taken = false"/>
        </Sequence>
      </Precondition>
      <NavigateToPose name="to_goal" server_name="{base}" goal="{goal}"/>
    </Sequence>
  </BehaviorTree>
</root>
