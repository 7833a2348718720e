package cli

import (
	"fmt"
	"slices"

	"bt_executor/bt"
	"bt_executor/rosbridge/executor"
	"bt_executor/rosbridge/nav2"
	"bt_executor/rosbridge/nodes"
	"bt_executor/rosbridge/param"
)

// An Extension adds a program's own nodes, with [bt.Registry.Register]. env has
// the ROS node, for those that need it.
type Extension func(registry *bt.Registry, env *nodes.Env) error

// Nodes returns the extension that adds these nodes.
func Nodes(specs ...*bt.Spec) Extension {
	return func(registry *bt.Registry, _ *nodes.Env) error { return registry.Register(specs...) }
}

// registerNodes fills a session's registry. Of two nodes with one ID, a Go
// extension's wins over a manifest's, a later manifest's over an earlier one's,
// and all of those over a bundled one.
func (a *app) registerNodes(s *session) error {
	registry := s.runner.Options.Registry
	nodes.Register(registry, s.env)
	if err := nav2.Register(registry, s.env); err != nil {
		return err
	}
	for _, extend := range a.extensions {
		if err := extend(registry, s.env); err != nil {
			return err
		}
	}
	manifests := param.Declare(s.node.Params(), param.Spec[[]string]{
		Name: "manifests", ReadOnly: true, Doc: "YAML files that define nodes, as paths or package/subfolder/file.yaml.",
	})
	for _, source := range slices.Backward(slices.Concat(manifests.Get(), a.manifests)) {
		if err := addManifest(registry, s.env, source); err != nil {
			return err
		}
	}
	return nil
}

// addManifest adds a manifest's nodes, except those whose ID the user has already taken.
func addManifest(registry *bt.Registry, env *nodes.Env, source string) error {
	if source == "" { // which is how a launch file says "none"
		return nil
	}
	path, err := executor.Locate(source)
	if err != nil {
		return fmt.Errorf("manifest: %w", err)
	}
	defined := bt.NewRegistry()
	if err := nodes.LoadManifest(defined, env, path); err != nil {
		return err
	}
	for _, id := range defined.IDs() {
		if spec := defined.Lookup(id); spec != bt.Builtin(id) {
			_ = registry.Register(spec) // refused only if the ID is taken
		}
	}
	return nil
}
