package kubeletargs

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeletargs/kubeletargs/internal/chars"
)

// A Source is where something was written. Parts that do not apply are zero.
type Source struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"` // from 1
	Path string `json:"path,omitempty"` // within structured input: "taints[2]", or "[2]" in a list such as argv
}

// A Word is one argument of a command, and where it was written.
type Word struct {
	Text string `json:"text"`
	Source
}

// A Problem is one thing wrong with some input.
type Problem struct {
	Code    Code `json:"code"`
	Warning bool `json:"warning,omitempty"` // worth reading, but no reason to refuse
	Strict  bool `json:"strict,omitempty"`  // kubelet would start, but lose or misread something; see [Strictness]
	Waived  bool `json:"waived,omitempty"`  // a waiver has accepted it, so it is a warning that needs no action

	Source
	Flag   string `json:"flag,omitempty"`   // without its dashes
	Field  string `json:"field,omitempty"`  // the path of a config file's field, such as logging.format
	Key    string `json:"key,omitempty"`    // the label, taint, gate or other entry at fault
	Text   string `json:"-"`                // the text at fault; not part of the message, and empty if it may be secret
	Offset int    `json:"offset,omitempty"` // of the fault in Text, in bytes

	Cause string `json:"cause"`
	Fix   string `json:"fix,omitempty"` // what to write instead of the faulty value, item or argument, where that is evident
}

// Error returns the place, the cause and the fix, on one line. What is not
// printable, as a file's name may be, is escaped as in a Go string.
func (p Problem) Error() string {
	var b strings.Builder
	switch {
	case p.File != "" && p.Line > 0:
		b.WriteString(p.File + ":" + strconv.Itoa(p.Line) + ": ")
	case p.File != "":
		b.WriteString(p.File + ": ")
	case p.Line > 0:
		b.WriteString("line " + strconv.Itoa(p.Line) + ": ")
	}
	// A bare subscript adds nothing to a message that names the flag or key.
	if p.Path != "" && (p.Path[0] != '[' || p.Flag == "" && p.Key == "") {
		b.WriteString(p.Path + ": ")
	}
	b.WriteString(p.detail())
	return chars.Escape(b.String())
}

func (p Problem) detail() string {
	s := p.Cause
	switch {
	case p.Flag != "":
		s = "--" + p.Flag + ": " + s
	case p.Field != "" && !strings.Contains(p.Path, p.Field):
		s = p.Field + ": " + s
	}
	if p.Fix != "" {
		s += "; did you mean " + strconv.Quote(p.Fix) + "?"
	}
	return s
}

// Unwrap returns the problem's [Code].
func (p Problem) Unwrap() error { return p.Code }

// Excerpt returns two lines: the text around the fault, and a mark under the
// fault. It returns "" if the problem has no Text.
func (p Problem) Excerpt() string {
	if p.Text == "" {
		return ""
	}
	const reach = 60 // bytes shown on each side
	at := min(max(p.Offset, 0), len(p.Text))
	before := p.Text[strings.LastIndexByte(p.Text[:at], '\n')+1 : at]
	after, _, _ := strings.Cut(p.Text[at:], "\n")
	if len(before) > reach {
		before = "..." + strings.ToValidUTF8(before[len(before)-reach:], "")
	}
	if len(after) > reach {
		after = strings.ToValidUTF8(after[:reach], "") + "..."
	}
	before, after = strings.Map(visible, before), strings.Map(visible, strings.TrimSuffix(after, "\r"))
	return before + after + "\n" + strings.Repeat(" ", utf8.RuneCountInString(before)) + "^"
}

// visible keeps control characters away from the reader's terminal.
func visible(r rune) rune {
	switch {
	case r == '\t':
		return ' '
	case !strconv.IsPrint(r):
		return utf8.RuneError
	}
	return r
}

// Problems is a list of problems in a stable order. Every error that this
// module returns, but for the reports of package flagstest, is a non-empty Problems.
//
// A Problems is an error even when it is empty, or holds only warnings. To return
// the result of a check as an error, return its [Problems.Err].
type Problems []Problem

// ProblemsOf returns the problems in err, which may wrap or join them, or nil if
// err is nil. Any other error becomes one problem with the code [Syntax].
func ProblemsOf(err error) Problems {
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		switch e := inner.(type) { //nolint:errorlint // errors.As would stop at the first of several
		case Problems:
			return e
		case Problem:
			return Problems{e}
		case interface{ Unwrap() []error }:
			var all Problems
			for _, joined := range e.Unwrap() {
				all = append(all, ProblemsOf(joined)...)
			}
			return all
		}
	}
	if err == nil {
		return nil
	}
	return Problems{{Code: Syntax, Cause: err.Error()}}
}

// Error returns one line for each problem.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns each problem, for [errors.Is] and [errors.As].
func (ps Problems) Unwrap() []error {
	errs := make([]error, len(ps))
	for i, p := range ps {
		errs[i] = p
	}
	return errs
}

// Err returns the problems that are not warnings, or nil if there are none.
func (ps Problems) Err() error {
	var errs Problems
	for _, p := range ps {
		if !p.Warning {
			errs = append(errs, p)
		}
	}
	if errs == nil {
		return nil
	}
	return errs
}

// Warnings returns the message of each warning, as an admission response holds them.
func (ps Problems) Warnings() []string {
	var messages []string
	for _, p := range ps {
		if p.Warning {
			messages = append(messages, p.Error())
		}
	}
	return messages
}

// ErrorList returns the problems that are not warnings, for a webhook. Each is
// placed at its Path under parent, and has its Code as its Origin.
func (ps Problems) ErrorList(parent *field.Path) field.ErrorList {
	var list field.ErrorList
	for _, p := range ps {
		if p.Warning {
			continue
		}
		path := p.Path
		if parent != nil {
			if path != "" && path[0] != '[' {
				path = "." + path
			}
			path = parent.String() + path
		}
		list = append(list, &field.Error{
			Type:     field.ErrorTypeInvalid,
			Field:    chars.Escape(path),
			BadValue: field.OmitValueType{},
			Detail:   chars.Escape(p.detail()),
			Origin:   string(p.Code),
		})
	}
	return list
}
