package main

import (
	"context"
	"fmt"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/web"
	"bt_executor/test/browser"
	"bt_executor/test/rostest"
)

// panning drags the tree for two seconds, and gives the frames and the updates from the server a second.
const panning = `new Promise((resolve) => {
	let frames = 0, updates = 0;
	view.on("frame", () => updates++);
	const start = performance.now(), step = () => {
		const seconds = (performance.now() - start) / 1000;
		if (seconds > 2) return resolve([frames / seconds, updates / seconds]);
		stage.camera.pan(0, frames++ % 40 < 20 ? 3 : -3);
		stage.surface.repaint();
		requestAnimationFrame(step);
	};
	step();
})`

func view(t rostest.T) {
	fmt.Print("\n### The live view\n\nHeadless Chromium with no GPU, on the same cores as the tree, which is all unfolded and keeps changing.\n\n")
	page := browser.Start(t)
	fmt.Println("| Nodes | Open, ms | Frames a second, whole tree | Updates a second | Frames a second, close up | Updates a second |\n|--:|--:|--:|--:|--:|--:|")
	for _, nodes := range []int{200, 2000, 10_000} {
		tree := load(t, save(t, plant(nodes, func(i int) string { return fmt.Sprintf(`<Sleep msec="%d"/>`, 200+i*37%900) })))
		server, err := web.Listen(monitor.Loopback(0), nil)
		must(t, err)
		ctx, stop := context.WithCancel(context.Background())
		end := server.Watch(tree)
		go func() {
			_, _ = tree.Run(ctx, bt.RunOptions{})
			end(monitor.Ending{})
		}()

		start := time.Now()
		page.Open(server.URL())
		page.Await("view.inSight.length > 0")
		opening := time.Since(start)
		page.Click("#unfold")
		whole := browser.Eval[[2]float64](page, panning)
		browser.Eval[bool](page, `view.reveal(view.tree.node(100)), true`)
		near := browser.Eval[[2]float64](page, panning)
		fmt.Printf("| %d | %d | %.0f | %.0f | %.0f | %.0f |\n", len(tree.Nodes()), opening.Milliseconds(), whole[0], whole[1], near[0], near[1])
		stop()
		server.Close()
	}
}
