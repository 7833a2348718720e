package msgs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// parts returns the message types that a definition declares.
func parts(t testing.TB, r *Registry, name string) []*Type {
	t.Helper()
	suffixes := map[string][]string{
		msgCategory:    {""},
		srvCategory:    {"_Request", "_Response"},
		actionCategory: {"_Goal", "_Result", "_Feedback"},
	}
	var types []*Type
	for _, suffix := range suffixes[strings.Split(name, "/")[1]] {
		typ, err := r.Message(name + suffix)
		require.NoError(t, err)
		types = append(types, typ)
	}
	return types
}

func TestBuiltinMatchesThePublishedDefinitions(t *testing.T) {
	for _, d := range Distros() {
		t.Run(d.String(), func(t *testing.T) {
			definitions, builtin := published(t, d), Builtin(d)
			reference := defining(definitions)
			reference.others[1] = builtin.others[0]
			for name := range definitions {
				if strings.HasPrefix(name, "test_msgs/") {
					continue
				}
				for i, want := range parts(t, reference, name) {
					got := parts(t, builtin, name)[i]
					assert.True(t, want.Default().Equal(got.Default()), "layout and defaults of %s", want)
					assert.Equal(t, want.Constants(), got.Constants(), name)
				}
			}
			for _, name := range builtin.Names() {
				if strings.HasPrefix(name, "nav2_msgs/") {
					assert.Contains(t, definitions, name)
				}
			}
		})
	}
}

func TestEveryBuiltinTypeLoads(t *testing.T) {
	for _, d := range Distros() {
		r := Builtin(d)
		assert.Subset(t, r.Names(), []string{"bond/msg/Status", "bt_executor/action/ExecuteTree", "bt_executor/srv/ListTrees",
			"btcpp_ros2_interfaces/srv/GetTrees", "nav2_msgs/msg/BehaviorTreeLog", "rmw_dds_common/msg/ParticipantEntitiesInfo"})
		for _, name := range r.Names() {
			for _, typ := range parts(t, r, name) {
				assert.True(t, typ.Default().Equal(must(typ.Decode(typ.Default().Encode()))), name)
				assert.False(t, typ.Installed())
			}
		}
		_, err := r.Message("nav_msgs/Goals")
		assert.Equal(t, d >= Kilted, err == nil)
	}
}

func TestNameForms(t *testing.T) {
	spin := must(jazzy.Action("nav2_msgs/Spin"))
	assert.Equal(t, "nav2_msgs/action/Spin", spin.Name)
	assert.Same(t, spin, must(jazzy.Action(" nav2_msgs::action::Spin ")))
	assert.Same(t, spin.SendGoal, must(jazzy.Service("nav2_msgs/action/Spin_SendGoal")))
	assert.Same(t, spin.GetResult, must(jazzy.Service("nav2_msgs/Spin_GetResult")))
	assert.Same(t, spin.Goal, must(jazzy.Message("nav2_msgs/Spin_Goal")))
	assert.Same(t, spin.GetResult.Response, must(jazzy.Message("nav2_msgs/action/Spin_GetResult_Response")))
	assert.Equal(t, []string{"goal_id", "feedback"}, spin.FeedbackMessage.Default().FieldNames())
	assert.Same(t, must(jazzy.Service("std_srvs/SetBool")).Request, must(jazzy.Message("std_srvs/SetBool_Request")))

	timeout, _ := spin.Result.Constant("TIMEOUT")
	assert.Equal(t, uint64(701), timeout)
	_, ok := spin.Goal.Constant("TIMEOUT")
	assert.False(t, ok)
}

func TestUnknownTypes(t *testing.T) {
	for name, want := range map[string]string{
		"nav2_msgs/action/Spim":      `did you mean "nav2_msgs/action/Spin"?`,
		"nav2_msgs/navigatetopose":   `did you mean "nav2_msgs/action/NavigateToPose"?`,
		"nav2_msg/action/Spin":       `did you mean "nav2_msgs/action/Spin"?`,
		"nav2_msgs/actions/Spin":     `did you mean "nav2_msgs/action/Spin"?`,
		"nav2_msgs/msg/Spin":         `did you mean "nav2_msgs/action/Spin"?`,
		"nav2_msgs/action/DockRobot": "package nav2_msgs has no such type in humble",
		"std_srvs/Trigger":           "std_srvs/srv/Trigger is a service, not an action",
		"gripper/action/Open":        "source the workspace that has package gripper",
		"Spin":                       "want a name of the form package/action/Type",
		"../action/Spin":             "want a name of the form",
		"":                           "want a name of the form",
	} {
		_, err := humble.Action(name)
		assert.ErrorIs(t, err, ErrUnknownType, name)
		assert.ErrorContains(t, err, want, name)
	}
}

