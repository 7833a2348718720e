package watch

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/test/browser"
	"bt_executor/test/rostest"
)

// open starts a command with a view, in a page that notes each text that its canvases paint.
func open(t *testing.T, page *browser.Page, args ...string) program {
	p := start(t, append(args, "--view=0")...)
	page.Open(p.url())
	browser.Eval[bool](page, `{
		const { prototype } = CanvasRenderingContext2D, { fillText, reset } = prototype, texts = {};
		prototype.reset = function () { texts[this.canvas.id] = []; reset.call(this); };
		prototype.fillText = function (text, ...rest) { texts[this.canvas.id]?.push(text); fillText.call(this, text, ...rest); };
		window.painted = (id) => (texts[id] ?? []).join("|");
		true
	}`)
	page.Await("view.tree")
	t.Cleanup(func() { assert.Empty(t, page.Faults()) })
	return p
}

func TestLiveViewOfThePatrol(t *testing.T) {
	page := browser.Start(t)
	// Time stands almost still, so that the patrol lasts however slow the machine is.
	p := open(t, page, "run", rostest.Repo(t, "config", "trees", "patrol.xml"), "--sim", "--sim-speed", "0.02", "--sim-block", "r3", "--set", "shift=night")
	page.Await(`view.frame.states.startsWith("RRRRRF.") && text("#status") === "RUNNING"`)
	for _, want := range []string{`✓ 0 of 2\|✕ 1 of 2\|2 running`, `\d\d\.\d s left`, `/r1/navigate_to_pose`, `distance remaining \d`, `aborted: the robot`} {
		page.Await(fmt.Sprintf(`new RegExp(%q).test(painted("tree"))`, want))
	}
	page.Await(`painted("map").includes("r1|r2|r3") && view.floor.robots.some((robot) => robot.way)`)
	page.Await(`painted("timeline").includes("r3 to the far corner") && !painted("timeline").includes("r3 home")`)
	page.Await(`text("#boards").includes("shiftnight")`)
	page.ClickNode("r3 to the far corner")
	page.Await(`text("#node .reason") === "/r3/navigate_to_pose aborted the goal: the robot is blocked"`)
	page.ClickNode("r1 to the east door")
	page.Await(`/patrol.xml:\d+.*executing.*distance_remaining/.test(text("#node"))`)

	p.interrupt()
	assert.Equal(t, 130, p.wait())
}

func TestViewIsKeptAfterAShortRunAndTextStaysText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)><b>&amp;`
	page, escaped := browser.Start(t), html.EscapeString(markup)
	tree := treeFile(t, `<Sequence><SetBlackboard output_key="note" value="`+escaped+`"/><AlwaysFailure name="`+escaped+`"/></Sequence>`)
	p := open(t, page, "run", tree, "--sim", "--keep-view")
	p.await("until Ctrl-C")
	page.Await(`text("#status") === "FAILURE"`)
	page.Click("#outcome")
	page.Await(fmt.Sprintf(`text("#node h3") === %q && text("#boards").includes(%[1]q) && text("#outcome").includes(%[1]q)`, markup))
	assert.Zero(t, browser.Eval[int](page, `document.querySelectorAll("b, img[src=x]").length`))
	assert.Empty(t, browser.Eval[[]string](page, `performance.getEntries().map((e) => e.name).filter((url) => url.includes("//") && !url.startsWith(origin))`))
	p.interrupt()
	assert.Equal(t, 1, p.wait(), "the mission's own exit code")
	page.Await(`text("#link").startsWith("Disconnected") && text("#status") === "FAILURE" && painted("tree").includes("Sequence")`)
}

func TestReplayIsScrubbedSteppedAndPlayed(t *testing.T) {
	page, log := browser.Start(t), filepath.Join(t.TempDir(), "run.btlog")
	require.Equal(t, 1, start(t, "run", "testdata/recorded.xml", "--sim", "--record", log).wait())
	p := open(t, page, "replay", log)
	page.Await(`view.frame.states === "FSFSFFHFF." && text("#outcome").startsWith("fatal")`)

	page.Do(chromedp.SendKeys(chromedp.CSS("#scrubber"), kb.Home))
	page.Await(`view.frame.states === ".........." && text("#status") === "RUNNING"`)
	for _, states := range []string{"R.........", "RR........", "RRF.......", "RRFR......"} {
		page.Click("#next")
		page.Await(fmt.Sprintf("view.frame.states === %q", states))
	}
	page.Click("#previous")
	page.Await(`view.frame.states === "RRF......."`)
	page.Click("#play")
	page.Await(`text("#status") === "FAILURE" && painted("tree").includes("✓ 0 of 2|✕ 1 of 1|0 running")`)
	p.interrupt()
	assert.Equal(t, 0, p.wait())
}

func TestLargeTreeIsFoldedSearchedAndZoomed(t *testing.T) {
	var body strings.Builder
	for i := range 100 {
		fmt.Fprintf(&body, `<Parallel name="group %d">%s<Sleep name="needle %[1]d." msec="3600000"/></Parallel>`, i, strings.Repeat(forever, 98))
	}
	page := browser.Start(t)
	open(t, page, "run", treeFile(t, "<Parallel>"+body.String()+"</Parallel>"), "--sim", "--ros-args", "-p", "tick_frequency:=1", "--")
	page.Await(`view.frame.states === "R".repeat(10001) && view.tree.shown.length === 101`)

	page.Do(chromedp.SendKeys(chromedp.CSS("#search"), "needle 0."))
	page.Await(`view.selected?.title === "needle 0." && painted("tree").includes("needle 0.") && view.tree.shown.length === 200`)
	page.Do(chromedp.SendKeys(chromedp.CSS("#tree"), kb.ArrowLeft))
	page.Await(`view.selected.title === "group 0" && painted("tree").includes("99 running")`)
	page.Do(chromedp.KeyEvent(kb.Enter))
	page.Await(`view.tree.shown.length === 101 && painted("tree").includes("+99")`)

	page.Click("#unfold")
	page.Await(`view.tree.shown.length === 10001 && stage.camera.zoom < 0.01`)
	assert.Zero(t, browser.Eval[int](page, `[...Map.groupBy(view.tree.shown, (n) => n.depth).values()]
		.flatMap((level) => level.filter((n, i) => i > 0 && n.y < level[i - 1].y + level[i - 1].h)).length`), "cards that overlap")
	zoom := browser.Eval[float64](page, "stage.camera.zoom")
	page.Click("#zoom-in")
	page.Await(fmt.Sprint("stage.camera.zoom > 1.3 * ", zoom))
}

func TestPictureForTheDocs(t *testing.T) {
	if !*update {
		t.Skip("skipped: only -update takes the picture")
	}
	page := browser.Start(t)
	open(t, page, "run", rostest.Repo(t, "config", "trees", "patrol.xml"), "--sim", "--set", "shift=night", "--set", "battery=0.82")
	page.ClickNode("r3 to the far corner")
	page.Await(`painted("tree").includes("✓ 1 of 2")`)
	require.NoError(t, os.WriteFile(rostest.Repo(t, "docs", "view.png"), page.Screenshot(), 0o644))
}
