package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"bt_executor/bt"
	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/btlog"
	"bt_executor/bt/monitor/groot2"
	"bt_executor/bt/monitor/web"
	"bt_executor/rosbridge/watch"
)

// watching is the flags that turn the view, Groot2 and recording on, and what they start.
type watching struct {
	watch.Options
	file     string
	keepView bool

	session *session
	watch   *watch.Watch
}

func (w *watching) addFlags(cmd *cobra.Command) {
	addressFlag(cmd, &w.View, "view", web.DefaultPort, "show the trees in a browser")
	addressFlag(cmd, &w.Groot2, "groot2", groot2.DefaultPort, "let Groot2 connect")
}

// addRunFlags is addFlags for a command that runs one tree.
func (w *watching) addRunFlags(cmd *cobra.Command, a *app) {
	w.addFlags(cmd)
	cmd.Flags().Func("record", "write every change of status to a new `FILE.btlog`", func(file string) error {
		if w.file = file; filepath.Ext(file) != btlog.Extension {
			return errors.New("the name must end in " + btlog.Extension)
		}
		return nil
	})
	_, w.keepView = terminal(a.stdout)
	cmd.Flags().BoolVar(&w.keepView, "keep-view", w.keepView, "with --view, serve it until Ctrl-C once the tree has ended, as is done on a terminal")
}

func addressFlag(cmd *cobra.Command, address **monitor.Address, name string, port int, usage string) {
	cmd.Flags().Func(name, usage+", at `[HOST:]PORT`; with no host, only from this machine", func(text string) error {
		parsed, err := monitor.ParseAddress(text)
		*address = &parsed
		return err
	})
	cmd.Flags().Lookup(name).NoOptDefVal = strconv.Itoa(port)
}

// start has the session's missions watched.
func (w *watching) start(s *session) {
	w.Robots = s.robots
	w.session, w.watch = s, watch.Start(s.runner, w.Options)
}

// record creates the log that --record names, if any.
func (w *watching) record(tree *bt.Tree) error {
	if w.file == "" {
		return nil
	}
	if err := w.watch.RecordTo(w.file, tree); err != nil {
		return fmt.Errorf("--record: %w", err)
	}
	return nil
}

// close passes on the result of the session's close. It comes after that, so that
// it never delays a stop.
func (w *watching) close(a *app, result error) error {
	if w.watch == nil {
		return result
	}
	_, told := errors.AsType[exitCode](result)
	if ran := result == nil || told; ran && w.keepView && w.View != nil && w.watch.URL() != "" && w.session.ctx.Err() == nil {
		fmt.Fprintf(a.stderr, "The view stays at %s until Ctrl-C.\n", w.watch.URL())
		<-w.session.ctx.Done()
	}
	w.watch.Close()
	return result
}
