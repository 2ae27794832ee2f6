package scan

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubeletargs/kubeletargs"
)

// A value is what a part of a script expands to, in pieces that know their lines.
type value []piece

type piece struct {
	text   string
	line   int  // on which it starts
	splits bool // it comes from an expansion outside quotes, so blanks in it part fields
}

func (v value) String() string {
	var b strings.Builder
	for _, p := range v {
		b.WriteString(p.text)
	}
	return b.String()
}

func (v value) line() int {
	if len(v) == 0 {
		return 0
	}
	return v[0].line
}

// locate gives each word that was made of v the line on which its name was typed.
func (v value) locate(words []kubeletargs.Word) {
	if len(v) == 0 {
		return
	}
	rest, line := v[0].text, v[0].line
	for i := range words {
		name, _, _ := strings.Cut(words[i].Text, "=")
		for !strings.Contains(rest, name) {
			if v = v[1:]; len(v) == 0 {
				return // quotes hide the name
			}
			rest, line = v[0].text, v[0].line
		}
		before, after, _ := strings.Cut(rest, name)
		line += strings.Count(before, "\n")
		words[i].Line, rest = line, after
	}
}

// expand returns the value of a word, which may be nil, before it is split into fields.
func (sh *script) expand(word *syntax.Word) value {
	if word == nil {
		return nil
	}
	return sh.expandParts(word.Parts, unquoted)
}

// A quoting holds the characters before which a backslash is removed.
type quoting string

const (
	unquoted     quoting = "" // any
	doubleQuoted quoting = "$`\"\\"
	inHeredoc    quoting = "$`\\"
)

func (sh *script) expandParts(parts []syntax.WordPart, q quoting) value {
	var v value
	for _, part := range parts {
		line := int(part.Pos().Line())
		switch part := part.(type) {
		case *syntax.Lit:
			v = append(v, piece{text: q.unescape(part.Value), line: line})
		case *syntax.DblQuoted:
			v = append(v, piece{line: line}) // so that "" is a field
			v = append(v, sh.expandParts(part.Parts, doubleQuoted)...)
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				v = append(v, sh.unknown(part))
			} else {
				v = append(v, piece{text: part.Value, line: line})
			}
		case *syntax.ParamExp:
			for _, p := range sh.parameter(part) {
				p.splits = q == unquoted
				v = append(v, p)
			}
		default:
			v = append(v, sh.unknown(part))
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

// parameter returns the value of $NAME, or of ${NAME:-default}, whose default is
// taken if the script does not set the variable.
func (sh *script) parameter(p *syntax.ParamExp) value {
	isPlain := !p.Excl && !p.Length && !p.Width && p.Index == nil && p.Slice == nil && p.Repl == nil && p.Names == 0
	hasDefault := p.Exp != nil && p.Exp.Word != nil && slices.Contains([]syntax.ParExpOperator{
		syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull,
	}, p.Exp.Op)
	if !isPlain || p.Param == nil || p.Exp != nil && !hasDefault {
		return value{sh.unknown(p)}
	}
	v, isKnown, mayBeStale := sh.valueOfVariable(p.Param.Value)
	for _, piece := range v {
		sh.expanded += len(piece.text) + 1
	}
	switch {
	case sh.expanded > kubeletargs.MaxText: // each assignment may double a value
		clear(sh.variables)
		clear(sh.outer)
	case isKnown && (!hasDefault || v.String() != ""):
		return v
	case hasDefault && !mayBeStale:
		return sh.expand(p.Exp.Word)
	}
	return value{sh.unknown(p)}
}

// unknown returns the piece for an expansion whose value only running the script would
// give. A command is not shown, since it may hold a secret.
func (sh *script) unknown(part syntax.WordPart) piece {
	placeholder := "$(...)"
	if p, ok := part.(*syntax.ParamExp); ok && p.Param != nil {
		placeholder = "${" + sh.show(p.Param.Value) + "}"
	}
	return piece{text: sh.token(placeholder), line: int(part.Pos().Line())}
}

// wordsOf returns the fields of a command as words, with the lines of the script.
func wordsOf(fields []value) []kubeletargs.Word {
	words := make([]kubeletargs.Word, len(fields))
	for i, field := range fields {
		words[i] = kubeletargs.Word{Text: field.String(), Source: kubeletargs.Source{Line: field.line()}}
	}
	return words
}

// split returns the arguments that a word with this value gives a command.
func (v value) split() []value {
	var fields []value
	var field value
	flush := func() {
		if field != nil {
			fields = append(fields, field)
		}
		field = nil
	}
	for _, p := range v {
		if !p.splits {
			field = append(field, p)
			continue
		}
		for p.text != "" {
			end := strings.IndexAny(p.text, " \t\n")
			if end < 0 {
				field = append(field, p)
				break
			}
			if end > 0 {
				field = append(field, piece{text: p.text[:end], line: p.line})
			}
			flush()
			if p.text[end] == '\n' {
				p.line++
			}
			p.text = p.text[end+1:]
		}
	}
	flush()
	return fields
}
