package upgrade

import (
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
)

// This file finds the way around an offset in a text of any language.

const (
	blanks = " \t"
	spaces = " \t\r\n"
)

// after returns the offset past one of the marks and the blanks around it, if one comes next, and otherwise 0.
func after(text string, at int, marks ...string) int {
	for _, mark := range marks {
		if rest, has := strings.CutPrefix(strings.TrimLeft(text[at:], blanks), mark); has {
			return len(text) - len(strings.TrimLeft(rest, blanks))
		}
	}
	return 0
}

// before returns the offset of the mark that comes before blanks and an offset, or -1 if there is none.
func before(text string, at int, marks ...string) int {
	for _, mark := range marks {
		if head, has := strings.CutSuffix(strings.TrimRight(text[:at], blanks), mark); has {
			return len(head)
		}
	}
	return -1
}

// nextWord returns the offset past the blanks at an offset, and past the end of a line that goes on.
func nextWord(text string, at int) int {
	rest := strings.TrimLeft(text[at:], blanks)
	if next := strings.TrimLeft(rest, continuers); next != rest && endsLine(next) {
		rest = strings.TrimLeft(next, spaces)
	}
	return len(text) - len(rest)
}

// previousWordEnd is [nextWord] backwards.
func previousWordEnd(text string, at int) int {
	head := strings.TrimRight(text[:at], spaces)
	if continued := strings.TrimRight(head, continuers); continued != head && startsLine(text, at) {
		return len(strings.TrimRight(continued, blanks))
	}
	return len(strings.TrimRight(text[:at], blanks))
}

// startsLine reports whether only blanks come before an offset on its line.
func startsLine(text string, at int) bool {
	head := strings.TrimRight(text[:at], blanks)
	return head == "" || head == "\uFEFF" || strings.HasSuffix(head, "\n")
}

func endsLine(rest string) bool { return rest == "" || rest[0] == '\n' || rest[0] == '\r' }

// nextContent returns the offset of the first byte from an offset on that is no space and in no comment.
func nextContent(text string, at int) int {
	for {
		at = len(text) - len(strings.TrimLeft(text[at:], spaces))
		if !strings.HasPrefix(text[at:], "#") {
			return at
		}
		at = nextLine(text, at)
	}
}

// previousContent returns the start of the last line before a line's start that is neither blank nor a comment, or 0.
func previousContent(text string, start int) int {
	for start > 0 {
		end := start
		start = lineStart(text, end-1)
		if line := strings.TrimLeft(text[start:end], spaces); line != "" && line[0] != '#' {
			break
		}
	}
	return start
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int {
	if i := strings.IndexAny(text[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(text)
}

func nextLine(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

// nameEnd returns the end of the name that starts at an offset, which may be empty.
func nameEnd(text string, at int) int { return at + chars.Word.Span(text[at:]) }

// wordsIn returns each span that is the name, and no part of a longer one.
func wordsIn(text, name string) []span {
	var found []span
	for end := 0; name != ""; {
		i := strings.Index(text[end:], name)
		if i < 0 {
			break
		}
		start := end + i
		end = start + len(name)
		continuesWord := start > 0 && chars.Alnum.Has(text[start-1])
		goesOn := end < len(text) && (chars.Word.Has(text[end]) || text[end] == '-')
		if !continuesWord && !goesOn {
			found = append(found, span{start, end})
		}
	}
	return found
}

// lineStarts returns the offset of each line.
func lineStarts(text string) []int {
	var starts []int
	at := 0
	for line := range strings.Lines(text) {
		starts, at = append(starts, at), at+len(line)
	}
	return starts
}

// linesOfBytes returns the line of each byte.
func linesOfBytes(text string) []int {
	lines, line := make([]int, len(text)), 1
	for i := range len(text) {
		lines[i] = line
		if text[i] == '\n' {
			line++
		}
	}
	return lines
}
