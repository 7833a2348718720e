package script

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

type token uint8

const (
	tokEnd token = iota
	tokNumber
	tokString
	tokName
	tokDefine // the assignments, from here
	tokAssign
	tokAddAssign
	tokSubAssign
	tokMulAssign
	tokDivAssign
	tokEqual // the comparisons, from here
	tokNotEqual
	tokLessEqual
	tokGreaterEqual
	tokLess
	tokGreater
	tokAdd // in the order of their assignments
	tokSub
	tokMul
	tokDiv
	tokConcat
	tokAnd
	tokOr
	tokBitAnd
	tokBitOr
	tokBitXor
	tokNot
	tokComplement
	tokQuestion
	tokColon
	tokOpen
	tokClose
	tokSemicolon
	tokCount
)

var spellings = [tokCount]string{
	tokDefine: ":=", tokAssign: "=", tokAddAssign: "+=", tokSubAssign: "-=", tokMulAssign: "*=", tokDivAssign: "/=",
	tokEqual: "==", tokNotEqual: "!=", tokLessEqual: "<=", tokGreaterEqual: ">=", tokLess: "<", tokGreater: ">",
	tokAdd: "+", tokSub: "-", tokMul: "*", tokDiv: "/", tokConcat: "..", tokAnd: "&&", tokOr: "||",
	tokBitAnd: "&", tokBitOr: "|", tokBitXor: "^", tokNot: "!", tokComplement: "~",
	tokQuestion: "?", tokColon: ":", tokOpen: "(", tokClose: ")", tokSemicolon: ";",
}

func (t token) String() string { return spellings[t] }
func (t token) assigns() bool  { return tokDefine <= t && t <= tokDivAssign }
func (t token) compares() bool { return tokEqual <= t && t <= tokGreater }

// lexer stands on one token. After the first error it stays at tokEnd.
type lexer struct {
	source     string
	tok        token
	start, end int
	err        *SyntaxError
}

func (l *lexer) text() string { return l.source[l.start:l.end] }

func (l *lexer) fail(format string, args ...any) {
	if l.err == nil {
		l.err = &SyntaxError{l.start, fmt.Sprintf(format, args...)}
	}
	l.tok, l.end = tokEnd, len(l.source)
}

// at returns the byte i places after the end of the token so far, or 0.
func (l *lexer) at(i int) byte {
	if l.end+i < len(l.source) {
		return l.source[l.end+i]
	}
	return 0
}

func (l *lexer) skip(class func(byte) bool) {
	for class(l.at(0)) {
		l.end++
	}
}

func isSpace(c byte) bool    { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isHexDigit(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }
func isWord(c byte) bool     { return isLetter(c) || isDigit(c) }

func (l *lexer) advance() {
	l.skip(isSpace)
	l.start = l.end
	switch c := l.at(0); {
	case l.end == len(l.source):
		l.tok = tokEnd
	case isDigit(c):
		l.number()
	case isLetter(c) || c == '@':
		l.name()
	case c == '\'':
		length := strings.IndexByte(l.source[l.end+1:], '\'')
		if length < 0 {
			l.fail("the string has no closing quote")
			return
		}
		l.tok, l.end = tokString, l.end+length+2
	default:
		l.operator()
	}
}

func (l *lexer) number() {
	l.tok = tokNumber
	hex := l.at(0) == '0' && l.at(1)|0x20 == 'x' && isHexDigit(l.at(2))
	if hex {
		l.end += 2
		l.skip(isHexDigit)
	} else {
		l.skip(isDigit)
		if l.at(0) == '.' && isDigit(l.at(1)) {
			l.end++
			l.skip(isDigit)
		}
		if l.at(0)|0x20 == 'e' && (isDigit(l.at(1)) || (l.at(1) == '+' || l.at(1) == '-') && isDigit(l.at(2))) {
			l.end += 2
			l.skip(isDigit)
		}
	}
	if c := l.at(0); isLetter(c) || c == '@' || c == '.' && (hex || l.at(1) != '.') {
		l.end++
		l.skip(isWord)
		l.fail("%q is not a number", l.text())
	}
}

// name scans a key with any fields and indexes after it.
func (l *lexer) name() {
	l.tok = tokName
	l.end++
	for {
		l.skip(isWord)
		switch {
		case l.at(0) == '.' && isLetter(l.at(1)):
			l.end++
		case l.at(0) == '[' && (isDigit(l.at(1)) || l.at(1) == '-' && isDigit(l.at(2))):
			l.end += 2
			l.skip(isDigit)
			if l.at(0) != ']' {
				l.fail("an index is a whole number in square brackets")
				return
			}
			l.end++
		default:
			return
		}
	}
}

func (l *lexer) operator() {
	rest, found := l.source[l.end:], tokEnd
	for t := tokDefine; t < tokCount; t++ {
		if s := spellings[t]; s[0] == rest[0] && len(s) > len(spellings[found]) && strings.HasPrefix(rest, s) {
			found = t
		}
	}
	switch r, _ := utf8.DecodeRuneInString(rest); {
	case found != tokEnd:
		l.tok, l.end = found, l.end+len(spellings[found])
	case r == '"':
		l.fail("strings are written in single quotes")
	case strings.ContainsRune("“”„‘’‚", r):
		l.fail("strings are written in straight single quotes, not %c", r)
	case r == ',' && isDigit(l.at(1)):
		l.fail("write a decimal point, not a comma")
	case r == '.' && isDigit(l.at(1)):
		l.fail("write a 0 before the decimal point")
	case r == '{':
		l.fail("a script names a key without braces")
	default:
		l.fail("unexpected %q", r)
	}
}
