package btxml

import (
	"slices"
	"strconv"
	"strings"

	"bt_executor/bt/model"
)

// What only one of the two versions has.
var (
	v3Nodes = []string{
		"SequenceStar", "FallbackStar", "RetryUntilSuccesful", "SubTreePlus", "ParallelNode",
		"BlackboardCheckInt", "BlackboardCheckDouble", "BlackboardCheckString", "BlackboardCheckBool",
	}
	v4Nodes = []string{
		"Script", "ScriptCondition", "Precondition", "SequenceWithMemory", "AsyncSequence", "AsyncFallback",
		"ParallelAll", "TryCatch", "RunOnce", "LoopInt", "LoopBool", "LoopDouble", "LoopString",
		"SkipUnlessUpdated", "WaitValueUpdate", "WasEntryUpdated", "UnsetBlackboard",
	}
	v4Attrs = []string{
		"_failureIf", "_successIf", "_skipIf", "_while", "_onHalted", "_onFailure", "_onSuccess", "_post", "_autoremap",
	}
)

// isV3 decides a file's version: by BTCPP_format, else by what its trees use,
// else as assumed.
func (l *loader) isV3(root element, assumed bool) bool {
	if format, ok := root.attr("BTCPP_format"); ok {
		major, _, _ := strings.Cut(strings.TrimSpace(format.Value), ".")
		if major == "3" || major == "4" {
			return major == "3"
		}
		l.warn(format.Pos, "format", `write BTCPP_format="4"`, "BTCPP_format %q is neither 3 nor 4", format.Value)
		assumed = false
	}
	var signs versionSigns
	for e := range root.children() {
		if e.tag() == "BehaviorTree" {
			signs.gather(e)
		}
	}
	return signs.v3 || assumed && !signs.v4
}

type versionSigns struct{ v3, v4 bool }

func (s *versionSigns) gather(e element) {
	id := e.tag()
	if isKindTag(id) {
		id = e.value("ID")
	}
	s.v3 = s.v3 || slices.Contains(v3Nodes, id)
	s.v4 = s.v4 || slices.Contains(v4Nodes, id)
	for _, a := range e.attrs() {
		switch {
		case id == "SubTree" && a.Name == "__shared_blackboard",
			id == "Parallel" && strings.HasSuffix(a.Name, "threshold"):
			s.v3 = true
		case slices.Contains(v4Attrs, a.Name), a.Value == "{=}", strings.HasPrefix(a.Value, "{@"),
			id == "SubTree" && isBraced(a.Value),
			id == "Parallel" && strings.HasSuffix(a.Name, "_count"):
			s.v4 = true
		}
	}
	for child := range e.children() {
		s.gather(child)
	}
}

func isBraced(value string) bool {
	return strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}")
}

// upgradeKeys restates version 3's other ways to name a key: "${key}", and "=" for the port's own name.
func upgradeKeys(n *model.Node) {
	for i, a := range n.Attrs {
		if strings.HasPrefix(a.Value, "$") && isBraced(a.Value[1:]) {
			n.Attrs[i].Value = a.Value[1:]
		} else if a.Value == "=" {
			n.Attrs[i].Value = "{" + a.Name + "}"
		}
	}
}

// upgradeSubtree restates the attributes of a version 3 <SubTree> or <SubTreePlus> in version 4 form.
func (r *nodeReader) upgradeSubtree(n *model.Node) {
	plus := n.Tag == "SubTreePlus"
	kept := n.Attrs[:0]
	for _, a := range n.Attrs {
		switch {
		case a.Name == "__shared_blackboard" && !plus:
			shared, err := strconv.ParseBool(a.Value)
			if err != nil {
				r.fail(a.Pos, "structure", "write true or false", "__shared_blackboard is %q", a.Value)
			}
			n.SharedBlackboard = shared
			continue
		case a.Name == "__autoremap" && plus:
			a.Name = "_autoremap"
		case plus || strings.HasPrefix(a.Name, "_") || isBraced(a.Value):
		case a.Value == "": // Groot writes a port that is left unset so
			continue
		default:
			a.Value = "{" + a.Value + "}"
		}
		kept = append(kept, a)
	}
	n.Attrs = kept
	if n.SharedBlackboard {
		n.Attrs = slices.DeleteFunc(kept, r.ignoredRemap)
	}
}

// ignoredRemap reports whether a is a remap, which a shared blackboard makes void.
func (r *nodeReader) ignoredRemap(a model.Attr) bool {
	if strings.HasPrefix(a.Name, "_") {
		return false
	}
	if a.Value != "{"+a.Name+"}" {
		r.warn(a.Pos, "ignored", "use the same key on both sides", "remap %q has no effect, because the subtree shares its parent's blackboard", a.Name)
	}
	return true
}
