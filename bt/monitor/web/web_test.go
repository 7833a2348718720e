package web

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
	"bt_executor/bt/monitor"
)

func serve(t *testing.T) *Server {
	s, err := Listen(monitor.Loopback(0), nil)
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func request(s *Server, method, path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.http.Handler.ServeHTTP(w, httptest.NewRequest(method, s.URL()+path, nil))
	return w
}

func get[T any](t *testing.T, s *Server, path string) (answer T) {
	w := request(s, http.MethodGet, "api/runs"+path)
	require.NoError(t, json.Unmarshal(w.Body.Bytes(), &answer), w.Body.String())
	return answer
}

func TestHostAndOrigin(t *testing.T) {
	for _, c := range []struct {
		bound, host, origin string
		allowed             bool
	}{
		{"127.0.0.1", "127.0.0.1:8642", "", true},
		{"127.0.0.1", "LOCALHOST:9000", "http://localhost:9000", true},
		{"127.0.0.1", "[::1]:8642", "", true},
		{"127.0.0.1", "other.example:8642", "", false},
		{"127.0.0.1", "127.0.0.1.other.example", "", false},
		{"127.0.0.1", "192.0.2.1:8642", "", false},
		{"127.0.0.1", "", "", false},
		{"127.0.0.1", "localhost:8642", "http://other.example", false},
		{"127.0.0.1", "localhost:8642", "http://localhost:3000", false},
		{"127.0.0.1", "localhost:8642", "null", false},
		{"0.0.0.0", "192.0.2.1:8642", "", true},
		{"0.0.0.0", "other.example:8642", "http://other.example:8642", false},
		{"robot.example", "robot.example:8642", "", true},
	} {
		r, w, reached := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder(), false
		r.Host = c.host
		r.Header.Set("Origin", c.origin)
		guard(monitor.Address{Host: c.bound}, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached = true })).ServeHTTP(w, r)
		assert.Equal(t, c.allowed, reached, "%+v", c)
		assert.Contains(t, w.Header().Get("Content-Security-Policy"), "default-src 'none'")
	}
}

func TestViewIsReadOnlyAndRefusesBadQuestions(t *testing.T) {
	s := serve(t)
	s.Watch(bttest.New(t, `<AlwaysSuccess/>`).Tree)(monitor.Ending{})
	run := "api/runs/" + s.runs[0].id
	assert.Equal(t, http.StatusOK, request(s, http.MethodGet, "").Code)
	assert.Equal(t, http.StatusMethodNotAllowed, request(s, http.MethodPost, run+"/frame").Code)
	for _, path := range []string{"x/frame", "/frame?nodes=0", "/frame?at=-1", "/frame?selected=2", "/details?nodes=1,2", "/timeline?columns=0", "/timeline?to=x"} {
		assert.Equal(t, http.StatusBadRequest, request(s, http.MethodGet, run+path).Code, path)
	}
}

func TestLookingCausesNoTickAndWorksAfterTheEnd(t *testing.T) {
	s := serve(t)
	h := bttest.New(t, `<root BTCPP_format="4" main_tree_to_execute="Main">
		<BehaviorTree ID="Main"><Sequence><Script code="outer := 1"/><SubTree ID="Inner" own="2"/></Sequence></BehaviorTree>
		<BehaviorTree ID="Inner"><Sleep msec="5000"/></BehaviorTree></root>`)
	ctx, stop := context.WithCancel(t.Context())
	end, ended := s.Watch(h.Tree), make(chan bool)
	go func() {
		defer close(ended)
		_, _ = h.Tree.Run(ctx, bt.RunOptions{Period: time.Hour})
		end(monitor.Ending{Status: "STOPPED"})
	}()
	run := "/" + get[overview](t, s, "").Runs[0].ID
	var d *details
	for seen := 0; seen < 20; {
		if d = get[*details](t, s, run+"/details?nodes=4&selected=4"); d != nil {
			seen++
		}
	}
	assert.Equal(t, []field{{Name: "time left", Text: "5s", Seconds: new(5.0)}}, d.Nodes[4])
	boards := []field{
		{Name: "Inner", Parts: []field{{Name: "own", Text: "2", Number: true}}},
		{Name: "Main", Parts: []field{{Name: "outer", Text: "1", Number: true}}},
	}
	assert.Equal(t, boards, d.Boards)

	stop()
	<-ended
	assert.EqualValues(t, 1, h.Tree.Ticks())
	assert.Equal(t, boards, get[details](t, s, run+"/details?selected=3").Boards)
	require.Eventually(t, func() bool { return get[frame](t, s, run+"/frame").Ending != nil }, time.Minute, time.Millisecond)
	assert.Equal(t, "HSHH", get[frame](t, s, run+"/frame").States)
}

func TestRunsThatLastAreKeptAndOldOnesGo(t *testing.T) {
	s := serve(t)
	end := s.Watch(bttest.New(t, `<AlwaysSuccess/>`).Tree)
	defer end(monitor.Ending{})
	for range 3 * KeptRuns {
		s.Watch(bttest.New(t, `<AlwaysSuccess/>`).Tree)(monitor.Ending{})
		last := s.runs[len(s.runs)-1]
		require.Eventually(t, func() bool { return last.ending.Load() != nil }, time.Minute, time.Millisecond)
	}
	runs := get[overview](t, s, "").Runs
	assert.Len(t, runs, 2+KeptRuns)
	assert.Nil(t, runs[0].Ending)
}

func TestLargeValuesAreCut(t *testing.T) {
	rows := make([][]string, 10_000)
	for i := range rows {
		rows[i] = []string{strings.Repeat("é", 3000)}
	}
	f := describe("rows", rows, true)
	assert.Equal(t, "list of 10000", f.Text)
	assert.Equal(t, field{Name: "…", Text: "9992 more"}, f.Parts[maxItems])
	assert.Equal(t, strings.Repeat("é", maxText)+"…", f.Parts[0].Parts[0].Text)
}
