package msgs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"bt_executor/internal/spell"
)

// Config says where a Registry finds definitions. A package that is installed
// under Prefixes comes from there alone. Other types come from Dirs, and
// otherwise from the built-in set of Distro.
type Config struct {
	Distro Distro
	// Prefixes is an installation of Distro, as AMENT_PREFIX_PATH lists it.
	Prefixes []string
	// Dirs are folders that are, or somewhere hold, packages with msg, srv or
	// action folders: a source package, a workspace or a share folder.
	Dirs []string
}

// Registry finds the types of one distribution, reading each when it is first
// asked for. A name is pkg/msg/Type, pkg/srv/Type or pkg/action/Type; the middle
// part may be left out.
type Registry struct {
	distro Distro

	mu        sync.Mutex
	installed *installation
	others    []source
	loading   []typeName
	loaded    map[typeName]bool
	messages  map[string]*Type
	services  map[string]*Service
	actions   map[string]*Action
}

// NewRegistry returns a registry that ignores the environment.
func NewRegistry(c Config) (*Registry, error) {
	if !c.Distro.valid() {
		return nil, fmt.Errorf("unsupported ROS 2 distribution %s", c.Distro)
	}
	dirs := make([]string, len(c.Dirs))
	for i, dir := range c.Dirs {
		_, err := os.ReadDir(dir)
		if err == nil {
			dirs[i], err = filepath.Abs(dir)
		}
		if err != nil {
			return nil, fmt.Errorf("interfaces folder: %w", err)
		}
	}
	return newRegistry(c.Distro, c.Prefixes, newFolders(dirs), newBuiltinSet(c.Distro)), nil
}

func newRegistry(d Distro, prefixes []string, others ...source) *Registry {
	return &Registry{
		distro:    d,
		installed: &installation{prefixes, map[string]packageDir{}},
		others:    others,
		loaded:    map[typeName]bool{},
		messages:  map[string]*Type{},
		services:  map[string]*Service{},
		actions:   map[string]*Action{},
	}
}

// Builtin returns a registry of the built-in definitions of d alone.
func Builtin(d Distro) *Registry { return newRegistry(d, nil, newBuiltinSet(d)) }

// Open returns the registry for a command's --distro and --interfaces flags,
// either of which may be empty. It uses the sourced installation, unless
// ROS_DISTRO shows that to be another distribution.
func Open(distro string, dirs ...string) (*Registry, error) {
	d, err := ResolveDistro(distro)
	if err != nil {
		return nil, err
	}
	c := Config{Distro: d, Dirs: dirs}
	env := os.Getenv("ROS_DISTRO")
	if sourced, _ := ParseDistro(env); env == "" || sourced == d {
		c.Prefixes = slices.DeleteFunc(filepath.SplitList(os.Getenv("AMENT_PREFIX_PATH")), func(p string) bool { return p == "" })
	}
	return NewRegistry(c)
}

// Distro returns the registry's distribution.
func (r *Registry) Distro() Distro { return r.distro }

// Message returns a message type, or a part of a service or an action such as
// "std_srvs/srv/SetBool_Request" or "nav2_msgs/action/Spin_FeedbackMessage".
func (r *Registry) Message(name string) (*Type, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return lookUp(r, r.messages, name, msgCategory)
}

// Service returns a service type, or an action's _SendGoal or _GetResult.
func (r *Registry) Service(name string) (*Service, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return lookUp(r, r.services, name, srvCategory)
}

// Action returns an action type.
func (r *Registry) Action(name string) (*Action, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return lookUp(r, r.actions, name, actionCategory)
}

// Names returns the full names of all messages, services and actions, sorted.
func (r *Registry) Names() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var all []string
	for _, pkg := range r.packages() {
		for _, name := range r.names(pkg) {
			all = append(all, name.String())
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (r *Registry) sources(pkg string) (sources []source, installed bool) {
	if r.installed.find(pkg) != "" {
		return []source{r.installed}, true
	}
	return r.others, false
}

func (r *Registry) packages() []string {
	all := r.installed.packages()
	for _, s := range r.others {
		all = append(all, s.packages()...)
	}
	return all
}

func (r *Registry) names(pkg string) []typeName {
	var all []typeName
	sources, _ := r.sources(pkg)
	for _, s := range sources {
		all = append(all, s.names(pkg)...)
	}
	return all
}

// lookUp finds a name in the table for a category, loading its definition.
func lookUp[T any](r *Registry, table map[string]*T, text, category string) (*T, error) {
	if found := table[text]; found != nil {
		return found, nil
	}
	name, err := parseTypeName(text, category)
	if err != nil {
		return nil, err
	}
	candidates := []typeName{name}
	if strings.Count(text, "/") == 1 && strings.Contains(name.base, "_") {
		candidates = append(candidates, typeName{name.pkg, srvCategory, name.base}, typeName{name.pkg, actionCategory, name.base})
	}
	for _, c := range candidates {
		if err := r.load(c.declared()); err != nil {
			return nil, err
		}
		if found := table[c.String()]; found != nil {
			table[text] = found
			return found, nil
		}
	}
	return nil, fmt.Errorf("%w %s; %s", ErrUnknownType, quote(text), r.hint(name, category))
}

var categoryNouns = map[string]string{msgCategory: "a message", srvCategory: "a service", actionCategory: "an action"}

// hint says why name is no type of the wanted category.
func (r *Registry) hint(name typeName, category string) string {
	pkg := name.pkg
	if len(r.names(pkg)) == 0 {
		pkg = spell.Nearest(pkg, r.packages())
	}
	var bases []string
	var namesake typeName
	for _, n := range r.names(pkg) {
		if n.category == category {
			bases = append(bases, n.base)
		} else if n.base == name.base {
			namesake = n
		}
	}
	near := name.base
	if !slices.Contains(bases, near) {
		if namesake.base != "" {
			return fmt.Sprintf("%s is %s, not %s", namesake, categoryNouns[namesake.category], categoryNouns[category])
		}
		near = spell.Nearest(near, bases)
	}
	switch {
	case near != "":
		return fmt.Sprintf("did you mean %q?", typeName{pkg, category, near})
	case pkg == name.pkg:
		return fmt.Sprintf("package %s has no such type in %s", pkg, r.distro)
	}
	return fmt.Sprintf("source the workspace that has package %s, or pass its folder with --interfaces", name.pkg)
}

// load defines the types of a definition, if there is one of that name.
func (r *Registry) load(name typeName) error {
	switch {
	case r.loaded[name] || !slices.Contains(categories, name.category):
		return nil
	case slices.Contains(r.loading, name):
		return fmt.Errorf("%s contains itself", name)
	case len(r.loading) >= MaxNesting:
		return fmt.Errorf("%s %w", r.loading[0], errTooDeep)
	}
	r.loading = append(r.loading, name)
	defer func() { r.loading = r.loading[:len(r.loading)-1] }()
	sources, installed := r.sources(name.pkg)
	for _, s := range sources {
		text, file, err := s.read(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = (&definer{r: r, name: name, installed: installed}).define(file, text)
		}
		r.loaded[name] = err == nil
		return err
	}
	return nil
}
