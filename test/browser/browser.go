// Package browser drives the web view in headless Chromium, for tests and benchmarks.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"bt_executor/test/rostest"
)

// The size of the window.
const Width, Height = 1600, 960

// Page is the view, open in a browser that ends with the test.
type Page struct {
	t   rostest.T
	ctx context.Context

	mu     sync.Mutex
	faults []string
}

// Start starts a browser that can look no name up, or skips the test if there is none.
func Start(t rostest.T) *Page {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skipf("skipped: chromium is not on PATH")
	}
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WSURLReadTimeout(rostest.Patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	p := &Page{t: t, ctx: ctx}
	console := chromedp.Console(ctx)
	go func() {
		for message, err := range console {
			if err == nil && message.Source != "network" {
				p.mu.Lock()
				p.faults = append(p.faults, fmt.Sprintf("%s:%d: %s", message.URL, message.Line+1, message.Text))
				p.mu.Unlock()
			}
		}
	}()
	p.Do(chromedp.EmulateViewport(Width, Height))
	p.SetTheme("dark")
	return p
}

// Faults returns what the page has thrown or logged, and what its policy has blocked.
func (p *Page) Faults() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.faults)
}

func run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, rostest.Patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatalf("browser: %v; the page logged %q", err, p.Faults())
	}
	return result
}

// Do performs actions.
func (p *Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, chromedp.Steps(actions...))
}

// SetTheme makes the system prefer "dark" or "light".
func (p *Page) SetTheme(theme string) {
	p.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		p.t.Fatalf("browser: %v", err)
	}
}

// Open loads the view. Scripts can then use its view and stage, text(selector) and find(title).
func (p *Page) Open(url string) {
	p.t.Helper()
	p.Do(chromedp.Navigate(url))
	Eval[bool](p, `import("./main.js").then((main) => !!Object.assign(window, main, {
		text: (selector) => document.querySelector(selector).textContent,
		find: (title) => main.view.tree.nodes.find((node) => node.title === title),
	}))`)
}

// Eval returns the value of an expression, or of the promise that it gives.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return run(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Await waits until an expression is true.
func (p *Page) Await(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(rostest.Patience); !Eval[bool](p, "!!("+expression+")"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) || len(p.Faults()) > 0 {
			p.t.Fatalf("never true: %s\nThe page logged %q and reads:\n%s", expression, p.Faults(), Eval[string](p, "document.body.innerText"))
		}
	}
}

// Click clicks an element.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.Do(chromedp.Click(chromedp.CSS(selector)))
}

// ClickNode clicks the card of the first node with that title.
func (p *Page) ClickNode(title string, options ...chromedp.MouseOption) {
	p.t.Helper()
	at := Eval[[2]float64](p, fmt.Sprintf(`(() => {
		const { x, y, w } = find(%q), { offset, scale } = stage.camera, { left, top } = stage.surface.canvas.getBoundingClientRect();
		return [left + offset.x + (x + w / 2) * scale.x, top + offset.y + (y + 15) * scale.y];
	})()`, title))
	p.Do(chromedp.MouseClickXY(at[0], at[1], options...))
}

// Screenshot returns a PNG of the window.
func (p *Page) Screenshot() []byte {
	p.t.Helper()
	return run(p, chromedp.CaptureScreenshot())
}
