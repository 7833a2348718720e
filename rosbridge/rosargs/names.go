package rosargs

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"bt_executor/rosbridge/transport"
)

// Kind is what a name stands for. Remap rules can be limited to one kind.
type Kind uint8

// The kinds of names.
const (
	Topic Kind = 1 << iota
	Service
	Action
	nodeName
	nodeNamespace
)

type rule struct {
	node     string // the node that it is limited to, if any
	kinds    Kind
	from, to string
}

func (r rule) appliesTo(node string, kind Kind) bool {
	return r.kinds&kind != 0 && (r.node == "" || r.node == node)
}

// cutAssignment splits "[node:]name:=value".
func cutAssignment(text string) (node, name, value string, err error) {
	name, value, ok := strings.Cut(text, ":=")
	if !ok || name == "" {
		return "", "", "", errors.New("expected name:=value")
	}
	if prefix, rest, ok := strings.Cut(name, ":"); ok && !strings.HasPrefix(rest, "//") {
		node, name = prefix, rest
	}
	return node, name, value, nil
}

func (a *Args) addRule(text string) error {
	node, from, to, err := cutAssignment(text)
	if err != nil {
		return err
	}
	r := rule{node: node, kinds: Topic | Service | Action, from: from, to: to}
	if name, ok := strings.CutPrefix(from, "rostopic://"); ok {
		r.kinds, r.from = Topic, name
	} else if name, ok := strings.CutPrefix(from, "rosservice://"); ok {
		r.kinds, r.from = Service, name
	}
	switch from {
	case "__node", "__name":
		r.kinds, err = nodeName, checkToken(to)
	case "__ns":
		r.kinds, r.to = nodeNamespace, path.Join("/", to)
		if r.to != "/" {
			err = checkAbsolute(r.to)
		}
	default:
		anyNode := transport.Identity{Name: "node", Namespace: "/"}
		_, fromErr := Expand(anyNode, r.from)
		_, toErr := Expand(anyNode, r.to)
		err = cmp.Or(fromErr, toErr)
	}
	a.rules = append(a.rules, r)
	return err
}

// Identity applies the __node and __ns rules to a node's default name and namespace.
func (a Args) Identity(id transport.Identity) transport.Identity {
	id.Name = a.firstTarget(id.Name, nodeName, id.Name)
	id.Namespace = a.firstTarget(id.Name, nodeNamespace, path.Join("/", id.Namespace))
	return id
}

func (a Args) firstTarget(node string, kind Kind, fallback string) string {
	for _, r := range a.rules {
		if r.appliesTo(node, kind) {
			return r.to
		}
	}
	return fallback
}

// Resolve makes a name absolute and applies the first remap rule that matches.
// An action also follows a rule for its send_goal service, which is how rcl
// has users remap one.
func (a Args) Resolve(id transport.Identity, kind Kind, name string) (string, error) {
	const sendGoal = "/_action/send_goal"
	full, err := Expand(id, name)
	if err != nil {
		return "", err
	}
	for _, r := range a.rules {
		from, _ := Expand(id, r.from) // checked when it was parsed
		if r.appliesTo(id.Name, kind) && from == full {
			return Expand(id, r.to)
		}
		if kind == Action && r.appliesTo(id.Name, Service) && from == full+sendGoal {
			return Expand(id, strings.TrimSuffix(r.to, sendGoal))
		}
	}
	return full, nil
}

// FullName returns a node's name with its namespace, such as "/r1/bt_executor".
func FullName(id transport.Identity) string { return path.Join(id.Namespace, id.Name) }

// Expand makes a name absolute, filling in ~, {node} and {ns}, and checks it.
func Expand(id transport.Identity, name string) (string, error) {
	full := name
	if strings.Contains(full, "{") {
		full = strings.NewReplacer("{node}", id.Name, "{ns}", id.Namespace, "{namespace}", id.Namespace).Replace(full)
	}
	switch {
	case full == "~" || strings.HasPrefix(full, "~/"):
		full = FullName(id) + full[1:]
	case !strings.HasPrefix(full, "/"):
		full = strings.TrimSuffix(id.Namespace, "/") + "/" + full
	}
	if err := checkAbsolute(full); err != nil {
		return "", fmt.Errorf("%q is not a ROS name: %w", name, err)
	}
	return full, nil
}

// maxName is rmw's limit on a topic name.
const maxName = 247

func checkAbsolute(name string) error {
	if len(name) > maxName {
		return fmt.Errorf("it is over %d characters long", maxName)
	}
	for token := range strings.SplitSeq(name[1:], "/") {
		if err := checkToken(token); err != nil {
			return err
		}
	}
	return nil
}

func checkToken(token string) error {
	if token == "" {
		return errors.New("it is empty, ends in a slash or has two together")
	}
	if token[0] >= '0' && token[0] <= '9' {
		return fmt.Errorf("%q starts with a digit", token)
	}
	for _, c := range token {
		if c != '_' && (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') {
			return fmt.Errorf("%q is not a letter, digit or underscore", c)
		}
	}
	return nil
}
