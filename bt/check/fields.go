package check

import (
	"fmt"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/model"
	"bt_executor/bt/value"
)

// checkFields finds paths such as result.error_code that no writer of the key can satisfy.
func (c *checker) checkFields(tree *bt.Tree) {
	writers := map[*blackboard.Entry][]bt.KeyUse{}
	for _, use := range tree.KeyUses() {
		if use.Write {
			writers[use.Ref.Entry()] = append(writers[use.Ref.Entry()], use)
		}
	}
	faults := map[*blackboard.Entry]error{} // by the entry of the whole path
	for _, use := range tree.KeyUses() {
		path := use.Ref.Entry()
		if path == use.Ref.Source() || writers[path] != nil {
			continue
		}
		err, known := faults[path]
		if !known {
			for _, writer := range writers[use.Ref.Source()] {
				if err = follow(exampleOf(writer), use.Key); err == nil {
					break
				}
			}
			faults[path] = err
		}
		if err != nil {
			c.add(model.Problem{Pos: use.Attr.Pos, Code: "unknown-field", Message: fmt.Sprintf("cannot read %s: %v", use.Key, err)})
		}
	}
}

// exampleOf returns a value like those that a use writes, or the empty value.
func exampleOf(use bt.KeyUse) (example value.Value) {
	if use.Example != nil {
		return value.Of(use.Example)
	}
	if use.Port != nil && use.Port.Type != nil && use.Port.Type.Parse != nil {
		example, _ = use.Port.Type.Parse("{}") // a message with no field set; other types refuse it
	}
	return example
}

// follow reads a path's fields from v for as long as it meets records.
func follow(v value.Value, path string) (err error) {
	_, steps := value.SplitPath(path)
	for _, step := range steps {
		if _, ok := v.Any().(value.Record); !ok {
			return nil
		}
		if v, err = v.Field(step); err != nil {
			return err
		}
	}
	return nil
}
