package bt_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/btxml"
)

func TestOnlyATreeThatMerelyWaitsIsTickedAtTheRestPeriod(t *testing.T) {
	const sleep = `<Sleep msec="995"/>`
	for body, rests := range map[string]bool{
		`<Sequence><Script code="n:=1"/><Repeat num_cycles="{n}">` + sleep + `</Repeat></Sequence>`:                               false,
		`<Timeout msec="5000"><Parallel>` + sleep + `<AlwaysSuccess/></Parallel></Timeout>`:                                       true,
		`<Repeat num_cycles="1"><Fallback><AlwaysFailure/>` + sleep + `</Fallback></Repeat>`:                                      true,
		`<ReactiveSequence><AlwaysSuccess/>` + sleep + `</ReactiveSequence>`:                                                      false,
		`<Sequence _while="true">` + sleep + `</Sequence>`:                                                                        false,
		`<Parallel success_count="1"><AlwaysSuccess _skipIf="true"/>` + sleep + `</Parallel>`:                                     false,
		`<Parallel success_count="1"><Sequence><Polled/></Sequence>` + sleep + `</Parallel>`:                                      false,
		`<Parallel success_count="1"><KeepRunningUntilFailure><AlwaysSuccess/></KeepRunningUntilFailure>` + sleep + `</Parallel>`: false,
		`<Delay delay_msec="995"><AlwaysSuccess/></Delay>`:                                                                        true,
	} {
		synctest.Test(t, func(t *testing.T) {
			registry := bt.NewRegistry()
			require.NoError(t, registry.Register(bt.StatefulAction("Polled", "", polled{})))
			doc, _ := btxml.Parse("rest.xml", []byte(`<root BTCPP_format="4"><BehaviorTree ID="Main">`+body+`</BehaviorTree></root>`), btxml.Options{})
			tree, problems := bt.Build(doc, "", bt.Options{Registry: registry})
			require.NoError(t, problems.Err())
			start := time.Now()
			status, err := tree.Run(context.Background(), bt.RunOptions{RestPeriod: 100 * time.Millisecond})
			require.NoError(t, err)
			assert.Equal(t, bt.Success, status)
			assert.Equal(t, 995*time.Millisecond, time.Since(start), "a deadline is met either way")
			assert.Equal(t, rests, tree.Ticks() < 20, "%d ticks of %s", tree.Ticks(), body)
		})
	}
}

type polled struct{}

func (*polled) OnStart(*bt.Node) (bt.Status, error)   { return bt.Running, nil }
func (*polled) OnRunning(*bt.Node) (bt.Status, error) { return bt.Running, nil }
func (*polled) OnHalted(*bt.Node)                     {}
