package rostest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

const confinedVariable = "ROSTEST_CONFINED"

// RequireConfined skips a test that opens a real transport in its own process,
// unless [World.GoTest] started that process.
func RequireConfined(t T) {
	t.Helper()
	if os.Getenv(confinedVariable) == "" {
		t.Skipf("skipped: DDS is not confined; the untagged tests run this one")
	}
}

// namespace is a thread with a network and a /dev/shm of its own. Processes and
// sockets made on that thread inherit them.
type namespace struct {
	work chan func()
	tid  int
}

func newNamespace(t T) (*namespace, error) {
	ns := &namespace{work: make(chan func())}
	go func() {
		runtime.LockOSThread() // for good: the thread ends with this goroutine
		for f := range ns.work {
			f()
		}
	}()
	t.Cleanup(func() { close(ns.work) })

	var err error
	ns.do(func() {
		ns.tid = unix.Gettid()
		if err = unix.Unshare(unix.CLONE_NEWNET | unix.CLONE_NEWNS); err != nil {
			return
		}
		if err = unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err == nil {
			err = unix.Mount("tmpfs", "/dev/shm", "tmpfs", 0, "")
		}
	})
	if err == nil {
		err = ns.ip("link set lo up multicast on", "route add 224.0.0.0/4 dev lo")
	}
	if err != nil {
		return nil, err
	}
	return ns, nil
}

// do runs f inside the namespace, or in place if there is none.
func (ns *namespace) do(f func()) {
	if ns == nil {
		f()
		return
	}
	done := make(chan struct{})
	ns.work <- func() {
		defer close(done)
		f()
	}
	<-done
}

func (ns *namespace) ip(commands ...string) (err error) {
	cmd := exec.Command("ip", "-batch", "-")
	cmd.Stdin = strings.NewReader(strings.Join(commands, "\n") + "\n")
	ns.do(func() { _, err = output(cmd) })
	return err
}

// claimDomain holds a domain ID against all other tests on this machine. It
// leaves out the low ones, which people use.
func claimDomain(t T) int {
	const first, last = 40, 101
	for _, i := range rand.Perm(last - first + 1) {
		lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("rostest-domain-%d.lock", first+i)), flock.SetPermissions(0o644))
		if held, _ := lock.TryLock(); held {
			t.Cleanup(func() { _ = lock.Unlock() })
			return first + i
		}
	}
	must(t, errors.New("every DDS domain ID is in use"))
	return 0
}

// loopbackOnly configures both middlewares for unicast on 127.0.0.1.
func (w *World) loopbackOnly() []string {
	return []string{
		"ROS_AUTOMATIC_DISCOVERY_RANGE=SYSTEM_DEFAULT",
		"CYCLONEDDS_URI=" + w.File("cyclonedds.xml", cycloneLoopback),
		"FASTRTPS_DEFAULT_PROFILES_FILE=" + w.File("fastdds.xml", fastDDSLoopback),
	}
}

const cycloneLoopback = `<CycloneDDS><Domain>
<General>
  <Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces>
  <AllowMulticast>false</AllowMulticast>
</General>
<Discovery>
  <ParticipantIndex>auto</ParticipantIndex>
  <MaxAutoParticipantIndex>60</MaxAutoParticipantIndex>
  <Peers><Peer address="127.0.0.1"/></Peers>
</Discovery>
</Domain></CycloneDDS>`

const fastDDSLoopback = `<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
<transport_descriptors><transport_descriptor>
  <transport_id>loopback</transport_id>
  <type>UDPv4</type>
  <maxInitialPeersRange>60</maxInitialPeersRange>
  <interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>
</transport_descriptor></transport_descriptors>
<participant profile_name="loopback" is_default_profile="true"><rtps>
  <userTransports><transport_id>loopback</transport_id></userTransports>
  <useBuiltinTransports>false</useBuiltinTransports>
  <builtin>
    <metatrafficUnicastLocatorList><locator><udpv4><address>127.0.0.1</address></udpv4></locator></metatrafficUnicastLocatorList>
    <initialPeersList><locator><udpv4><address>127.0.0.1</address></udpv4></locator></initialPeersList>
  </builtin>
</rtps></participant>
</profiles>`
