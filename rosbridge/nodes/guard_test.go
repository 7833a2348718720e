package nodes_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/rosbridge/nodetest"
	"bt_executor/rosbridge/transport"
)

const positive = `type="` + number + `" topic_name="level" test="message.data > 0" `

// guarded runs a tree that would rest for an hour, once its topic holds 1.
type guarded struct {
	*rig
	tree    *bt.Tree
	publish func(yaml string)
	ended   chan struct{}
}

func guard(t *testing.T, guards string, play func(*guarded)) {
	synctest.Test(t, func(t *testing.T) {
		r := newRigOn(t, nodetest.NewInBubble(t))
		tree, problems := r.build(`<Sequence><Script code="least := 0; age := 100000; topic := 'level'"/>
			<ReactiveSequence>` + guards + `<Sleep msec="100000000"/></ReactiveSequence></Sequence>`)
		require.NoError(t, problems.Err())
		defer tree.Close()
		g := &guarded{r, tree, r.publisher("level", number, transport.QoS{Depth: 10}), make(chan struct{})}
		g.publish("{data: 1}")
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			defer close(g.ended)
			_, _ = g.tree.Run(ctx, bt.RunOptions{RestPeriod: time.Hour})
		}()
		defer func() { cancel(); <-g.ended }()
		g.Advance(0)
		play(g)
	})
}

func (g *guarded) running() bool {
	select {
	case <-g.ended:
		return false
	default:
		return true
	}
}

func (g *guarded) ticks() (n int) {
	require.True(g.t, g.tree.Visit(g.t.Context(), func() { n = int(g.tree.Ticks()) }))
	return n
}

func TestOnlyGuardsThatWakeTheTreeLetItRest(t *testing.T) {
	const (
		level = `<RosTopicCondition type="` + number + `" topic_name="level" `
		plain = `<RosTopicCondition ` + positive + `/>`
	)
	for guards, rests := range map[string]bool{
		plain:                           true,
		plain + plain:                   true,
		level + `max_age_msec="9000"/>`: true,
		`<Inverter>` + level + `test="message.data == 0"/></Inverter>`: true,
		plain + `<ScriptCondition code="least == 0"/>`:                 false,
		level + `test="message.data > least"/>`:                        false,
		level + `test="least += 1; true"/>`:                            false,
		level + `max_age_msec="{age}"/>`:                               false,
		level + `message.data="{got}"/>`:                               false,
		level + `error="{why}"/>`:                                      false,
		level + `_failureIf="least > 0"/>`:                             false,
		`<Inverter _skipIf="least == 0">` + plain + `</Inverter>`:      false,
		`<ForceSuccess><RosTopicCondition type="` + number + `" topic_name="{topic}" wait_msec="0"/></ForceSuccess>`: false,
		`<Inverter><RosTopicCondition type="` + number + `" topic_name="silent" wait_msec="0"/></Inverter>`:          false,
	} {
		guard(t, guards, func(g *guarded) {
			g.Advance(time.Second)
			require.True(t, g.running(), guards)
			assert.Equal(t, rests, g.ticks() < 10, "%d ticks of %s", g.ticks(), guards)
		})
	}
}

func TestARestingGuardReactsNoLaterThanAPolledOne(t *testing.T) {
	for _, gap := range []time.Duration{0, 1, 3, 9, 10, 11, 25, 500} {
		for before := range 25 {
			gap := gap * time.Millisecond
			guard(t, `<RosTopicCondition `+positive+`/>`, func(g *guarded) {
				g.Advance(time.Second)
				for range before {
					g.publish("{data: 1}")
					g.Advance(gap)
				}
				g.publish("{data: 0}")
				if before > 0 && gap < bt.DefaultPeriod {
					g.Advance(bt.DefaultPeriod)
				}
				assert.False(t, g.running(), "after %d messages %v apart", before, gap)
			})
		}
	}
}

func TestAFastTopicDoesNotTickForEachMessage(t *testing.T) {
	guard(t, `<RosTopicCondition `+positive+`/>`, func(g *guarded) {
		for range 1000 {
			g.Advance(time.Millisecond)
			g.publish("{data: 1}")
		}
		assert.InDelta(t, 100, g.ticks(), 5)
		g.Advance(time.Second)
		assert.InDelta(t, 100, g.ticks(), 7, "it rests again")
	})
}

func TestARestingGuardFailsWhenItsMessageGrowsOld(t *testing.T) {
	guard(t, `<RosTopicCondition `+positive+`max_age_msec="505"/>`, func(g *guarded) {
		for range 3 {
			g.Advance(504 * time.Millisecond)
			require.True(t, g.running())
			g.publish("{data: 1}")
		}
		g.Advance(504 * time.Millisecond)
		require.True(t, g.running())
		g.Advance(time.Millisecond)
		assert.False(t, g.running())
	})
}

func TestALargeMessageThatIsKeptIsNeverOverwritten(t *testing.T) {
	const text = `type="std_msgs/msg/String" topic_name="text" `
	say := func(i int) string { return strings.Repeat(fmt.Sprint(i), 40_000) }
	for _, keeper := range []string{
		`<RosTopicCondition ` + text + `message="{kept}"/>`,
		`<RosTopicCondition ` + text + `test="kept := message; true"/>`,
		`<RosWaitForMessage ` + text + `message="{kept}"/>`,
	} {
		r := newRig(t)
		keeps, looks := r.load(keeper), r.load(`<RosTopicCondition `+text+`test="message.data != ''"/>`)
		publish := r.publisher("text", "std_msgs/msg/String", transport.QoS{Depth: 10})
		require.Equal(t, bt.Running, keeps.Tick())
		for i := range 10 {
			publish("{data: '" + say(i) + "'}")
			require.Equal(t, bt.Success, looks.Tick())
			if i == 0 {
				require.Equal(t, bt.Success, keeps.Tick())
			}
		}
		assert.Equal(t, say(0), field(t, keeps.Get("kept"), "data"), keeper)
	}
}
