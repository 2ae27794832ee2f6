package units

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// EditEnvironmentFile returns text with each assignment of name replaced, or one added, to give argv.
func EditEnvironmentFile(text, name string, argv []string) (string, error) {
	if err := report.CheckSize(len(text)); err != nil {
		return "", err
	}
	line, err := EnvironmentFile(name, argv)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	var last entry
	kept, found := 0, false
	for e := range entries("", text) {
		last = e
		if e.key != name || !e.assigns || b.Len() > report.MaxText {
			continue
		}
		if err := e.checkEnd(); err != nil {
			return "", err
		}
		b.WriteString(text[kept:e.start])
		b.WriteString(line)
		kept, found = e.start+len(strings.TrimRight(e.s, blanks)), true
	}
	b.WriteString(text[kept:])
	if !found {
		if last.openQuote > 0 {
			return "", unclosed(last)
		}
		b.WriteString(lineToAppend(text, last, line))
	}
	if err := report.CheckSize(b.Len()); err != nil {
		return "", err
	}
	if p := unloadable("", b.String()); p != nil {
		return "", report.Fail(*p)
	}
	return b.String(), nil
}

// checkEnd returns an error if e runs on further than its writer meant.
func (e entry) checkEnd() error {
	if e.openQuote > 0 {
		return unclosed(e)
	}
	if e.misread == "" { // a sound value of many lines may hold anything
		return nil
	}
	for at := range e.swallowed() {
		return report.Fail(e.problem(kubeletargs.Syntax, at, "the value of %s runs on into this assignment", report.Clip(e.key)))
	}
	return nil
}

func unclosed(e entry) error {
	return report.Fail(e.problem(kubeletargs.Syntax, e.openQuote, "a quote is never closed, so systemd takes the rest of the file as one value"))
}

// lineToAppend returns line with its line end, after as many others as it takes
// to end the last entry of text: two, if that stops at a backslash.
func lineToAppend(text string, last entry, line string) string {
	end := "\n"
	if strings.HasSuffix(text[:strings.LastIndexByte(text, '\n')+1], "\r\n") {
		end = "\r\n"
	}
	line += end
	if text == "" || strings.ContainsAny(text[last.start+len(last.s):], lineEnds) {
		return line
	}
	for e := range entries("", text[last.start:]+end) {
		if len(e.s) == len(last.s)+len(end) {
			return end + end + line
		}
	}
	return end + line
}
