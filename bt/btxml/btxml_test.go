package btxml_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"bt_executor/bt/btxml"
	"bt_executor/bt/model"
)

func parse(t *testing.T, text string) *model.Document {
	t.Helper()
	doc, problems := btxml.Parse("main.xml", []byte(text), btxml.Options{})
	require.Empty(t, problems)
	return doc
}

// outline writes a node on one line, without positions.
func outline(n *model.Node) string {
	parts := []string{n.Type + n.Subtree}
	if n.Name != "" {
		parts = append(parts, "#"+n.Name)
	}
	if n.SharedBlackboard {
		parts = append(parts, "shared")
	}
	for _, a := range n.Attrs {
		parts = append(parts, a.Name+"="+a.Value)
	}
	for _, child := range n.Children {
		parts = append(parts, "("+outline(child)+")")
	}
	return strings.Join(parts, " ")
}

func TestForms(t *testing.T) {
	for body, want := range map[string]string{
		`<Control ID="Sequence" name="s"><Action ID="A" x='1'/></Control>`: "Sequence #s (A x=1)",
		`<A c="a < b && c > d" e="x & y"/>`:                                "A c=a < b && c > d e=x & y",
		`<A p="1" c="&lt;&#65;&#x42;&quot;&nope;]]>" q="&amp;"/>`:          `A p=1 c=<AB"&nope;]]> q=&`,
		`<A a="1"b="2" c = "3"/>`:                                          "A a=1 b=2 c=3",
		`<!-- a -- b <c> ---><A/>`:                                         "A",
		`< S> text & more <![CDATA[<B/>]]> <A/></S >`:                      "S (A)",
		"<A c=\"a;\r\nb\"/>":                                               "A c=a;\nb",
		`<A goal.a.b="1" _collapsed="true" n=""/>`:                         "A goal.a.b=1 _collapsed=true n=",
		`<SubTree ID="T" name="n" a="b"/>`:                                 "SubTreeT #n a=b",
		"<!-- K\xfcche --><A/>":                                            "A",
	} {
		assert.Equal(t, want, outline(parse(t, v4(body)).Trees[0].Root), body)
	}
}

func TestEncodingsGiveTheSameDocument(t *testing.T) {
	const text = "<root BTCPP_format=\"4\">\n <BehaviorTree ID=\"M\">\n  <A name=\"Küche\" x=\"1\"/>\n </BehaviorTree>\n</root>\n"
	want := parse(t, text).Trees
	assert.Equal(t, model.Pos{File: "main.xml", Line: 3, Col: 3}, want[0].Root.Pos)
	assert.Equal(t, model.Pos{File: "main.xml", Line: 3, Col: 19}, want[0].Root.Attrs[0].Pos)

	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, variant := range []string{little, big, "\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")} {
		assert.Equal(t, want, parse(t, variant).Trees)
	}
	latin, _ := charmap.ISO8859_1.NewEncoder().String(`<?xml version="1.0" encoding="ISO-8859-1"?>` + text)
	assert.Equal(t, want[0].Root, parse(t, latin).Trees[0].Root)
}

func TestProblems(t *testing.T) {
	nest := func(n int) string { return v4(strings.Repeat("<I>", n-1) + "<A/>" + strings.Repeat("</I>", n-1)) }
	parse(t, nest(btxml.MaxDepth))
	for text, want := range map[string][]string{
		"":              {"1:1: the file holds no XML element"},
		"<\x00r\x00":    {"UTF-16 saved without"},
		"<tree/>":       {"not <root>"},
		"<root>\n<A>":   {"2:1: <A> is never closed"},
		v4("<S>\n<A/>"): {"2:5: found </BehaviorTree> while <S> of line 1 is open"},
		v4("<!-- x"):    {"never closed"},
		v4("<S>\n<A, x='1'/>\n<B y=2/><C z/></S>"): {`2:3: expected an attribute`, `3:6: the value of "y" is not in quotes`, `"z" has no value`},
		v4("<A x=“1”/>"):                           {`found "“"`},
		v4("<S>\n<A x='&#1;'/></S>"):               {"2:1: cannot read this tag"},
		v4("<A x='\xfc'/>"):                        {"is not UTF-8"},
		v4(`<A x="1" x="2"/>`):                     {`"x" is given twice`},
		v4(""):                                     {"is empty"},
		v4("<A/><B/>"):                             {"has 2 top nodes"},
		v4(`<S><Action/><A ID="A"/><SubTree ID="T"><A/></SubTree></S>`): {"<Action> has no ID", "<A> takes no ID", "takes no children"},
		v4("<A name='\x01'/>"):   {"control character"},
		nest(btxml.MaxDepth + 1): {"nesting limit of 256"},
		v4("<S>" + strings.Repeat("<A/>", btxml.MaxElements) + "</S>"):                                                    {"limit of 1000000 elements"},
		strings.Repeat(" ", btxml.MaxBytes+1):                                                                             {"file size limit of 32 MiB"},
		"<root>\n<BehaviorTree ID='T'><A/></BehaviorTree>\n<BehaviorTree ID='T'><A/></BehaviorTree></root>":               {`3:1: tree "T" is already defined at main.xml:2:1`},
		`<root BTCPP_format="4"><TreeNodesModel><SubTree ID="T"><input_port name="1"/></SubTree></TreeNodesModel></root>`: {"cannot name a port"},
	} {
		_, problems := btxml.Parse("main.xml", []byte(text), btxml.Options{})
		require.Len(t, problems, len(want), "%.200s", text)
		for i, p := range problems {
			assert.False(t, p.Warning)
			assert.Contains(t, p.Error(), want[i])
			assert.NotEmpty(t, p.Fix)
		}
	}
}

