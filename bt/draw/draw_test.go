package draw

import (
	"fmt"
	"html"
	"io"
	"strings"
	"testing"

	"github.com/beevik/etree"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"bt_executor/bt/btxml"
	"bt_executor/bt/model"
)

func document(t require.TestingT, trees ...string) *model.Document {
	text := `<root BTCPP_format="4">`
	for i, body := range trees {
		text += fmt.Sprintf(`<BehaviorTree ID="T%d">%s</BehaviorTree>`, i, body)
	}
	doc, problems := btxml.Parse("main.xml", []byte(text+"</root>"), btxml.Options{Strict: true})
	require.NoError(t, problems.Err())
	return doc
}

func diagram(t require.TestingT, opts Options, trees ...string) *Diagram {
	d, err := New(document(t, trees...), opts)
	require.NoError(t, err)
	return d
}

func written(t *testing.T, write func(io.Writer) error) string {
	var out strings.Builder
	require.NoError(t, write(&out))
	return out.String()
}

func summary(d *Diagram) (boxes []string) {
	for _, b := range d.boxes {
		boxes = append(boxes, b.style.class+":"+b.title)
	}
	return boxes
}

func TestKinds(t *testing.T) {
	kind := func(id string) string { return map[string]string{"Known": "Condition"}[id] }
	d := diagram(t, Options{Kind: kind}, `<Pick><Known/><Condition ID="C"/><Once><A/></Once><PipelineSequence><SubTree ID="Absent"/></PipelineSequence></Pick>`)
	assert.Equal(t, []string{
		"tree:T0", "control:Pick", "condition:Known", "condition:C", "decorator:Once", "action:A", "sequence:PipelineSequence", "subtree:Absent",
	}, summary(d))
}

func TestSubtreesAreOpenedOnce(t *testing.T) {
	trees := []string{`<A/>`, `<Sequence><SubTree ID="T0"/><SubTree ID="T0"/></Sequence>`, `<SubTree ID="T2"/>`}
	assert.Equal(t, []string{"tree:T1", "sequence:Sequence", "subtree:T0", "action:A", "subtree:T0", "tree:T2", "subtree:T2"},
		summary(diagram(t, Options{}, trees...)))
	assert.Equal(t, []string{"tree:T0", "action:A"}, summary(diagram(t, Options{Tree: "T0"}, trees...)))

	_, err := New(document(t, trees...), Options{Tree: "t1"})
	assert.ErrorContains(t, err, `did you mean "T1"`)
	_, err = New(document(t), Options{})
	assert.ErrorContains(t, err, "no <BehaviorTree>")
}

func TestTextStaysText(t *testing.T) {
	const text = `</text><script>"]\N &lt; $$x$$ %%{init}%% _a_`
	d := diagram(t, Options{}, fmt.Sprintf("<A name=\"%s\" long='%s\x01'/>", html.EscapeString(text), strings.Repeat("word ", 100)))

	svg := etree.NewDocument()
	require.NoError(t, svg.ReadFromString(written(t, d.SVG)))
	assert.Nil(t, svg.FindElement("//script"))
	assert.Equal(t, "A\n"+text+"\nlong = "+strings.Repeat("word ", 100)+"\uFFFD", svg.FindElement("//g[@class='action']/title").Text())
	assert.Len(t, svg.FindElements("//g[@class='action']/text"), 1+2+maxWrappedLines)

	assert.Contains(t, written(t, d.DOT), `n1 [label="A\n</text><script>\"]\\N &amp;lt; $$x$$ %%{init}%% _a_\nlong = word `)
	assert.Contains(t, written(t, d.Mermaid),
		`n1["A<br/>#60;/text#62;#60;script#62;#34;#93;#92;N #38;lt#59; #36;#36;x#36;#36; #37;#37;{init}#37;#37; #95;a#95;<br/>long = word `)
}

func randomTree(t *rapid.T, depth int) string {
	text := fmt.Sprintf(`<N p="%s">`, rapid.StringMatching(`[a-z 界]{0,120}`).Draw(t, "value"))
	for range rapid.IntRange(0, depth).Draw(t, "children") {
		text += randomTree(t, depth-1)
	}
	return text + "</N>"
}

func TestBoxesFitAndNeverOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		direction := rapid.SampledFrom([]Direction{Auto, Down, Right}).Draw(t, "direction")
		d := diagram(t, Options{Direction: direction}, randomTree(t, 4), randomTree(t, 2))
		for i, a := range d.boxes {
			require.True(t, a.x >= 0 && a.y >= 0 && a.x+a.w <= d.width && a.y+a.h <= d.height)
			for _, b := range d.boxes[:i] {
				require.True(t, a.x >= b.x+b.w || b.x >= a.x+a.w || a.y >= b.y+b.h || b.y >= a.y+a.h)
			}
		}
	})
}

func BenchmarkSVG(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		doc := document(b, "<Sequence>"+strings.Repeat(`<Inverter><Move name="go" goal="{goal}"/></Inverter>`, n/2)+"</Sequence>")
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				d, err := New(doc, Options{})
				require.NoError(b, err)
				require.NoError(b, d.SVG(io.Discard))
			}
		})
	}
}
