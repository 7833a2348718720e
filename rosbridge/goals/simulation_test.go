package goals_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"bt_executor/bt"
	"bt_executor/bt/clock"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/goals"
	"bt_executor/rosbridge/memory"
	"bt_executor/rosbridge/transport"
)

var (
	schedules = flag.Uint64("schedules", 3000, "how many schedules the simulation runs")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first schedule")
)

// TestSimulation runs random trees through storms of delay, loss, duplication,
// partitions, restarts, pauses, panics and halts. It checks that:
//
//   - no goal is sent twice;
//   - no goal starts while one that made way for it is moving, within the bound;
//   - a node's outcome is true, and no node waits for a goal that is not moving;
//   - when the drain ends, every accepted goal has ended or has been reported;
//   - once the network is well, nothing moves and no goal is held on to.
func TestSimulation(t *testing.T) {
	seen := map[string]int{}
	journal := t.TempDir()
	for seed := *firstSeed; seed < *firstSeed+*schedules; seed++ {
		simulate(t, seed, journal, seen)
	}
	for _, what := range slices.Sorted(maps.Keys(seen)) {
		t.Logf("%-20s %d", what, seen[what])
	}
	if *schedules >= 1000 {
		for _, what := range []string{"succeeded", "aborted", "canceled", "rejected", "no_server", "no_ack", "server_lost",
			"server_restarted", "unconfirmed", "executor killed"} {
			assert.Positive(t, seen[what], "the schedules never reach %q", what)
		}
	}
}

// In this schedule every word of a goal is lost until its server has dropped it.
func TestAGoalThatEndsUnheardOf(t *testing.T) { simulate(t, 928153, t.TempDir(), map[string]int{}) }

func TestASeedAlwaysGivesTheSameRun(t *testing.T) {
	for seed := range uint64(50) {
		first, second := map[string]int{}, map[string]int{}
		simulate(t, seed, t.TempDir(), first)
		simulate(t, seed, t.TempDir(), second)
		assert.Equal(t, first, second)
	}
}

type simulation struct {
	t       *testing.T
	seed    uint64
	seen    map[string]int
	random  *rand.Rand
	clock   *clock.Manual
	network *memory.Network
	log     *zap.Logger
	logs    *observer.ObservedLogs
	stormy  bool

	robots  []*robot
	errands []*errand
	records map[action.ID]*record

	journal string
	link    *memory.Transport
	owner   *action.Owner
	tree    *bt.Tree // nil between missions
}

func (s *simulation) failf(format string, args ...any) {
	s.t.Fatalf("with -seed %d -schedules 1, at %v: %s", s.seed, s.clock.Now().Sub(epoch), fmt.Sprintf(format, args...))
}

func (s *simulation) must(err error) {
	if err != nil {
		s.failf("%v", err)
	}
}

var epoch = time.Unix(1_700_000_000, 0)

func simulate(t *testing.T, seed uint64, journal string, seen map[string]int) {
	r := rand.New(rand.NewPCG(seed, 0))
	s := &simulation{t: t, seed: seed, seen: seen, random: r, clock: clock.NewManual(epoch), stormy: true, records: map[action.ID]*record{}}
	core, logs := observer.New(zap.WarnLevel)
	s.log, s.logs, s.network = zap.New(core), logs, memory.NewNetwork(s.clock)
	s.network.SetFaults(memory.Noise{
		Loss: pick(r, 0, 0, 0.02, 0.3), Duplication: pick(r, 0, 0.2), MaxDelay: pick(r, 0, ms, 30*ms, time.Second, 14*time.Second),
	}.Faults(r))
	s.robots = make([]*robot, 1+r.IntN(3))
	for i := range s.robots {
		s.spawn(i)
	}
	if r.IntN(10) == 0 {
		s.journal = journal
	}
	s.startExecutor()

	for range r.IntN(8) {
		s.run(upTo(r, 0, 5*ms, time.Second, 15*time.Second))
		s.disturb()
	}
	if r.IntN(3) == 0 {
		s.calm()
		s.checkNothingHangs()
	}
	s.run(upTo(r, 0, 5*ms, time.Second))
	s.endMission()
	drained := false
	s.owner.Drain(func(unconfirmed []action.Unconfirmed) {
		drained = true
		s.checkAccountedFor(unconfirmed)
	})
	s.run(action.DefaultStopTimeout)
	if !drained {
		// A goal that is found running during the drain has its own time to stop.
		s.run(time.Minute)
	}
	if !drained {
		s.failf("the drain never ended")
	}
	s.calm()
	s.checkAllStill()
	s.must(s.owner.Close())
	seen["goals"] += len(s.records)
}

func (s *simulation) startExecutor() {
	node := s.join("executor", func(link *memory.Transport) transport.Transport { s.link = link; return tap{link, s} })
	s.owner = action.NewOwner(node, action.Options{JournalDir: s.journal})
	s.startMission()
}

func (s *simulation) startMission() {
	registry := builtins.Clone()
	s.must(registry.Register(bt.Action("Trip", "", trip{sim: s}), bt.Condition("Coin", "", coin{s})))
	s.tree = build(s.t, registry, s.clock, randomTree(s.random, 3, len(s.robots)))
	s.tree.Wake()
}

var builtins = bt.NewRegistry()

func (s *simulation) endMission() {
	if s.tree != nil {
		s.must(s.tree.Halt())
		goals.Of(s.tree).Stop(func([]action.Unconfirmed) {})
		s.must(s.tree.Close())
		s.tree = nil
	}
}

// run lets d pass, ticking when the tree is woken.
func (s *simulation) run(d time.Duration) {
	for end, ticks := s.clock.Now().Add(d), 0; ; {
		if s.tree != nil && s.tree.Woken() {
			// A reactive node over two running children restarts them without end.
			if status, _ := s.tree.Tick(); status != bt.Running || ticks > 100 {
				s.endMission()
			}
			ticks++
			continue
		}
		left := end.Sub(s.clock.Now())
		next, pending := s.clock.Next()
		if !pending || next > left {
			s.clock.Advance(left)
			return
		}
		s.clock.Advance(next)
	}
}

func (s *simulation) disturb() {
	i := s.random.IntN(len(s.robots))
	switch victim := s.robots[i]; s.random.IntN(8) {
	case 0:
		s.endMission()
		s.startMission()
	case 1, 2:
		if s.tree == nil {
			s.startMission()
		} else if s.tree.Paused() {
			s.must(s.tree.Resume())
		} else {
			s.must(s.tree.Pause())
		}
	case 3, 4:
		if victim.dead {
			s.spawn(i)
			return
		}
		victim.dead = true
		pick(s.random, victim.link.Kill, func() { _ = victim.link.Close() })()
		if s.random.IntN(2) == 0 {
			s.spawn(i)
		}
	case 5, 6:
		link := pick(s.random, victim.link, s.link)
		link.Disconnect()
		s.clock.AfterFunc(upTo(s.random, time.Second, 30*time.Second), link.Reconnect)
	case 7:
		if s.journal != "" {
			s.killExecutor()
		}
	}
}

func (s *simulation) killExecutor() {
	s.seen["executor killed"]++
	s.link.Kill()
	s.must(s.owner.Close())
	s.endMission()
	s.startExecutor()
}

// calm ends the storm, and lets everything that it delayed or lost come right.
func (s *simulation) calm() {
	s.stormy = false
	s.network.SetFaults(nil)
	for i, r := range s.robots {
		if r.dead {
			s.spawn(i)
		}
	}
	if s.tree != nil {
		s.must(s.tree.Resume())
	}
	s.run(2 * time.Minute)
}
