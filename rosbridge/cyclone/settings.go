//go:build cyclone

package cyclone

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"os"
	"strconv"
	"strings"
)

// maxDomain is the last domain whose ports fit in 16 bits.
const maxDomain = 232

type settings struct {
	domain uint32
	config string // Cyclone's: XML fragments and files, separated by commas
}

// readSettings reads the variables that rmw_cyclonedds of that distribution reads.
func readSettings(getenv func(string) string, distro string) (settings, error) {
	text := cmp.Or(strings.TrimSpace(getenv("ROS_DOMAIN_ID")), "0")
	domain, err := strconv.ParseUint(text, 10, 32)
	if err != nil || domain > maxDomain {
		return settings{}, fmt.Errorf("ROS_DOMAIN_ID is %q, not a number from 0 to %d", text, maxDomain)
	}
	if getenv("ROS_SECURITY_ENABLE") == "true" && getenv("ROS_SECURITY_STRATEGY") == "Enforce" {
		return settings{}, errors.New("ROS_SECURITY_STRATEGY is Enforce, and this Cyclone DDS build cannot use a keystore: build bt_executor with colcon")
	}
	config, err := discoveryConfig(getenv, distro)
	if config != "" {
		config = "<CycloneDDS><Domain>" + config + "</Domain></CycloneDDS>,"
	}
	return settings{uint32(domain), config + getenv("CYCLONEDDS_URI")}, err
}

func discoveryConfig(getenv func(string) string, distro string) (string, error) {
	const unicastOnly = "<General><AllowMulticast>false</AllowMulticast></General>"
	switch only := strings.TrimSpace(getenv("ROS_LOCALHOST_ONLY")); {
	case only == "1" && distro == "humble":
		return `<General><Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces></General>`, nil
	case only == "1":
		return unicastOnly + discovery("localhost"), nil
	case only != "" && only != "0":
		return "", fmt.Errorf("ROS_LOCALHOST_ONLY is %q, not 0 or 1", only)
	}

	peers := strings.FieldsFunc(getenv("ROS_STATIC_PEERS"), func(r rune) bool { return r == ';' || r == ' ' })
	switch reach := strings.TrimSpace(getenv("ROS_AUTOMATIC_DISCOVERY_RANGE")); strings.ToUpper(reach) {
	case "", "SUBNET":
		if distro == "humble" && len(peers) == 0 {
			return "", nil
		}
		return discovery(peers...), nil
	case "LOCALHOST":
		return unicastOnly + discovery(append(peers, "localhost")...), nil
	case "OFF":
		return fmt.Sprintf("%s<Discovery><ParticipantIndex>none</ParticipantIndex><Tag>alone_%d</Tag></Discovery>", unicastOnly, os.Getpid()), nil
	case "SYSTEM_DEFAULT":
		return "", nil
	default:
		return "", fmt.Errorf("ROS_AUTOMATIC_DISCOVERY_RANGE is %q, not SUBNET, LOCALHOST, OFF or SYSTEM_DEFAULT", reach)
	}
}

// discovery listens on a well-known port, where peers without multicast look,
// and looks on those of the given hosts.
func discovery(peers ...string) string {
	var list strings.Builder
	for _, peer := range peers {
		fmt.Fprintf(&list, `<Peer address="%s"/>`, html.EscapeString(peer))
	}
	return "<Discovery><ParticipantIndex>auto</ParticipantIndex><MaxAutoParticipantIndex>119</MaxAutoParticipantIndex>" +
		"<Peers>" + list.String() + "</Peers></Discovery>"
}