func TestOpenFollowsTheEnvironment(t *testing.T) {
	overlay := writeFiles(t, map[string]string{"share/std_msgs/msg/String.msg": "string overlaid", "share/bt_executor/package.xml": ""})
	underlay := writeFiles(t, map[string]string{"share/std_msgs/msg/Bool.msg": "bool data", "share/arm/action/Grip.action": "---\n---"})
	t.Setenv("AMENT_PREFIX_PATH", overlay+"::"+underlay)
	t.Setenv("ROS_DISTRO", "humble")

	r := must(Open(""))
	assert.Equal(t, Humble, r.Distro())
	assert.Equal(t, `{overlaid: ""}`, must(r.Message("std_msgs/String")).Default().String())
	assert.True(t, must(r.Action("arm/Grip")).SendGoal.Installed())
	assert.False(t, must(r.Action("bt_executor/ExecuteTree")).Installed())
	assert.Contains(t, r.Names(), "arm/action/Grip")
	_, err := r.Message("std_msgs/Bool")
	assert.ErrorIs(t, err, ErrUnknownType, "a package comes from one place")

	other := must(Open("Jazzy"))
	assert.False(t, must(other.Message("std_msgs/String")).Installed())
	_, err = other.Action("arm/Grip")
	assert.ErrorIs(t, err, ErrUnknownType, "distributions are never mixed")

	for env, want := range map[string]Distro{"": Jazzy, "rolling": Lyrical, "kilted": Kilted} {
		t.Setenv("ROS_DISTRO", env)
		assert.Equal(t, want, must(Open("")).Distro())
	}
	t.Setenv("ROS_DISTRO", "foxy")
	_, err = Open("")
	assert.EqualError(t, err, `ROS_DISTRO: unsupported ROS 2 distribution "foxy": choose one of humble, jazzy, kilted, lyrical`)
}

func TestInterfaceFolders(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"src/repo/interfaces/package.xml":  "<package><name> arm </name><export><name>no</name></export></package>",
		"src/repo/interfaces/msg/Grip.msg": "\ufeffgeometry_msgs/Point at\r\n",
		"share/door/srv/Open.srv":          "---\nbool ok",
	})
	links := t.TempDir()
	require.NoError(t, os.Symlink(filepath.Join(dir, "src"), filepath.Join(links, "linked")))
	require.NoError(t, os.Symlink(links, filepath.Join(links, "loop")))
	for _, root := range []string{dir, dir + "/src", dir + "/src/repo/interfaces/", dir + "/src/repo/interfaces/msg", links} {
		r := must(NewRegistry(Config{Distro: Jazzy, Dirs: []string{root, dir + "/share"}}))
		grip, err := r.Message("arm/Grip")
		require.NoError(t, err, root)
		assert.Equal(t, "{at: {x: 0.0, y: 0.0, z: 0.0}}", grip.Default().String())
		assert.False(t, must(r.Service("door/Open")).Installed())
	}
	_, err := NewRegistry(Config{Distro: Jazzy, Dirs: []string{dir + "/absent"}})
	assert.ErrorIs(t, err, os.ErrNotExist)
	_, err = NewRegistry(Config{})
	assert.ErrorContains(t, err, "unsupported")
}

func TestLimitsOnDefinitions(t *testing.T) {
	chain := func(n int, fields string) *Registry {
		definitions := map[string]string{"p/msg/T0": "bool a"}
		for i := 1; i < n; i++ {
			definitions[fmt.Sprint("p/msg/T", i)] = fmt.Sprintf(fields, i-1)
		}
		return defining(definitions)
	}
	_, err := chain(1000, "T%d a").Message("p/T999")
	assert.ErrorContains(t, err, "over the nesting limit of 64")

	r := chain(1000, "T%d[] a")
	must(r.Message("p/T63"))
	_, err = r.Message("p/T64")
	assert.ErrorContains(t, err, "over the nesting limit of 64", "whatever is loaded already")

	_, err = chain(60, "T%[1]d a; T%[1]d b; string c").Message("p/T59")
	assert.ErrorContains(t, err, "over the size limit of 64 MiB")

	_, err = defining(map[string]string{"p/msg/A": "B[] b", "p/msg/B": "A a"}).Message("p/A")
	assert.ErrorContains(t, err, "p/msg/A contains itself")

	dir := writeFiles(t, map[string]string{"p/msg/T.msg": strings.Repeat("#", MaxDefinitionSize+1)})
	_, err = must(NewRegistry(Config{Distro: Jazzy, Dirs: []string{dir}})).Message("p/T")
	assert.ErrorContains(t, err, "over the file size limit of 1 MiB")
}

func TestConcurrentUse(t *testing.T) {
	r, cdr := Builtin(Jazzy), longPath(100).Encode()
	shared := must(must(r.Message("nav_msgs/Path")).Decode(cdr))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			goal := must(must(r.Action("nav2_msgs/FollowPath")).Goal.Default().Set("path", shared))
			assert.Equal(t, 70.0, must(shared.Get("poses[70].pose.position.x")))
			var got struct{ Path goPath }
			assert.NoError(t, goal.To(&got))
			assert.Len(t, got.Path.Poses, 100)
		})
	}
	group.Wait()
}
