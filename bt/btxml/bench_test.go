package btxml_test

import (
	"fmt"
	"strings"
	"testing"

	"bt_executor/bt/btxml"
)

func BenchmarkParse(b *testing.B) {
	for _, leaf := range []struct{ name, xml string }{
		{"bare", "<Succeed/>\n"},
		{"ports", "  <Add name=\"step\" a=\"{x}\" b=\"1\" out=\"{y}\"/>\n"},
	} {
		for _, n := range []int{1000, 100_000} {
			data := []byte(v4("<Sequence>" + strings.Repeat(leaf.xml, n) + "</Sequence>"))
			b.Run(fmt.Sprint(leaf.name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, problems := btxml.Parse("main.xml", data, btxml.Options{}); problems != nil {
						b.Fatal(problems)
					}
				}
			})
		}
	}
}

func v4(body string) string {
	return `<root BTCPP_format="4"><BehaviorTree ID="Main">` + body + `</BehaviorTree></root>`
}
