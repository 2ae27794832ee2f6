package windows

import (
	"fmt"
	"unicode/utf16"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// maxLine is what CreateProcess allows, in UTF-16 units, less the final NUL.
const maxLine = 32767 - 1

// A flaw is why an argument cannot be passed on. Its cause continues "argument 2 ".
type flaw struct {
	offset int
	cause  string
}

// flawAt returns a flaw that is the character at an offset of s.
func flawAt(s string, at int, reason string) *flaw {
	return &flaw{at, fmt.Sprintf("has %s at byte %d, %s", report.Char(s[at:]), at, reason)}
}

// textFlaw finds NUL, which ends a command line, and invalid UTF-8, which has no UTF-16 form.
func textFlaw(s string) *flaw {
	if at := chars.IndexNotText(s); at >= 0 {
		return flawAt(s, at, "which Windows cannot pass to a program")
	}
	return nil
}

// checkArgs returns a problem for each argument that is not text or has another flaw.
func checkArgs(argv []string, otherFlaw func(i int, arg string) *flaw) error {
	size := 0
	for _, arg := range argv {
		size += len(arg) + 1
		if err := report.CheckSize(size); err != nil {
			return err
		}
	}
	var r report.Report
	for i := 0; i < len(argv) && !r.Full(); i++ {
		f := textFlaw(argv[i])
		if f == nil {
			f = otherFlaw(i, argv[i])
		}
		if f != nil {
			r.Add(report.ArgProblem(kubeletargs.CannotCarry, i, argv[i], f.offset, f.cause))
		}
	}
	return r.Err()
}

// checkInput refuses a parser's input if it is too long or is not text.
func checkInput(text string) error {
	if err := report.CheckSize(len(text)); err != nil {
		return err
	}
	if f := textFlaw(text); f != nil {
		return failAt(kubeletargs.Syntax, text, f.offset, "the text %s", f.cause)
	}
	return nil
}

// checkLength refuses a command line of too many UTF-16 units.
func checkLength(units int) error {
	if units <= maxLine {
		return nil
	}
	return report.Errorf(kubeletargs.Limit, "the command line has %d characters, and Windows allows %d", units, maxLine)
}

// utf16Len returns the length of s as Windows counts it.
func utf16Len(s string) (units int) {
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	return units
}

// failAt returns an error for a fault at an offset of a parser's input.
func failAt(code kubeletargs.Code, text string, at int, format string, args ...any) error {
	source := kubeletargs.Source{Line: chars.LineAt(text, at)}
	return report.Fail(kubeletargs.Problem{Code: code, Source: source, Text: text, Offset: at, Cause: fmt.Sprintf(format, args...)})
}
