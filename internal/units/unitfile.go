package units

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// The settings that decide a service's arguments.
const (
	keyExecStart        = "ExecStart"
	keyEnvironment      = "Environment"
	keyEnvironmentFile  = "EnvironmentFile"
	keyUnsetEnvironment = "UnsetEnvironment"
	keyPassEnvironment  = "PassEnvironment"
)

var (
	flagKeys        = [...]string{keyExecStart, keyEnvironment, keyEnvironmentFile} // can bring arguments
	environmentKeys = [...]string{keyEnvironment, keyEnvironmentFile, keyUnsetEnvironment, keyPassEnvironment}
)

// A unitFile is a unit's main file or one of its drop-ins.
type unitFile struct {
	name, content string
	headless      bool // lines before any header are in [Service]

	// systemd keeps what comes before a fatal fault in a drop-in, and no more.
	stopLine  int
	stopCause string
}

// A setting is one line of a unit file, with those that continue it.
type setting struct {
	text
	key     string // the one that was meant, if systemd ignores the line
	value   int    // its offset
	ignored string // why systemd ignores the line, if it does
	fatal   bool   // systemd reads no further
	orphan  bool   // the line looks like the rest of the setting above it
}

func (st setting) resets() bool { return st.ignored == "" && st.value == len(st.s) }

// syntaxProblem returns the problem of a fatal setting.
func (st setting) syntaxProblem() kubeletargs.Problem {
	return st.problem(kubeletargs.Syntax, max(indexNotText(st.s), 0), "%s", st.ignored)
}

// lines returns the lines of f, joined where they end in a backslash, without
// comments and outer blanks.
func (f *unitFile) lines() iter.Seq[text] {
	return func(yield func(text) bool) {
		var joined []byte
		var t text
		sawBOM := false
		rest := f.content
		if isUTF16(rest) { // systemd stops at the mark, and the rest is read only to report it
			rest = withoutNUL(rest)
		}
		for number := 1; rest != "" || joined != nil; number++ {
			var line string
			line, rest = cutLine(rest)
			if isComment(line) {
				continue // even between continued lines
			}
			if !sawBOM {
				line, sawBOM = strings.CutPrefix(line, bom)
			}
			if joined == nil {
				t = text{s: line, file: f.name, line: number}
			} else {
				t.breaks = append(t.breaks, lineBreak{len(joined), number})
			}
			if isContinued(line) {
				joined = append(append(joined, line[:len(line)-1]...), ' ')
				continue
			}
			if joined != nil {
				t.s, joined = string(joined)+line, nil
			}
			if start := skipBlanks(t.s, 0); start < len(t.s) && !yield(t.slice(start, len(strings.TrimRight(t.s, blanks)))) {
				return
			}
		}
	}
}

// isContinued reports whether line ends in a backslash that is not itself escaped.
func isContinued(line string) bool { return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 }

// cutLine cuts s at its first line end: LF, CR or both in either order, then
// NUL, where any of those may be missing.
func cutLine(s string) (line, rest string) {
	end := strings.IndexAny(s, "\n\r\x00")
	if end < 0 {
		return s, ""
	}
	line, rest = s[:end], s[end:]
	switch {
	case strings.HasPrefix(rest, "\r\n"), strings.HasPrefix(rest, "\n\r"):
		rest = rest[2:]
	case rest[0] != 0:
		rest = rest[1:]
	}
	return line, strings.TrimPrefix(rest, "\x00")
}

// settings returns each setting of f, and each line that may have been meant as one.
func (f *unitFile) settings() iter.Seq[setting] {
	return func(yield func(setting) bool) {
		section, above := "", ""
		if f.headless {
			section = "[Service]"
		}
		for line := range f.lines() {
			st := readSetting(line, above)
			switch at := indexNotText(line.s); {
			case f.stopLine > 0 && line.line > f.stopLine:
				st.ignored = fmt.Sprintf("it stops reading the file at line %d, where %s", f.stopLine, f.stopCause)
			case isUTF16(line.s) && line.line == 1:
				st.ignored, st.fatal = "the file is in UTF-16, and not UTF-8", true
			case at >= 0:
				st.ignored, st.fatal = "the line holds "+report.Char(line.s[at:]), true
			case line.s[0] == '[' && (!strings.HasSuffix(line.s, "]") || indexUnsafe(line.s) >= 0):
				st.ignored, st.fatal = `a section header is not just "[", a name and "]"`, true
			case line.s[0] == '[':
				section, above = line.s, ""
				continue
			case strings.HasPrefix(section, "[X-"), isComment(line.s): // a comment after a byte-order mark
				continue
			case section == "":
				st.ignored = "no [Service] header comes before it"
			case section != "[Service]":
				st.ignored = "it is under " + report.Quote(section) + `, and not "[Service]"`
			}
			if !yield(st) {
				return
			}
			above = st.key
			for _, lost := range swallowedSettings(line) {
				if !yield(lost) {
					return
				}
			}
		}
	}
}

// swallowedSettings returns the continuations of line that look like settings of their own.
func swallowedSettings(line text) (lost []setting) {
	for i, b := range line.breaks {
		end := len(line.s)
		if i+1 < len(line.breaks) {
			end = line.breaks[i+1].offset
		}
		part := line.slice(skipBlanks(line.s[:end], b.offset), end)
		if key, value, _ := strings.Cut(part.s, "="); slices.Contains(flagKeys[:], key) {
			lost = append(lost, setting{text: part, key: key, value: len(part.s) - len(value), ignored: "the line above ends in a backslash, and takes this one in"})
		}
	}
	return lost
}

// readSetting splits a line, which follows a setting with the key above.
func readSetting(line text, above string) setting {
	if strings.ContainsAny(line.s[:1], `-$"'`) {
		st := setting{text: line, key: above, orphan: true, ignored: "the line above does not end in a backslash"}
		if !strings.HasPrefix(above, "Exec") && above != keyEnvironment && (line.s[0] == '$' || strings.HasPrefix(line.s, "--")) {
			st.key, st.ignored = keyExecStart, "arguments are not a setting"
		}
		return st
	}
	st := setting{text: line, key: leadingName(line.s)}
	st.value = skipBlanks(line.s, len(st.key))
	if strings.HasPrefix(line.s[st.value:], "=") {
		st.value = skipBlanks(line.s, st.value+1)
	} else if !strings.HasPrefix(line.s, "X-") {
		st.ignored = "it is not of the form Key=value"
	}
	if st.key == "" { // an invisible character, such as a no-break space, may come first
		visible := strings.TrimLeftFunc(line.s, func(r rune) bool { return r > '~' || r < ' ' })
		if st.key = leadingName(visible); st.key != "" {
			st.value, st.ignored = len(line.s)-len(visible)+len(st.key), "it starts with "+report.Char(line.s)
		}
	}
	if meant := meantKey(st.key); meant != "" {
		st.key, st.ignored = meant, report.Quote(st.key)+" is not a key, as "+report.Quote(meant)+" is"
	}
	return st
}

// meantKey returns the one of flagKeys that key misspells, or "".
func meantKey(key string) string {
	if key == "" || key[0] != 'e' && key[0] != 'E' || slices.Contains(flagKeys[:], key) ||
		strings.HasPrefix(strings.ToLower(key), "execstartp") { // ExecStartPre and ExecStartPost
		return ""
	}
	return report.Nearest(key, slices.Values(flagKeys[:]))
}
