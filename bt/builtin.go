package bt

import "sync"

var (
	builtinOnce  sync.Once
	builtinSpecs = map[string]*Spec{}
)

// builtins returns the nodes of BehaviorTree.CPP by ID.
func builtins() map[string]*Spec {
	builtinOnce.Do(func() {
		for _, group := range [][]*Spec{
			sequenceSpecs(), parallelSpecs(), branchSpecs(), switchSpecs(), decoratorSpecs(), loopSpecs(),
			timedSpecs(), scriptSpecs(), entrySpecs(), {subtreeSpec(), constantSpec("AlwaysSuccess", Success), constantSpec("AlwaysFailure", Failure)},
		} {
			for _, spec := range group {
				builtinSpecs[spec.ID] = spec
			}
		}
	})
	return builtinSpecs
}

type constant struct{ result Status }

func constantSpec(id string, result Status) *Spec {
	return Action(id, "Returns "+result.String()+".", constant{result})
}

func (c *constant) Tick(*Node) (Status, error) { return c.result, nil }
