package nav2

import (
	"fmt"
	"slices"

	"bt_executor/msgs"
)

// This file holds every way in which Nav2's distributions differ for a tree,
// apart from the layouts of their messages.

const (
	h = msgs.Humble
	j = msgs.Jazzy
	k = msgs.Kilted
	l = msgs.Lyrical
)

type distros = []msgs.Distro

// limited lists what not every distribution has: a node by its "ID", a port by
// "ID.port", and a port on any node that has no row of its own by ".port".
var limited = map[string]distros{
	"AppendGoalPoseToGoals":        {k, l},
	"AreErrorCodesPresent":         {j, k, l},
	"ArePosesNear":                 {j, k, l},
	"CancelComputeAndTrackRoute":   {j, k, l},
	"CancelFollowObject":           {l},
	"CheckPoseOccupancy":           {l},
	"CheckStopStatus":              {l},
	"ClearCostmapAroundPose":       {j, l},
	"ConcatenatePaths":             {j, k, l},
	"DockRobot":                    {j, k, l},
	"ExtractRouteNodesAsGoals":     {k, l},
	"FollowObject":                 {l},
	"GetCurrentPose":               {j, k, l},
	"GetNextFewGoals":              {k, l},
	"IsGoalNearby":                 {l},
	"IsPathValid":                  {h, j, k},
	"IsStopped":                    {k},
	"IsWithinPathTrackingBounds":   {l},
	"NonblockingSequence":          {l},
	"PathHandlerSelector":          {l},
	"PauseResumeController":        {l},
	"PersistentSequence":           {l},
	"RemoveInCollisionGoals":       {k, l},
	"ToggleCollisionMonitor":       {l},
	"UndockRobot":                  {j, k, l},
	"ValidatePath":                 {l},
	"WouldAControllerRecoveryHelp": {j, k, l},
	"WouldAPlannerRecoveryHelp":    {j, k, l},
	"WouldARouteRecoveryHelp":      {k, l},
	"WouldASmootherRecoveryHelp":   {j, k, l},

	".disable_collision_checks": {k, l},
	".error_code_id":            {j, k, l},
	".error_msg":                {k, l},
	".initial_pose_received":    {j, k, l},
	".input_waypoint_statuses":  {k, l},
	".output_waypoint_statuses": {k, l},
	".plugins":                  {l},

	"ComputePathThroughPoses.last_reached_index": {l},
	"ComputePathToPose.use_start":                {j, k, l},
	"ComputePathToPose.viapoints":                {l},
	"FollowPath.path_handler_id":                 {l},
	"FollowPath.progress_checker_id":             {j, k, l},
	"FollowPath.tracking_feedback":               {l},
	"FollowWaypoints.goal_index":                 {j, k, l},
	"FollowWaypoints.number_of_loops":            {j, k, l},
	"GlobalUpdatedGoal.goal":                     {j, k, l},
	"GlobalUpdatedGoal.goals":                    {j, k, l},
	"GoalReached.global_frame":                   {h, j},
	"GoalUpdated.goal":                           {j, k, l},
	"GoalUpdated.goals":                          {j, k, l},
	"GoalUpdatedController.goal":                 {j, k, l},
	"GoalUpdatedController.goals":                {j, k, l},
	"GoalUpdater.input_goals":                    {k, l},
	"GoalUpdater.output_goals":                   {k, l},
	"IsPathValid.consider_unknown_as_obstacle":   {k},
	"IsPathValid.max_cost":                       {k},
	"RemovePassedGoals.global_frame":             {h, j},
	"RoundRobin.wrap_around":                     {l},
	"SpeedController.goal":                       {j, k, l},
	"SpeedController.goals":                      {j, k, l},
	"TruncatePathLocal.robot_base_frame":         {l},
	"TruncatePathLocal.robot_frame":              {h, j, k},
	"Wait.error_code_id":                         {k, l},
}

// Profile is how one distribution's nodes and navigator behave where they differ.
type Profile struct {
	Distro msgs.Distro

	// portDefaults are defaults that ports of these names have in this distribution only.
	portDefaults map[string]string
	// measuresInGlobalFrame finds the robot in global_frame, not in the frame of
	// the goal that it is compared with.
	measuresInGlobalFrame bool
	// updatesOnEqualStamps lets GoalUpdater take an update as old as the goal.
	updatesOnEqualStamps bool
	// negativeIsUnlimited applies to TruncatePathLocal's distance_forward.
	negativeIsUnlimited bool
	// ignoresEmptyPaths keeps FollowPath from resending any path without poses, not only a blank one.
	ignoresEmptyPaths bool

	// Version4 reads a file that states no format as BehaviorTree.CPP 4.
	Version4 bool
	// TransformsGoals has the navigator move goals to the global frame, and refuse
	// them while it does not know where the robot is.
	TransformsGoals bool
	// Rejects has the navigator reject a goal that it cannot run, where the others
	// accept and then abort it.
	Rejects bool
	// ErrorKeys are the default names of the keys that hold error codes.
	// With ErrorPrefixes they lack the suffixes _error_code and _error_msg.
	ErrorKeys     []string
	ErrorPrefixes bool
	// ScopesKeyNames puts goal_blackboard_id and its kin under the navigator's name.
	ScopesKeyNames bool
	// SearchesTrees finds trees and subtrees by ID in bt_search_directories.
	SearchesTrees bool
	// SearchWindow is the default length of path, in metres, in which feedback looks
	// for the robot; 0 is the whole path.
	SearchWindow float64
	// HeartbeatPeriod is that of the bond, in seconds.
	HeartbeatPeriod float64
}

// ProfileOf returns the profile of a distribution.
func ProfileOf(d msgs.Distro) Profile {
	p := Profile{
		Distro:                d,
		measuresInGlobalFrame: d == h,
		updatesOnEqualStamps:  d >= k,
		negativeIsUnlimited:   d >= l,
		ignoresEmptyPaths:     d >= l,
		Version4:              d >= j,
		TransformsGoals:       d >= j,
		Rejects:               d >= l,
		ErrorPrefixes:         d >= k,
		ScopesKeyNames:        d >= l,
		SearchesTrees:         d >= l,
		HeartbeatPeriod:       0.1,
	}
	prefixes := []string{
		"assisted_teleop", "backup", "compute_path", "dock_robot", "drive_on_heading", "follow_path",
		"nav_thru_poses", "nav_to_pose", "spin", "undock_robot", "wait",
	}
	switch d {
	case h:
		p.portDefaults = map[string]string{"global_frame": "map", "robot_base_frame": "base_link"}
	case j:
		p.ErrorKeys = []string{"follow_path_error_code", "compute_path_error_code"}
	case k:
		p.ErrorKeys = prefixes
	case l:
		p.ErrorKeys = append(prefixes, "follow_object")
		p.SearchWindow, p.HeartbeatPeriod = 2, 0.25
	}
	return p
}

func (p Profile) hasNode(id string) bool {
	only, ok := limited[id]
	return !ok || slices.Contains(only, p.Distro)
}

func (p Profile) hasPort(id, port string) bool {
	if _, ok := limited[id+"."+port]; ok {
		return p.hasNode(id + "." + port)
	}
	return p.hasNode("." + port)
}

// hint points out, of a row of limited, that it belongs to other distributions.
func (p Profile) hint(row string) string {
	return fmt.Sprintf("Nav2 has it in %v but not in %v, which --distro or ROS_DISTRO chooses", limited[row], p.Distro)
}
