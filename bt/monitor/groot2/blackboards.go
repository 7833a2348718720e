package groot2

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/value"
)

// topName stands for the topmost board, to which "@key" refers.
const topName = "ROOT"

// blackboards returns the boards of the instances that a list names, as
// MessagePack. As in BehaviorTree.CPP, an empty map is nil.
func (s *session) blackboards(ctx context.Context, list string) ([]byte, error) {
	names, boards := s.findBoards(list)
	contents, err := s.boards.Read(ctx, boards, func() {})
	if err != nil {
		return nil, err
	}
	var dump map[string]map[string]any
	if len(names) > 0 {
		dump = map[string]map[string]any{}
	}
	for i, entries := range contents {
		var board map[string]any
		if len(entries) > 0 {
			board = map[string]any{}
		}
		for key, v := range entries {
			board[key] = packable(v.Any())
		}
		dump[names[i]] = board
	}
	var out bytes.Buffer
	encoder := msgpack.NewEncoder(&out)
	encoder.UseCompactInts(true)
	err = encoder.Encode(dump)
	return out.Bytes(), err
}

func (s *session) findBoards(list string) (names []string, boards []*blackboard.Board) {
	wanted := map[string]bool{}
	for name := range strings.SplitSeq(list, ";") {
		wanted[name] = true
	}
	for _, instance := range s.instances() {
		if name := cmp.Or(instance.Path, instance.ID); wanted[name] {
			names, boards = append(names, name), append(boards, instance.Nodes[0].Blackboard())
		}
	}
	top := s.tree.Blackboard()
	for top.Parent() != nil {
		top = top.Parent()
	}
	if !slices.Contains(names, topName) && slices.ContainsFunc(boards, func(b *blackboard.Board) bool { return b != top }) {
		names, boards = append(names, topName), append(boards, top)
	}
	return names, boards
}

// packable returns x in the types that JSON has, as BehaviorTree.CPP sends no others.
func packable(x any) any {
	switch x := x.(type) {
	case nil, bool, int64, uint64, float64:
		return x
	case string:
		return strings.ToValidUTF8(x, "\uFFFD")
	case value.Record:
		fields := map[string]any{}
		for _, name := range x.FieldNames() {
			field, _ := x.Field(name)
			fields[name] = packable(field)
		}
		return fields
	case value.List:
		const maxItems = 1000 // an image or a map would swamp the client
		items := make([]any, min(x.Len(), maxItems))
		for i := range items {
			items[i] = packable(x.Index(i))
		}
		return items
	}
	var plain any
	if text, err := value.Of(x).MarshalJSON(); err != nil || json.Unmarshal(text, &plain) != nil {
		return nil
	}
	return plain
}
