package msgs

import (
	"encoding/hex"
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/test/rostest"
)

func installedRegistry(w *rostest.World) *Registry {
	return must(NewRegistry(Config{Distro: must(ParseDistro(w.Distro)), Prefixes: []string{w.Prefix()}}))
}

// installedTypes returns the declared message types of the installation.
func installedTypes(t *testing.T, r *Registry) []*Type {
	var types []*Type
	for _, name := range r.Names() {
		if !strings.Contains(name[strings.LastIndex(name, "/"):], "_") { // Humble installs Foo_Request.msg too
			types = append(types, parts(t, r, name)...)
		}
	}
	return slices.DeleteFunc(types, func(typ *Type) bool { return !typ.Installed() })
}

func TestBuiltinMatchesTheInstallation(t *testing.T) {
	rostest.Each(t, rostest.ROS(), func(t *testing.T, w *rostest.World) {
		r := installedRegistry(w)
		builtin, compared := Builtin(r.Distro()), 0
		for _, want := range installedTypes(t, r) {
			if got, err := builtin.Message(want.Name()); err == nil {
				assert.True(t, want.Default().Equal(got.Default()), "layout and defaults of %s", want)
				compared++
			}
		}
		assert.Greater(t, compared, 50)
	})
}

// hasBytes reports whether a type may hold a field of ROS type byte, which the
// ros2 command misreads: it takes the number for a count of zero bytes.
func hasBytes(typ *Type) bool {
	return strings.Contains(typ.Name(), "Byte") || strings.HasPrefix(typ.Name(), "diagnostic_msgs/") ||
		typ.Name() == "rcl_interfaces/msg/ParameterValue" ||
		slices.ContainsFunc(typ.Fields(), func(f Field) bool { return f.Type.Message != nil && hasBytes(f.Type.Message) })
}

func TestAgainstRclpy(t *testing.T) {
	rostest.Each(t, rostest.ROS(), func(t *testing.T, w *rostest.World) {
		w.Require("rosidl_runtime_py")
		r := installedRegistry(w)
		type sample struct{ Type, YAML, CDR string }
		var samples []sample
		add := func(typeName, yaml string) {
			samples = append(samples, sample{typeName, yaml, hex.EncodeToString(must(must(r.Message(typeName)).Marshal(yaml)))})
		}
		for typeName, literals := range map[string][]string{
			"Int64":   {"007", "09", "0x1F", "0b11", "-1_000", "+5", "'7'", "2.0"},
			"Float32": {"1", "1e3", "1.5e-3", ".5", "-.inf", ".NaN", "007", "'0.1'"},
			"Bool":    {"yes", "Off", "TRUE", "1", "0"},
			"String":  {"a b", "'x: y'", `"\u00e9\n"`, "12", "now"},
			"WString": {"hé😀"},
		} {
			for _, literal := range literals {
				add("example_interfaces/msg/"+typeName, "{data: "+literal+"}")
			}
		}
		g := generator{rand.New(rand.NewPCG(1, 1))}
		for _, typ := range installedTypes(t, r) {
			if add(typ.Name(), "{}"); !hasBytes(typ) {
				add(typ.Name(), must(typ.From(g.value(typ.asField()))).String())
			}
		}

		output := w.File("results.json", "")
		w.Python("testdata/serialize.py", w.File("cases.json", string(must(json.Marshal(samples)))), output).Succeed()
		var results []struct {
			CDR       string
			ReadsOurs bool
		}
		require.NoError(t, json.Unmarshal(must(os.ReadFile(output)), &results))
		require.Len(t, results, len(samples))
		for i, s := range samples {
			typ := must(r.Message(s.Type))
			theirs, err := typ.Decode(unhex(results[i].CDR))
			require.NoError(t, err)
			assert.Equal(t, must(typ.From(s.YAML)).String(), theirs.String(), s.Type)
			assert.True(t, results[i].ReadsOurs, "%s %s", s.Type, s.YAML)
		}
		t.Logf("%d messages agree", len(samples))
	})
}
