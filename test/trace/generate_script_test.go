package main

import "strings"

func (g *generator) script(statements int) string {
	var list []string
	for range statements {
		list = append(list, pick(g,
			pick(g, "x", "y", "r")+" := "+g.number(3),
			pick(g, "t", "s")+" := "+g.text(2),
			pick(g, "u", "b")+" := "+g.test(2),
			pick(g, "i", "r", "r", g.operand("j"))+pick(g, " = ", " += ", " -= ", " *= ")+g.number(1),
			g.operand("s")+pick(g, " = ", " += ")+g.text(1),
		))
	}
	return strings.Join(list, pick(g, "; ", ";", " ;; ")) + pick(g, "", ";")
}

// operand returns usual, or in a wild case sometimes a value of any type.
func (g *generator) operand(usual string) string {
	if g.wild && g.chance(0.2) {
		return pick(g, "i", "r", "b", "s", "x", "@j", "'1'", "'a'", "'true'", "'BLUE'", "''", "RED", "true", "2", "1.5", "-1")
	}
	return usual
}

func (g *generator) group(text string) string {
	if g.chance(0.6) {
		return "(" + text + ")"
	}
	return text
}

func (g *generator) number(depth int) string {
	if depth == 0 || g.chance(0.2) {
		return g.operand(pick(g, "i", "j", "r", "0", "1", "3", "0x1F", "2.5", "1e2", "1.0e-8", "BLUE", "false", "007"))
	}
	a, b := g.number(depth-1), g.number(depth-1)
	switch g.IntN(8) {
	case 0:
		return pick(g, "-", "~", "!") + g.group(a)
	case 1:
		return g.group(g.test(depth-1) + " ? " + a + " : " + b)
	case 2:
		return g.group(a + " / " + pick(g, "2", "4.0", "3"))
	case 3:
		return g.group(g.operand("i") + pick(g, " & ", " | ", " ^ ") + g.operand("6"))
	}
	return g.group(a + pick(g, " + ", "-", " * ") + b)
}

func (g *generator) text(depth int) string {
	if depth == 0 || g.chance(0.3) {
		return g.operand(pick(g, "s", "'a'", "'b c'", "''", "'7'"))
	}
	return g.group(g.text(depth-1) + pick(g, " + "+g.text(depth-1), " .. "+g.text(depth-1), " .. "+g.number(0)))
}

func (g *generator) test(depth int) string {
	compare := func() string { return pick(g, " == ", " != ", " < ", " <= ", " > ", " >= ") }
	if depth == 0 {
		return g.operand(pick(g, "b", "!b", "true", "i > 1", "j == 0"))
	}
	switch g.IntN(5) {
	case 0:
		return g.group(g.test(depth-1) + pick(g, " && ", " || ") + g.test(depth-1))
	case 1:
		return g.group(g.text(depth-1) + compare() + g.text(depth-1))
	case 2:
		return g.group(g.number(0) + compare() + g.number(0) + compare() + g.number(0))
	case 3:
		return g.test(0)
	}
	return g.group(g.number(depth-1) + compare() + g.number(depth-1))
}
