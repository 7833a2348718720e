<root BTCPP_format="4" main_tree_to_execute="Patrol">
  <BehaviorTree ID="Patrol">
    <Fallback>
      <!-- Two of the three robots must reach their posts within a minute.
           Whichever is still driving then has its goal cancelled. -->
      <Timeout msec="60000">
        <Parallel name="two posts manned" success_count="2" failure_count="2">
          <NavigateToPose name="r1 to the east door" server_name="/r1/navigate_to_pose" goal="6;1;0"/>
          <NavigateToPose name="r2 to the shelves" server_name="/r2/navigate_to_pose" goal="-4;4;1.57"/>
          <NavigateToPose name="r3 to the far corner" server_name="/r3/navigate_to_pose" goal="9;9;3.14"/>
        </Parallel>
      </Timeout>
      <!-- Otherwise bring home every robot that can move, and report the patrol as failed. -->
      <Sequence name="call it off">
        <Timeout msec="60000">
          <ParallelAll name="return home" max_failures="3">
            <NavigateToPose name="r1 home" server_name="/r1/navigate_to_pose" goal="0;-1;0"/>
            <NavigateToPose name="r2 home" server_name="/r2/navigate_to_pose" goal="0;-2;0"/>
            <NavigateToPose name="r3 home" server_name="/r3/navigate_to_pose" goal="0;-3;0"/>
          </ParallelAll>
        </Timeout>
        <AlwaysFailure name="fewer than two posts manned"/>
      </Sequence>
    </Fallback>
  </BehaviorTree>
</root>