func TestUnportableFormsLoadUnlessStrict(t *testing.T) {
	for _, text := range []string{
		`<root BTCPP_format="4"><BehaviorTree ID="my tree"><A/></BehaviorTree></root>`,
		`<root BTCPP_format="4"><BehaviorTree><A/></BehaviorTree><TreeNodesModel/></root>`,
		`<root BTCPP_format="4"><TreeNodesModel/><TreeNodesModel/></root>`,
		`<!-- licence --><?xml version="1.0"?>` + v4("<A/>"),
		v4("<A/>") + "x",
	} {
		_, problems := btxml.Parse("main.xml", []byte(text), btxml.Options{})
		require.Len(t, problems, 1, text)
		assert.NoError(t, problems.Err())
		_, problems = btxml.Parse("main.xml", []byte(text), btxml.Options{Strict: true})
		assert.Error(t, problems.Err(), text)
	}
}

func TestIgnoredPartsAreWarnings(t *testing.T) {
	for _, text := range []string{v4("<A/>") + "</root>", v4("<A/>") + "<x/>", `<root>` + tree("T") + `<behaviortree/></root>`} {
		doc, problems := btxml.Parse("main.xml", []byte(text), btxml.Options{Strict: true})
		require.Len(t, problems, 1, text)
		assert.NoError(t, problems.Err())
		assert.Len(t, doc.Trees, 1)
	}
}

func TestEvidentMainTree(t *testing.T) {
	const top = `<BehaviorTree ID="Top"><SubTree ID="Part"/></BehaviorTree>`
	text := `<root BTCPP_format="4">` + tree("Part") + top + `</root>`
	assert.Equal(t, "Top", parse(t, text).Main)
	assert.Empty(t, parse(t, strings.Replace(text, top, top+tree("Other"), 1)).Main)
	doc, _ := btxml.Parse("main.xml", []byte(text), btxml.Options{Strict: true})
	assert.Empty(t, doc.Main)
}

func TestDeclarations(t *testing.T) {
	doc := parse(t, `<root BTCPP_format="4"><TreeNodesModel>
<Action ID="A"><input_port name="x" type="std::vector<int>" default=""> A &amp; B </input_port><output_port name="y"/></Action>
<Action/></TreeNodesModel></root>`)
	assert.Empty(t, doc.Trees)
	assert.Equal(t, []model.Declaration{{ID: "A", Kind: "Action", Pos: model.Pos{File: "main.xml", Line: 2, Col: 1}, Ports: []model.Port{
		{Name: "x", Type: "std::vector<int>", Doc: "A & B", Direction: "input"},
		{Name: "y", Direction: "output"},
	}}}, doc.Declarations)
}

func TestVersion(t *testing.T) {
	for _, c := range []struct {
		format, body string
		assumeV4, v3 bool
	}{
		{``, `<A/>`, false, true},
		{``, `<A/>`, true, false},
		{`BTCPP_format="3"`, `<Script code="a:=1"/>`, true, true},
		{`BTCPP_format="4"`, `<SequenceStar><A/></SequenceStar>`, false, false},
		{``, `<Action ID="Script" code="a:=1"/>`, false, false},
		{``, `<A _skipIf="a"/>`, false, false},
		{``, `<SubTree ID="T" a="{b}"/>`, false, false},
		{``, `<Parallel success_count="1"><A/></Parallel>`, false, false},
		{``, `<Parallel success_threshold="1"><A _skipIf="a"/></Parallel>`, true, true},
	} {
		text := fmt.Sprintf(`<root %s><BehaviorTree ID="M">%s</BehaviorTree></root>`, c.format, c.body)
		doc, problems := btxml.Parse("main.xml", []byte(text), btxml.Options{AssumeV4: c.assumeV4})
		require.Empty(t, problems)
		assert.Equal(t, c.v3, doc.Trees[0].Root.V3, text)
	}
}

