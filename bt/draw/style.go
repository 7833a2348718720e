package draw

// A style is the look of one kind of box, in all three formats.
type style struct {
	class     string
	ink, fill string
	icon      string // an SVG path in a square of 16
	round     bool
}

var (
	rootStyle      = &style{class: "tree", ink: "#1e293b", fill: "#e2e8f0", icon: treeIcon}
	subtreeStyle   = &style{class: "subtree", ink: "#475569", fill: "#f1f5f9", icon: treeIcon}
	sequenceStyle  = &style{class: "sequence", ink: "#1d4ed8", fill: "#eff6ff", icon: "M2 8h12M10 4l4 4-4 4"}
	fallbackStyle  = &style{class: "fallback", ink: "#be185d", fill: "#fdf2f8", icon: "M4.5 5.5a3.5 3.5 0 1 1 5 3.1q-1.5.7-1.5 2M8 14v.1"}
	parallelStyle  = &style{class: "parallel", ink: "#0e7490", fill: "#ecfeff", icon: "M2 4.5h12M11.5 2l2.5 2.5-2.5 2.5M2 11.5h12M11.5 9l2.5 2.5-2.5 2.5"}
	controlStyle   = &style{class: "control", ink: "#4338ca", fill: "#eef2ff", icon: "M2 8h4l4-5h4M6 8l4 5h4"}
	decoratorStyle = &style{class: "decorator", ink: "#7e22ce", fill: "#faf5ff", icon: "M8 2l6 6-6 6-6-6z"}
	actionStyle    = &style{class: "action", ink: "#15803d", fill: "#f0fdf4", icon: "M4.5 3l8.5 5-8.5 5z"}
	conditionStyle = &style{class: "condition", ink: "#b45309", fill: "#fffbeb", icon: "M3 8.5l3.5 3.5 6.5-8", round: true}

	styles = []*style{rootStyle, subtreeStyle, sequenceStyle, fallbackStyle, parallelStyle, controlStyle, decoratorStyle, actionStyle, conditionStyle}
)

const (
	treeIcon = "M6 2h4v3H6zM8 5v3M3.5 11V8h9v3M2 11h3v3H2zM11 11h3v3h-3z"
	edgeInk  = "#94a3b8"
)
