//go:build cyclone

package cyclone

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/transport"
	"bt_executor/rosbridge/transport/transporttest"
	"bt_executor/test/rostest"
)

func TestContract(t *testing.T) {
	rostest.RequireConfined(t)
	transporttest.Run(t, func(id transport.Identity) (transport.Transport, error) { return Open(id, "jazzy") })
}

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

func TestSettings(t *testing.T) {
	for name, c := range map[string]struct {
		distro string
		env    environment
		want   string
	}{
		"Humble stays on loopback":   {"humble", environment{"ROS_LOCALHOST_ONLY": "1"}, `address="127.0.0.1"`},
		"Jazzy drops multicast":      {"jazzy", environment{"ROS_LOCALHOST_ONLY": "1"}, "<AllowMulticast>false"},
		"a range in any case":        {"humble", environment{"ROS_AUTOMATIC_DISCOVERY_RANGE": "localhost"}, `<Peer address="localhost"/>`},
		"static peers stay text":     {"jazzy", environment{"ROS_STATIC_PEERS": `a; b"`}, `<Peer address="a"/><Peer address="b&#34;"/>`},
		"the user's file comes last": {"jazzy", environment{"CYCLONEDDS_URI": "file:///my.xml"}, "</CycloneDDS>,file:///my.xml"},
	} {
		s, err := readSettings(c.env.get, c.distro)
		require.NoError(t, err, name)
		assert.Contains(t, s.config, c.want, name)
	}

	s, err := readSettings(environment{"ROS_DOMAIN_ID": "42"}.get, "humble")
	require.NoError(t, err)
	assert.Equal(t, settings{domain: 42}, s)
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	for name, value := range map[string]string{
		"ROS_DOMAIN_ID":                 "233",
		"ROS_LOCALHOST_ONLY":            "yes",
		"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCAL",
		"ROS_SECURITY_STRATEGY":         "Enforce",
	} {
		_, err := readSettings(environment{name: value, "ROS_SECURITY_ENABLE": "true"}.get, "jazzy")
		assert.ErrorContains(t, err, name)
	}
}