func TestV3AttributesTakeV4Form(t *testing.T) {
	for body, want := range map[string]string{
		`<A a="${key}" b="=" c="$5"/>`:                                "A a={key} b={b} c=$5",
		`<SubTree ID="T" target="goal_a" unset="" _description="d"/>`: "SubTreeT target={goal_a} _description=d",
		`<SubTree ID="T" __shared_blackboard="false" a="b"/>`:         "SubTreeT a={b}",
		`<SubTree ID="T" __shared_blackboard="true" a="a"/>`:          "SubTreeT shared",
		`<SubTreePlus ID="T" __autoremap="1" a="text" b="{key}"/>`:    "SubTreeT _autoremap=1 a=text b={key}",
	} {
		assert.Equal(t, want, outline(parse(t, `<root><BehaviorTree ID="my tree">`+body+`</BehaviorTree></root>`).Trees[0].Root))
	}
}

// writeFiles makes a folder of files; each text is wrapped in <root>.
func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		text = `<root BTCPP_format="4">` + strings.ReplaceAll(text, "$DIR", dir) + `</root>`
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

func tree(id string) string { return `<BehaviorTree ID="` + id + `"><A/></BehaviorTree>` }

func treeIDs(doc *model.Document) (ids []string) {
	for _, tree := range doc.Trees {
		ids = append(ids, tree.ID)
	}
	return ids
}

func TestIncludes(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"main.xml": tree("Main") + `<include path="link/a.xml"/><include path="$DIR/share/b.xml" ros_pkg="ignored"/>
			<include ros_pkg="pkg" path="a.xml"/>`,
		"share/pkg/a.xml": `<include path="../b.xml"/>` + tree("TreeA"),
		"share/b.xml":     tree("TreeB"),
	})
	require.NoError(t, os.Symlink("share/pkg", filepath.Join(dir, "link")))
	t.Setenv("AMENT_PREFIX_PATH", "/nonexistent:"+dir)
	doc, problems := btxml.Load(filepath.Join(dir, "main.xml"), btxml.Options{})
	require.Empty(t, problems)
	assert.Equal(t, []string{"TreeB", "TreeA", "Main"}, treeIDs(doc))
}

func TestFaultyIncludesAreAllReported(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"main.xml": `<include path="a.xml"/><include path="nope.xml"/><include path="."/><include ros_pkg="nope" path="x"/><include/>`,
		"a.xml":    `<include path="main.xml"/>`,
	})
	_, problems := btxml.Load(filepath.Join(dir, "main.xml"), btxml.Options{})
	want := []string{"includes itself", "no such file", "not a regular file", `package "nope"`, "has no path"}
	require.Len(t, problems, len(want))
	for i, p := range problems {
		assert.Contains(t, p.Message, want[i])
	}
}

func TestMerge(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"a.xml":   `<include path="lib.xml"/>` + tree("One"),
		"b.xml":   `<include path="alias.xml"/>` + tree("Two"),
		"c.xml":   tree("One"),
		"lib.xml": tree("Lib"),
	})
	require.NoError(t, os.Symlink("lib.xml", filepath.Join(dir, "alias.xml")))
	var docs []*model.Document
	for _, name := range []string{"a.xml", "b.xml", "c.xml", "lib.xml"} {
		doc, problems := btxml.Load(filepath.Join(dir, name), btxml.Options{})
		require.Empty(t, problems)
		docs = append(docs, doc)
	}
	lib, problems := btxml.Merge(docs...)
	assert.Equal(t, []string{"Lib", "One", "Two"}, treeIDs(lib))
	require.Len(t, problems, 1)
	assert.Regexp(t, `c\.xml:1:24: tree "One" is already defined at .*a\.xml:1:49`, problems[0].Error())
}

func FuzzParse(f *testing.F) {
	f.Add(v4(`<S a="1 < 2 &amp;&& 3"b='&#65;'><!-- -- --><Action ID="A" name="n"/><SubTree ID="T"/></S>`))
	f.Add(`<?xml version="1.0"?><!DOCTYPE x><root><BehaviorTree><SubTree ID="T" a="b" __shared_blackboard="1"/></BehaviorTree>
<TreeNodesModel><SubTree ID="T"><input_port name="a">x<![CDATA[<&]]></input_port></SubTree></TreeNodesModel></root>`)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "include") {
			t.Skip("it would read files")
		}
		doc, problems := btxml.Parse("main.xml", []byte(text), btxml.Options{})
		lines := strings.Split(doc.Sources["main.xml"], "\n")
		for _, p := range problems {
			require.True(t, 1 <= p.Pos.Line && p.Pos.Line <= len(lines) && p.Pos.Col >= 1, p)
		}
		for _, tree := range doc.Trees {
			for n := range tree.Root.All() {
				if line := lines[n.Pos.Line-1]; utf8.ValidString(line) {
					require.Equal(t, '<', []rune(line)[n.Pos.Col-1])
				}
			}
		}
	})
}
