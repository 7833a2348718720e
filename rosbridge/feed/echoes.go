package feed

import "hash/maphash"

// echoes recognises a message that arrives again by another of a feed's
// subscriptions. Equal messages that arrive by the same one are distinct.
type echoes struct {
	seed   maphash.Seed
	recent [2 * depth]struct {
		sum  uint64
		ways uint8 // a bit for each subscription that has brought it
	}
	oldest int
}

func newEchoes(latest *Sample) *echoes {
	e := &echoes{seed: maphash.MakeSeed()}
	if latest != nil {
		e.heard(latest)
	}
	return e
}

func (e *echoes) heard(s *Sample) bool {
	sum, way := maphash.Bytes(e.seed, s.cdr), uint8(1)<<s.via
	for i := range e.recent {
		if r := &e.recent[(e.oldest+i)%len(e.recent)]; r.sum == sum && r.ways != 0 && r.ways&way == 0 {
			r.ways |= way
			return true
		}
	}
	e.recent[e.oldest].sum, e.recent[e.oldest].ways = sum, way
	e.oldest = (e.oldest + 1) % len(e.recent)
	return false
}
