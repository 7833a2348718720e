package navigator

import (
	"fmt"
	"path/filepath"
	"slices"

	"bt_executor/bt/btxml"
	"bt_executor/bt/model"
	"bt_executor/msgs"
	"bt_executor/rosbridge/nav2"
	"bt_executor/rosbridge/param"
)

// kind is one of the two actions that a navigator can serve.
type kind struct {
	name, actionType, plugin string
	several                  bool // its goals have a list of poses
	treeParameter, stockTree string
	goalKey                  string
}

var kinds = []kind{
	{
		name: "navigate_to_pose", actionType: "nav2_msgs/action/NavigateToPose",
		plugin: "nav2_bt_navigator::NavigateToPoseNavigator", goalKey: "goal",
		treeParameter: "default_nav_to_pose_bt_xml", stockTree: "navigate_to_pose_w_replanning_and_recovery.xml",
	},
	{
		name: "navigate_through_poses", actionType: "nav2_msgs/action/NavigateThroughPoses",
		plugin: "nav2_bt_navigator::NavigateThroughPosesNavigator", goalKey: "goals", several: true,
		treeParameter: "default_nav_through_poses_bt_xml", stockTree: "navigate_through_poses_w_replanning_and_recovery.xml",
	},
}

// navigation is an action that is being served.
type navigation struct {
	kind
	options
	types *msgs.Action

	// The tree that was last read, which is kept until a goal names another.
	loadedName, loadedID string
	loaded               *model.Document
}

// options are the parameters of one action.
type options struct {
	defaultTree                                        param.Param[string]
	goalKeyName, pathKey, statusesKey, trackingKeyName param.Param[string]
	searchWindow                                       param.Param[float64]
}

type parameters struct {
	store    *param.Store
	settings nav2.Settings
	options  []options // for each of kinds

	names, plugins, searchDirectories, errorKeys param.Param[[]string]
	loopDuration, restDuration                   param.Param[int64]
	heartbeatPeriod, resultTimeout               param.Param[float64]
	autostart, alwaysReload, logIdle, crossOver  param.Param[bool]
}

// unneeded are parameters of bt_navigator that are accepted and have no effect.
var unneeded = []string{
	"default_server_timeout", "default_cancel_timeout", "wait_for_service_timeout", "navigator_preemption_timeout",
	"introspection_mode", "service_introspection_mode", "autostart",
}

func declare[T param.Native](store *param.Store, name string, fallback T, doc string) param.Param[T] {
	return param.Declare(store, param.Spec[T]{Name: name, Default: fallback, Doc: doc})
}

func declareParameters(store *param.Store, profile nav2.Profile) parameters {
	var stockTrees []string
	if share, err := btxml.PackageShare("nav2_bt_navigator"); err == nil {
		stockTrees = []string{filepath.Join(share, "behavior_trees")}
	}
	errorKeys := "error_code_names"
	if profile.ErrorPrefixes {
		errorKeys = "error_code_name_prefixes"
	}
	p := parameters{
		store: store, settings: nav2.DeclareSettings(store),
		names:     declare(store, "navigators", []string{kinds[0].name, kinds[1].name}, "The navigators to run; each has a parameter NAME.plugin."),
		plugins:   declare[[]string](store, "plugin_lib_names", nil, "Not loaded: Nav2's nodes are built in, and manifests supply others."),
		errorKeys: declare(store, errorKeys, profile.ErrorKeys, "The keys from which a result takes its error code."),
		loopDuration: param.Declare(store, param.Spec[int64]{
			Name: "bt_loop_duration", Default: 10, Min: 1, Max: 60_000, Doc: "The longest time between two ticks, in ms.",
		}),
		restDuration: param.Declare(store, param.Spec[int64]{
			Name: "bt_rest_duration", Default: 50, Min: 1, Max: 60_000,
			Doc: "The time between two ticks, and so between two feedback messages, while the tree only waits, in ms.",
		}),
		heartbeatPeriod: declare(store, "bond_heartbeat_period", profile.HeartbeatPeriod, "Seconds between the bond's heartbeats; 0 for no bond."),
		resultTimeout:   declare(store, "action_server_result_timeout", 900.0, "For how many seconds a result is kept."),
		autostart:       declare(store, "autostart_node", false, "Configure and activate without a lifecycle manager."),
		alwaysReload:    declare(store, "always_reload_bt_xml", false, "Read a tree's file again for every goal."),
		logIdle:         declare(store, "bt_log_idle_transitions", true, "Put changes to IDLE in behavior_tree_log too."),
		crossOver:       declare(store, "allow_navigator_preemption", false, "Let a goal of one action take over from the other's."),
	}
	if profile.SearchesTrees {
		p.searchDirectories = declare(store, "bt_search_directories", stockTrees, "Folders in which trees and subtrees are found by ID.")
	}
	for _, k := range kinds {
		p.options = append(p.options, declareOptions(store, profile, k, stockTrees))
	}
	for _, name := range slices.Concat(unneeded, pluginParameters(p.names.Get())) {
		store.Lookup(name)
	}
	return p
}

func pluginParameters(navigators []string) (names []string) {
	for _, navigator := range navigators {
		names = append(names, navigator+".plugin")
	}
	return names
}

func declareOptions(store *param.Store, profile nav2.Profile, k kind, stockTrees []string) options {
	key := func(name string) param.Param[string] {
		scope := ""
		if profile.ScopesKeyNames {
			scope = k.name + "."
		}
		return declare(store, scope+name+"_blackboard_id", name, "The key that holds the "+name+".")
	}
	stockTree := ""
	if len(stockTrees) > 0 {
		stockTree = filepath.Join(stockTrees[0], k.stockTree)
	}
	return options{
		defaultTree: declare(store, k.treeParameter, stockTree, "The tree for a goal of "+k.name+" that names none."),
		goalKeyName: key(k.goalKey), pathKey: key("path"), statusesKey: key("waypoint_statuses"), trackingKeyName: key("tracking_feedback"),
		searchWindow: declare(store, k.name+".search_window", profile.SearchWindow,
			"How many metres further along the path feedback looks for the robot; 0 is the whole path."),
	}
}

// navigations returns the actions that the parameter navigators asks for.
func (p *parameters) navigations() ([]*navigation, error) {
	var list []*navigation
	for _, name := range p.names.Get() {
		plugin, err := param.Get(p.store, name+".plugin", "")
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(kinds, func(k kind) bool { return k.plugin == plugin || plugin == "" && k.name == name })
		if i < 0 {
			return nil, fmt.Errorf("the navigator %q needs the C++ plugin %q, which cannot be loaded; %s and %s are built in",
				name, plugin, kinds[0].plugin, kinds[1].plugin)
		}
		list = append(list, &navigation{kind: kinds[i], options: p.options[i]})
	}
	return list, nil
}
