package upgrade

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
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

// isShared reports whether an offset lies in the value of a variable that is used more than once, and so perhaps
// by another program. It follows the value into the variable that takes it in.
func isShared(text string, at int) bool {
	var seen []string
	for name := assignedAt(text, at); name != "" && !slices.Contains(seen, name); name = assignedAt(text, at) {
		seen = append(seen, name)
		uses := slices.DeleteFunc(wordsIn(text, strings.ReplaceAll(name, "_", "-")), func(use span) bool {
			isRead := strings.HasSuffix(strings.TrimSuffix(text[:use.start], "{"), "$")
			return !isRead || assignedAt(text, use.start) == name // which only adds to it
		})
		if len(uses) != 1 {
			return len(uses) > 1
		}
		at = uses[0].start
	}
	return false
}

// assignedAt returns the name of the variable in whose value an offset lies, or "".
func assignedAt(text string, at int) string {
	for start := lineStart(text, at); ; start = lineStart(text, start-1) {
		before, value, isAssigned := strings.Cut(text[start:at], "=")
		name := strings.TrimSuffix(before[strings.LastIndexAny(before, blanks)+1:], "+")
		if isAssigned && !strings.Contains(before, "\n") && isVariableName(name) {
			isInQuotes := value != "" && isQuote(value[0]) && strings.Count(value, value[:1])%2 == 1
			if isInQuotes || !strings.ContainsAny(value, spaces) {
				return name
			}
			if start < lineStart(text, at) { // an earlier value has ended, so none before it can go on
				return ""
			}
		}
		if start == 0 {
			return ""
		}
	}
}

func isVariableName(name string) bool {
	isOther := func(r rune) bool { return r != '_' && (r > 'z' || !chars.Alnum.Has(byte(r))) }
	return name != "" && !strings.ContainsFunc(name, isOther)
}
