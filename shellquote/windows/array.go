package windows

import (
	"strings"
	"unicode"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Array returns a PowerShell array of arguments, with no program. After
// $flags = <the array>, the command & kubelet.exe @flags passes exactly argv,
// under both Standard and Legacy argument passing. Windows PowerShell 5.1 has
// only the latter.
//
// Array refuses, with the code [kubeletargs.CannotCarry], an argument that some
// PowerShell alters: an empty one, one with a double quote, one with white space
// and a final backslash, --%, and ~ alone or before a slash. To pass those, give
// ProcessStartInfo.Arguments a [Literal] of the arguments from [Join].
func Array(argv []string) (string, error) {
	if err := checkArgs(argv, passingFlaw); err != nil {
		return "", err
	}
	if err := checkLength(passedLen(argv)); err != nil {
		return "", err
	}
	b := []byte("@(")
	for i, arg := range argv {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = appendLiteral(b, arg)
	}
	return string(append(b, ')')), nil
}

// passingFlaw finds what some PowerShell would alter on the way to a program.
func passingFlaw(_ int, arg string) *flaw {
	const (
		legacy = "which PowerShell's legacy argument passing "
		remedy = "; ProcessStartInfo.Arguments carries it, as a Literal of the arguments from Join"
	)
	switch {
	case arg == "":
		return &flaw{0, "is empty, " + legacy + "drops" + remedy}
	case strings.Contains(arg, `"`):
		return flawAt(arg, strings.IndexByte(arg, '"'), legacy+"does not escape"+remedy)
	case strings.HasSuffix(arg, `\`) && strings.ContainsFunc(arg, unicode.IsSpace):
		return flawAt(arg, len(arg)-1, "which would escape the closing quote that Windows PowerShell 5.1 adds"+remedy)
	case arg == "--%":
		return &flaw{0, "is the stop-parsing token, which PowerShell does not pass on" + remedy}
	case arg == "~" || inHomeFolder(arg):
		return flawAt(arg, strings.IndexByte(arg, '~'), "which PowerShell 7 may replace with the home folder"+remedy)
	}
	return nil
}

// inHomeFolder reports whether arg may start with a tilde and a slash. PowerShell
// tests that by a language's rules, which ignore control characters and many others.
func inHomeFolder(arg string) bool {
	rest, found := strings.CutPrefix(strings.TrimLeftFunc(arg, unprintable), "~")
	return found && strings.IndexAny(strings.TrimLeftFunc(rest, unprintable), `/\`) == 0
}

// passedLen returns what argv adds to a command line, in UTF-16 units.
func passedLen(argv []string) (units int) {
	for _, arg := range argv {
		units += len(" ") + utf16Len(arg)
		if strings.ContainsFunc(arg, unicode.IsSpace) {
			units += len(`""`)
		}
	}
	return units
}

// ParseArray returns the arguments in a PowerShell array of strings, or nil if
// there are none. Commas, semicolons or line ends part the strings, each of
// which is read as by [ParseLiteral]. Comments, continued lines, CRLF and a
// byte-order mark are allowed.
//
// It refuses the arguments that [Array] refuses, since what a program would
// receive depends on the PowerShell that starts it.
func ParseArray(text string) ([]string, error) { return parse(text, (*parser).array) }

func (p *parser) array() ([]string, error) {
	if !p.take("@(") {
		return nil, p.expected(`"@("`)
	}
	var argv []string
	var r report.Report
	for p.skip(lineEnds + ";"); !p.take(")"); p.skip(lineEnds + ";") {
		// A statement is strings with commas between. A line can end after a comma, but not before.
		for more := true; more; more = p.take(",") {
			p.skip(lineEnds)
			start := p.pos
			arg, err := p.literal()
			if err != nil {
				return nil, err
			}
			if f := passingFlaw(len(argv), arg); f != nil && !r.Full() {
				problem := report.ArgProblem(kubeletargs.CannotCarry, len(argv), arg, start, f.cause)
				problem.Text, problem.Line = p.text, chars.LineAt(p.text, start)
				r.Add(problem)
			}
			argv = append(argv, arg)
			p.skip("")
		}
		if !strings.HasPrefix(p.rest(), ")") && p.takeAny(lineEnds+";") == "" {
			return nil, p.expected(`a comma, a line end or ")"`)
		}
	}
	r.AddErr(checkLength(passedLen(argv)), kubeletargs.Source{})
	return argv, r.Err()
}
