package msgs

import (
	"fmt"
	"os"
	"strings"
)

// Distro is a ROS 2 distribution. Later ones compare greater.
type Distro int

// The supported distributions.
const (
	Humble Distro = iota + 1
	Jazzy
	Kilted
	Lyrical
)

var distroNames = [...]string{Humble: "humble", Jazzy: "jazzy", Kilted: "kilted", Lyrical: "lyrical"}

// Distros returns the supported distributions, oldest first.
func Distros() []Distro { return []Distro{Humble, Jazzy, Kilted, Lyrical} }

func (d Distro) valid() bool { return d >= Humble && d <= Lyrical }

// String returns the name as ROS_DISTRO spells it.
func (d Distro) String() string {
	if !d.valid() {
		return fmt.Sprintf("Distro(%d)", int(d))
	}
	return distroNames[d]
}

// ParseDistro returns the distribution of that name, in any letter case.
// Rolling takes the profile of the newest.
func ParseDistro(name string) (Distro, error) {
	lower := strings.ToLower(strings.TrimSpace(name))
	if lower == "rolling" {
		return Lyrical, nil
	}
	for _, d := range Distros() {
		if d.String() == lower {
			return d, nil
		}
	}
	return 0, fmt.Errorf("unsupported ROS 2 distribution %q: choose one of %s", name, strings.Join(distroNames[Humble:], ", "))
}

// ResolveDistro returns the distribution that flag names, else the one that
// ROS_DISTRO names, else Jazzy.
func ResolveDistro(flag string) (Distro, error) {
	if flag != "" {
		return ParseDistro(flag)
	}
	env := os.Getenv("ROS_DISTRO")
	if env == "" {
		return Jazzy, nil
	}
	d, err := ParseDistro(env)
	if err != nil {
		return 0, fmt.Errorf("ROS_DISTRO: %w", err)
	}
	return d, nil
}
