package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubeletargs/kubeletargs/internal/source"
)

// A quoting holds the characters before which a backslash is removed.
type quoting string

const (
	unquoted     quoting = "" // any
	doubleQuoted quoting = "$`\"\\"
	inHeredoc    quoting = "$`\\"
)

// expand returns the value of a word, which may be nil, before it is split into arguments.
func (r *reader) expand(word *syntax.Word) source.Value {
	if word == nil {
		return nil
	}
	return r.expandParts(word.Parts, unquoted)
}

func (r *reader) expandParts(parts []syntax.WordPart, q quoting) source.Value {
	var v source.Value
	for _, part := range parts {
		line := lineOf(part)
		switch part := part.(type) {
		case *syntax.Lit:
			v = append(v, source.Piece{Text: q.unescape(part.Value), Line: line})
		case *syntax.DblQuoted:
			v = append(v, source.Piece{Line: line}) // so that "" is an argument
			v = append(v, r.expandParts(part.Parts, doubleQuoted)...)
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				v = append(v, r.unknown(part))
			} else {
				v = append(v, source.Piece{Text: part.Value, Line: line})
			}
		case *syntax.ParamExp:
			for _, p := range r.parameter(part) {
				p.Splits = q == unquoted
				v = append(v, p)
			}
		default:
			v = append(v, r.unknown(part))
		}
	}
	return v
}

func (q quoting) unescape(literal string) string {
	if !strings.Contains(literal, `\`) {
		return literal
	}
	var b strings.Builder
	for i := 0; i < len(literal); i++ {
		isEscape := literal[i] == '\\' && i+1 < len(literal)
		if isEscape && (q == unquoted || strings.IndexByte(string(q), literal[i+1]) >= 0) {
			i++
		}
		b.WriteByte(literal[i])
	}
	return b.String()
}

// parameter returns the value of $NAME, or of ${NAME:-default}, whose default is taken unless the script sets the variable.
func (r *reader) parameter(p *syntax.ParamExp) source.Value {
	isPlain := !p.Excl && !p.Length && !p.Width && p.Index == nil && p.Slice == nil && p.Repl == nil && p.Names == 0
	if !isPlain || p.Param == nil || p.Exp != nil && !hasDefault(p) {
		return source.Value{r.unknown(p)}
	}
	name := p.Param.Value
	v, isKnown := r.lookUp(name)
	switch {
	case isKnown && (p.Exp == nil || v.String() != ""):
		return r.counted(v)
	case p.Exp == nil || r.isStale(name):
		return source.Value{r.unknown(p)}
	}
	fallback := r.counted(r.expand(p.Exp.Word))
	if len(fallback) > 0 && !isKnown {
		fallback[0].DefaultOf = name
	}
	return fallback
}

func hasDefault(p *syntax.ParamExp) bool {
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		return p.Exp.Word != nil
	}
	return false
}

// counted returns a value that is about to be copied, or nothing once the file is past
// its budget. Each assignment may double a value, and each default copies those within it.
func (r *reader) counted(v source.Value) source.Value {
	const pieceSize = 8 // less than it takes, since a piece that was typed may be one byte long
	size := 0
	for _, p := range v {
		size += len(p.Text) + pieceSize
	}
	if !r.text.Spend(size) {
		return nil
	}
	return v
}

// unknown returns the piece for an expansion whose value only running the script would
// give. A command is not shown, since it may hold a secret.
func (r *reader) unknown(part syntax.WordPart) source.Piece {
	written := "$(...)"
	if p, ok := part.(*syntax.ParamExp); ok && p.Param != nil {
		written = "${" + p.Param.Value + "}"
	}
	return source.Piece{Text: r.text.Placeholder(written), Line: lineOf(part)}
}
