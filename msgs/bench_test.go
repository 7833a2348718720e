package msgs

import (
	"fmt"
	"slices"
	"testing"
)

func BenchmarkPath(b *testing.B) {
	for _, n := range []int{1, 10_000} {
		path := longPath(n)
		typ, cdr := path.Type(), path.Encode()
		same, poses := must(typ.Decode(slices.Clone(cdr))), goPath{Poses: goPoses(n)}
		last, frame := must(typ.Path("poses[-1].pose.position.x")), must(typ.Path("header.frame_id"))
		shifted := must(must(must(define("int32 a; nav_msgs/Path path")).Default().Set("path", path)).Get("path")).(*Message)
		for _, job := range []struct {
			name string
			run  func()
		}{
			{"Decode", func() { must(typ.Decode(cdr)) }},
			{"To", func() { _ = path.To(&poses) }},
			{"From", func() { must(typ.From(&poses)) }},
			{"Get", func() { must(last.Get(path)) }},
			{"With", func() { must(path.With(Edit{frame, "another_frame"})) }},
			{"Equal", func() { path.Equal(same) }},
			{"EqualInAnotherPhase", func() { path.Equal(shifted) }},
			{"String", func() { _ = path.String() }},
		} {
			b.Run(fmt.Sprint(job.name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					job.run()
				}
			})
		}
	}
}

func BenchmarkFirstLookup(b *testing.B) {
	for b.Loop() {
		must(Builtin(Lyrical).Action("nav2_msgs/NavigateToPose"))
	}
}
