package msgs

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// String returns the message as YAML in flow form, which [Type.From] and the
// ros2 command read back.
func (m *Message) String() string { return string(m.format(printer{most: math.MaxInt})) }

// Brief is like String, but shows at most n elements of each list.
func (m *Message) Brief(n int) string { return string(m.format(printer{most: n})) }

// MarshalJSON returns the message as a JSON object. Numbers that JSON lacks are
// the strings "NaN", "Infinity" and "-Infinity", which [Type.ParseJSON] reads.
func (m *Message) MarshalJSON() ([]byte, error) {
	return m.format(printer{json: true, most: math.MaxInt}), nil
}

func (m *Message) format(p printer) []byte {
	if m == nil {
		return []byte("null")
	}
	p.buf = m.buf
	p.message(m.typ, m.pos)
	return p.out
}

// String returns the list as YAML in flow form.
func (l *List) String() string { return string(l.format(printer{most: math.MaxInt})) }

// Brief is like String, but shows at most n elements of each list.
func (l *List) Brief(n int) string { return string(l.format(printer{most: n})) }

// MarshalJSON returns the list as a JSON array.
func (l *List) MarshalJSON() ([]byte, error) {
	return l.format(printer{json: true, most: math.MaxInt}), nil
}

func (l *List) format(p printer) []byte {
	p.buf = l.buf
	p.list(&l.elem, l.start(0), l.Len())
	return p.out
}

// printer writes values as YAML or JSON.
type printer struct {
	buf  *buffer
	out  []byte
	json bool
	most int // elements of a list
}

func (p *printer) print(s string) { p.out = append(p.out, s...) }

func (p *printer) choose(yaml, json string) {
	if p.json {
		p.print(json)
	} else {
		p.print(yaml)
	}
}

func (p *printer) separate(i int) {
	if i > 0 {
		p.choose(", ", ",")
	}
}

func (p *printer) message(t *Type, pos int) {
	p.print("{")
	for i := range t.fields {
		f := &t.fields[i]
		p.separate(i)
		p.choose("", `"`)
		p.print(f.Name)
		p.choose(": ", `":`)
		if n, first := p.buf.elems(&f.Type, pos); f.Type.Shape == Single {
			p.elem(&f.Type, pos)
		} else {
			p.list(&f.Type, first, n)
		}
		pos = p.buf.skip(&f.Type, pos)
	}
	p.print("}")
}

func (p *printer) list(ft *FieldType, pos, n int) {
	p.print("[")
	for i := range n {
		p.separate(i)
		if i >= p.most {
			p.out = fmt.Appendf(p.out, "... %d more", n-i)
			break
		}
		p.elem(ft, pos)
		pos = p.buf.skipElem(ft, pos)
	}
	p.print("]")
}

func (p *printer) elem(ft *FieldType, pos int) {
	switch {
	case ft.Kind == KindMessage:
		p.message(ft.Message, pos)
	case ft.Kind.Text():
		text, _ := p.buf.text(ft.Kind, pos)
		p.text(string(text))
	default:
		n, _ := p.buf.number(ft.Kind, pos)
		p.number(ft.Kind, n)
	}
}

func (p *printer) text(s string) {
	switch {
	case p.json:
		quoted, _ := json.Marshal(s) // a string always marshals
		p.out = append(p.out, quoted...)
	case isPlainWord(s):
		p.print(s)
	case !utf8.ValidString(s):
		p.print("!!binary ")
		p.out = base64.StdEncoding.AppendEncode(p.out, []byte(s))
	default:
		p.out = strconv.AppendQuote(p.out, s)
	}
}

// isPlainWord reports whether YAML reads s, unquoted, as that same string.
func isPlainWord(s string) bool {
	switch strings.ToLower(s) {
	case "", "null", "true", "false", "yes", "no", "on", "off", "y", "n":
		return false
	}
	return (s[0] < '0' || s[0] > '9') && !strings.ContainsFunc(s, func(r rune) bool { return r != '/' && !isNameRune(r) })
}

func (p *printer) number(k Kind, n number) {
	switch f := n.float(); {
	case k == KindBool:
		p.out = strconv.AppendBool(p.out, n.bits != 0)
	case k.Signed():
		p.out = strconv.AppendInt(p.out, int64(n.bits), 10)
	case k.Unsigned():
		p.out = strconv.AppendUint(p.out, n.bits, 10)
	case math.IsNaN(f):
		p.choose(".nan", `"NaN"`)
	case math.IsInf(f, 1):
		p.choose(".inf", `"Infinity"`)
	case math.IsInf(f, -1):
		p.choose("-.inf", `"-Infinity"`)
	default:
		form, start := byte('f'), len(p.out)
		if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e16) {
			form = 'e'
		}
		p.out = strconv.AppendFloat(p.out, f, form, -1, 8*k.size())
		if !bytes.ContainsAny(p.out[start:], ".e") {
			p.print(".0")
		}
	}
}
