package upgrade

import (
	"cmp"
	"slices"
	"strings"
)

// This file says what no cut may touch, since reading the file back would not show the harm.

// openers start what a shell or a template computes, which may stand for more flags or belong to a block.
var openers = [...]string{"$", "{{", "{%", "%{"}

// isPlain reports whether a text has no comment and nothing that is computed.
func isPlain(text string) bool {
	has := func(opener string) bool { return strings.Contains(text, opener) }
	return !has("#") && !slices.ContainsFunc(openers[:], has) && strings.Count(text, "`") < 2 // one continues a line of PowerShell
}

// startsComputed reports whether a text starts with something that is computed.
func startsComputed(text string) bool {
	return slices.ContainsFunc(openers[:], func(opener string) bool { return strings.HasPrefix(strings.TrimLeft(text, spaces), opener) })
}

// movesComputed reports whether a cut is followed by something computed, which would then belong to
// another value: the one before, if no blank parts them, or that of a key or an item left open.
func movesComputed(text string, c cut) bool {
	if !startsComputed(text[c.end:]) {
		return false
	}
	before := strings.TrimRight(text[:c.start], spaces)
	isGlued := !strings.ContainsAny(text[c.end-1:c.end+1], spaces+",")
	return isGlued || strings.HasSuffix(before, ":") || strings.HasSuffix(before, "-")
}

// variables says where a text assigns its variables, and where it uses them.
type variables struct {
	assignments []assignment     // in order
	uses        map[string][]int // but for those that only add to the same variable
}

type assignment struct {
	name  string
	value span
}

func variablesIn(text string) variables {
	v := variables{uses: map[string][]int{}}
	at := 0
	for line := range strings.Lines(text) {
		before, _, isAssigned := strings.Cut(line, "=")
		name := strings.TrimSuffix(before[strings.LastIndexAny(before, blanks)+1:], "+")
		if isAssigned && name != "" && nameEnd(name, 0) == len(name) {
			start := at + len(before) + len("=")
			v.assignments = append(v.assignments, assignment{name, span{start, wordEnd(text, start)}})
		}
		at += len(line)
	}
	for at := range len(text) {
		if text[at] != '$' {
			continue
		}
		rest := strings.TrimPrefix(text[at+1:], "{")
		if name := rest[:nameEnd(rest, 0)]; v.assignedAt(at) != name {
			v.uses[name] = append(v.uses[name], at)
		}
	}
	return v
}

// wordEnd returns the end of the shell's word that starts at an offset, which may be an array.
func wordEnd(text string, at int) int {
	var closer byte
	for ; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\' && closer != '\'':
			at++
		case closer != 0 && c == closer:
			closer = 0
		case closer != 0:
		case isQuote(c):
			closer = c
		case c == '(':
			closer = ')'
		case strings.IndexByte(spaces, c) >= 0:
			return at
		}
	}
	return len(text)
}

// isShared reports whether an offset lies in the value of a variable that is used more than once, and so perhaps
// by another program. It follows the value into the variable that takes it in.
func (v variables) isShared(at int) bool {
	var seen []string
	for name := v.assignedAt(at); name != "" && !slices.Contains(seen, name); name = v.assignedAt(at) {
		seen = append(seen, name)
		uses := v.uses[name]
		if len(uses) != 1 {
			return len(uses) > 1
		}
		at = uses[0]
	}
	return false
}

// assignedAt returns the name of the variable in whose value an offset lies, or "".
func (v variables) assignedAt(at int) string {
	next, _ := slices.BinarySearchFunc(v.assignments, at+1, func(a assignment, at int) int { return cmp.Compare(a.value.start, at) })
	// A line within a value may look like an assignment, so the one before counts too.
	for _, a := range slices.Backward(v.assignments[max(next-2, 0):next]) {
		if at < a.value.end {
			return a.name
		}
	}
	return ""
}
