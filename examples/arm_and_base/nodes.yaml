MoveArm:
  action: warehouse_interfaces/action/Lift
  server: arm
  doc: Moves the gripper to a height.
  ports:
    height: {field: goal.height, required: true, doc: In metres.}
Grip:
  service: std_srvs/srv/SetBool
  server: gripper
  doc: Closes the gripper, and fails if it holds nothing.
  request: {data: true}
  success: response.success
