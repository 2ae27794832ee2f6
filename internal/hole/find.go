package hole

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Max is the number of holes that one set of flags may have.
const Max = 100

// Kinds is a set of kinds of placeholder.
type Kinds uint8

// The kinds.
const (
	Jinja     Kinds = 1 << iota // {{ expression }}
	Variables                   // ${NAME}
)

// IsJinja reports whether a placeholder that [Kinds.Find] found is Jinja, and not a variable.
func IsJinja(placeholder string) bool { return strings.HasPrefix(placeholder, "{") }

// IndexJinja returns the offset in s of the first thing that Jinja would act on, or -1.
func IndexJinja(s string) int {
	for i := range len(s) {
		if startsJinja(s[i:]) {
			return i
		}
	}
	return -1
}

func startsJinja(s string) bool {
	return len(s) > 1 && s[0] == '{' && strings.IndexByte("{%#", s[1]) >= 0
}

// Find returns s with a hole for each placeholder of these kinds. It refuses a
// placeholder that could not be written out again exactly.
func (kinds Kinds) Find(s string) (Text, *report.Fault) {
	t := Literal(s)
	for i := 0; i < len(s); i++ {
		size, f := kinds.placeholderAt(s, i)
		if f != nil {
			return t, f
		}
		if size > 0 {
			t.holes = append(t.holes, span{i, i + size})
			i += size - 1
		}
	}
	return t, nil
}

// placeholderAt returns the size of the placeholder that starts at s[i], or 0.
func (kinds Kinds) placeholderAt(s string, i int) (int, *report.Fault) {
	rest := s[i:]
	hasJinja := kinds&Jinja != 0
	switch {
	case hasJinja && startsJinja(rest):
		expression, _, closed := strings.Cut(rest[len("{{"):], "}}")
		if rest[1] != '{' || !closed || !isPlainExpression(expression) {
			return 0, report.Faultf(kubeletargs.Syntax, i,
				"the Jinja at byte %d is not a plain {{ expression }}: one with both ends, in ASCII, with no backslash", i)
		}
		return len(expression) + len("{{}}"), nil
	case hasJinja && strings.HasPrefix(rest, "${{"):
		return 0, nil // a dollar sign, and then Jinja
	case kinds&Variables != 0 && strings.HasPrefix(rest, "${"):
		name, _, closed := strings.Cut(rest[len("${"):], "}")
		if !closed || !isVariableName(name) {
			return 0, report.Faultf(kubeletargs.Syntax, i, "the variable at byte %d is not a plain ${NAME}", i)
		}
		return len(name) + len("${}"), nil
	}
	return 0, nil
}

// isPlainExpression is false for "{{- x -}}", which would also eat the spaces around it.
func isPlainExpression(s string) bool {
	needsEscape := func(r rune) bool { return r < ' ' || r > '~' || r == '\\' }
	return strings.TrimSpace(s) != "" && strings.Trim(s, "-{") == s && !strings.ContainsFunc(s, needsEscape)
}

func isVariableName(s string) bool {
	return s != "" && s[0] > '9' && chars.Name.Span(s) == len(s) && !strings.ContainsAny(s, "-.")
}
