package web

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"bt_executor/bt/monitor"
)

// maxNodesAsked bounds the nodes that one request may ask about.
const maxNodesAsked = 400

// Floor is a map with robots on it, in metres.
type Floor struct {
	Bounds Box     `json:"bounds"`
	Walls  []Box   `json:"walls"`
	Robots []Robot `json:"robots"`
}

// Box is a rectangle: its least x and y, then its greatest.
type Box [4]float64

// Robot is one robot on a [Floor].
type Robot struct {
	Name    string       `json:"name"`
	X       float64      `json:"x"`
	Y       float64      `json:"y"`
	Yaw     float64      `json:"yaw"`
	Way     [][2]float64 `json:"way"` // what is left of its path
	Blocked bool         `json:"blocked"`
}

type overview struct {
	Runs  []runInfo `json:"runs"`
	Floor *Floor    `json:"floor,omitempty"`
}

type runInfo struct {
	ID     string          `json:"id"`
	Tree   string          `json:"tree"`
	Start  int64           `json:"start"` // milliseconds since 1970
	Replay bool            `json:"replay"`
	Ending *monitor.Ending `json:"ending,omitempty"`
}

func (s *Server) overview(*http.Request) (any, error) {
	s.viewed.Store(new(time.Now()))
	o := overview{Runs: []runInfo{}}
	for _, r := range s.allRuns() {
		o.Runs = append(o.Runs, runInfo{r.id, r.treeID, r.start.UnixMilli(), r.live == nil, r.ending.Load()})
	}
	if s.floor != nil {
		o.Floor = new(s.floor())
	}
	return o, nil
}

// api serves an answer as JSON. The answer holds no lock by the time it is written.
func api(answer func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		result, err := answer(r)
		var body []byte
		if err == nil {
			body, err = json.Marshal(result)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body) // a page that has gone is no error
	})
}

// about is api for a question about one run.
func (s *Server) about(answer func(*run, context.Context, *query) any) http.Handler {
	return api(func(request *http.Request) (any, error) {
		for _, r := range s.allRuns() {
			if r.id == request.PathValue("run") {
				<-r.ready
				q := &query{values: request.URL.Query(), nodes: len(r.history.Outline.Nodes)}
				result := answer(r, request.Context(), q)
				return result, q.err
			}
		}
		return nil, fmt.Errorf("there is no run %q", request.PathValue("run"))
	})
}

// query reads a request's parameters. One that is wrong sets err, and gives a harmless value.
type query struct {
	values url.Values
	nodes  int
	err    error
}

func (q *query) parse(name, text string, least, most int64) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < least || n > most {
		q.err = fmt.Errorf("%s must be from %d to %d", name, least, most)
		return least
	}
	return n
}

func (q *query) number(name string, fallback, least, most int64) int64 {
	if text := q.values.Get(name); text != "" {
		return q.parse(name, text, least, most)
	}
	return fallback
}

// time reads nanoseconds since the run began.
func (q *query) time(name string, fallback time.Duration) time.Duration {
	return time.Duration(q.number(name, int64(fallback), 0, math.MaxInt64/2))
}

// selected returns the UID of the node to say most about, or 0.
func (q *query) selected() int { return int(q.number("selected", 0, 0, int64(q.nodes))) }

func (q *query) uids() []int {
	var uids []int
	for text := range strings.FieldsFuncSeq(q.values.Get("nodes"), func(r rune) bool { return r == ',' }) {
		if len(uids) < maxNodesAsked {
			uids = append(uids, int(q.parse("nodes", text, 1, int64(q.nodes))))
		}
	}
	return uids
}
