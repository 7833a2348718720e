// Package web shows trees in a browser, as they run or from a log.
//
// The page is read-only and loads nothing from elsewhere. It polls, so a viewer
// that is slow or stuck leaves nothing queued.
package web

import (
	"embed"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/history"
)

//go:embed assets
var assets embed.FS

const (
	// DefaultPort is where the view is served unless another port is named.
	DefaultPort = 8642
	// KeptRuns is how many runs that have ended stay on view.
	KeptRuns = 10

	// lastLook is long enough for a page in a background tab to poll once more.
	lastLook = 1500 * time.Millisecond
)

// Server serves the view.
type Server struct {
	address monitor.Address
	http    *http.Server
	floor   func() Floor
	viewed  atomic.Pointer[time.Time] // when a page last polled

	mu   sync.Mutex
	runs []*run // oldest first
}

// Listen starts a server. floor, if not nil, gives the map to show beside the trees.
func Listen(address monitor.Address, floor func() Floor) (*Server, error) {
	listener, address, err := address.Listen()
	if err != nil {
		return nil, err
	}
	s := &Server{address: address, floor: floor}
	files, _ := fs.Sub(assets, "assets") // fails only for an invalid name
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("GET /api/runs", api(s.overview))
	mux.Handle("GET /api/runs/{run}/outline", s.about((*run).outline))
	mux.Handle("GET /api/runs/{run}/frame", s.about((*run).frame))
	mux.Handle("GET /api/runs/{run}/timeline", s.about((*run).timeline))
	mux.Handle("GET /api/runs/{run}/details", s.about((*run).details))
	s.http = &http.Server{
		Handler: guard(address, mux), ErrorLog: log.New(io.Discard, "", 0),
		ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
	}
	go func() { _ = s.http.Serve(listener) }() // until Close
	return s, nil
}

// URL returns the address of the page, for a browser on this machine.
func (s *Server) URL() string {
	address := s.address
	if net.ParseIP(address.Host).IsUnspecified() {
		address = monitor.Loopback(address.Port)
	}
	return "http://" + address.String() + "/"
}

// Watch shows a tree as it runs. Call it, and end once the tree has been halted,
// on the goroutine that runs the tree.
func (s *Server) Watch(tree *bt.Tree) (end func(monitor.Ending)) {
	r := newLiveRun(tree)
	s.add(r)
	return r.live.end
}

// Replay shows a run that is over. The history must not be changed afterwards.
func (s *Server) Replay(h *history.History) { s.add(newReplay(h)) }

func (s *Server) add(r *run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ended := 0
	for i, old := range slices.Backward(s.runs) {
		if old.ending.Load() == nil {
			continue
		}
		if ended++; ended > KeptRuns {
			s.runs = slices.Delete(s.runs, i, i+1)
		}
	}
	s.runs = append(s.runs, r)
}

func (s *Server) allRuns() []*run {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.runs)
}

// Linger gives the pages that are open, if any, a moment to fetch the last state,
// which they go on showing once the server has closed.
func (s *Server) Linger() {
	if viewed := s.viewed.Load(); viewed == nil || time.Since(*viewed) > lastLook {
		return
	}
	var wait time.Duration
	for _, r := range s.allRuns() {
		ago := time.Duration(0)
		if ending := r.ending.Load(); ending != nil {
			ago = time.Since(r.start) - ending.At
		}
		wait = max(wait, lastLook-ago)
	}
	time.Sleep(wait)
}

// Close stops serving at once.
func (s *Server) Close() { _ = s.http.Close() }
