package msgs

import "fmt"

// CDR aligns each number to its own size, counted from the end of the header.
// Where a value ends therefore depends on its phase: its position modulo 8.

func alignUp(pos, to int) int { return (pos + to - 1) &^ (to - 1) }

// stride gives the bytes that fixed-size data takes, padding included, by phase.
type stride [8]int

func (s *stride) after(pos int) int { return pos + s[pos&7] }

// extend appends data that ends at next(pos) when it starts at pos.
func (s *stride) extend(next func(pos int) int) {
	for phase := range s {
		s[phase] = next(phase+s[phase]) - phase
	}
}

// hop is a run of fixed-size fields and the variable-size field that ends it.
type hop struct {
	run      stride
	then     *FieldType // nil when the run ends the message
	isString bool       // then is a single unbounded string, the common case
}

// layout is a message type flattened for finding where a message ends.
type layout struct {
	hops    []hop
	align   int // of its widest number
	minSize int // of its default message, without padding
	depth   int
}

// maxInlinedHops keeps flattening linear in the size of the definitions.
const maxInlinedHops = 8

func layOut(fields []Field) (layout, error) {
	l := layout{hops: []hop{{}}, align: 1, depth: 1}
	if len(fields) == 0 {
		l.minSize = 1
		l.hops[0].run.extend(func(pos int) int { return pos + 1 })
	}
	for i := range fields {
		f := &fields[i]
		size := int64(l.minSize) + f.Type.minSize()
		if f.initial != nil {
			size = int64(l.minSize) + int64(len(f.initial.data))
		}
		if size > MaxFixedSize {
			return l, fmt.Errorf("is over the size limit of %d MiB for a default message", MaxFixedSize>>20)
		}
		l.minSize = int(size)
		l.align = max(l.align, f.Type.alignment())
		if f.Type.Message != nil {
			l.depth = max(l.depth, f.Type.Message.depth+1)
		}
		l.add(&f.Type)
	}
	if l.depth > MaxNesting {
		return l, errTooDeep
	}
	return l, nil
}

var errTooDeep = fmt.Errorf("is over the nesting limit of %d types", MaxNesting)

func (l *layout) add(ft *FieldType) {
	switch {
	case ft.fixed():
		l.lastRun().extend(ft.after)
	case ft.Shape == Single && ft.Kind == KindMessage && len(ft.Message.hops) <= maxInlinedHops:
		for _, h := range ft.Message.hops {
			l.lastRun().extend(h.run.after)
			if h.then != nil {
				l.endRun(h.then)
			}
		}
	default:
		l.endRun(ft)
	}
}

func (l *layout) lastRun() *stride { return &l.hops[len(l.hops)-1].run }

func (l *layout) endRun(ft *FieldType) {
	last := &l.hops[len(l.hops)-1]
	last.then, last.isString = ft, *ft == FieldType{Kind: KindString}
	l.hops = append(l.hops, hop{})
}

// fixed reports whether a value's size is independent of the value.
func (ft *FieldType) fixed() bool { return ft.Shape != Sequence && ft.fixedElem() }

// after returns the end of a fixed-size value that starts at pos.
func (ft *FieldType) after(pos int) int { return ft.afterFixed(pos, max(ft.Len, 1)) }

// fixedElem reports whether an element's size is independent of its value.
func (ft *FieldType) fixedElem() bool {
	return ft.Kind.size() > 0 || ft.Kind == KindMessage && len(ft.Message.hops) == 1
}

// afterFixed returns the end of n fixed-size elements that start at pos.
func (ft *FieldType) afterFixed(pos, n int) int {
	if n == 0 {
		return pos
	}
	if size := ft.Kind.size(); size > 0 {
		return alignUp(pos, size) + n*size
	}
	// The widest number in the first element settles the phase of all the rest.
	run := &ft.Message.hops[0].run
	second := run.after(pos)
	return second + (n-1)*run[second&7]
}

// alignment is the widest alignment that a value of the type can need.
func (ft *FieldType) alignment() int {
	align := ft.Kind.size()
	if ft.Kind == KindMessage {
		align = ft.Message.align
	}
	if ft.Shape == Sequence || ft.Kind.Text() {
		return max(align, 4)
	}
	return align
}

func (ft *FieldType) minSize() int64 {
	switch {
	case ft.Shape == Sequence:
		return 4
	case ft.Kind == KindMessage:
		return int64(ft.Message.minSize) * int64(max(ft.Len, 1))
	case ft.Kind.Text():
		return 4 * int64(max(ft.Len, 1))
	}
	return int64(ft.Kind.size()) * int64(max(ft.Len, 1))
}
