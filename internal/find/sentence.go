package find

import (
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
)

// isInSentence reports whether a word between two texts is one of a sentence, as in "the kubelet will".
// It is then no key, value or program, for the filter on files and the last pass alike.
func isInSentence(before, after string) bool {
	if before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\n(") {
		return false
	}
	for _, ending := range [...]string{"''s", "'s", "s"} {
		after = strings.TrimPrefix(after, ending)
	}
	previous := strings.TrimRight(before, " ")
	followsWord := previous != "" && chars.IsLetter(previous[len(previous)-1])
	switch next := strings.TrimLeft(after, " \t\r\n"); {
	case after == "":
		return followsWord
	case after[0] == '.':
		return endsWord(after[1:])
	case after[0] == ',' || after[0] == ')':
		return followsWord
	case after[0] == ' ' && !strings.Contains(after[:len(after)-len(next)], "\n"):
		return startsWithWord(next)
	default:
		return followsWord && next != after && startsWithWord(next)
	}
}

// startsWithWord reports whether a text starts with letters that are no key, variable or path.
func startsWithWord(text string) bool {
	size := 0
	for size < len(text) && chars.IsLetter(text[size]) {
		size++
	}
	return size > 0 && endsWord(strings.TrimLeft(text[size:], ".,)"))
}

// endsInWord reports whether a text ends in a space, letters and a space. YAML's tags and anchors do not.
func endsInWord(text string) bool {
	text, isApart := strings.CutSuffix(text, " ")
	start := len(text)
	for start > 0 && chars.IsLetter(text[start-1]) {
		start--
	}
	return isApart && start < len(text) && strings.HasSuffix(text[:start], " ")
}

func endsWord(rest string) bool { return rest == "" || strings.ContainsAny(rest[:1], " \t\r\n") }
