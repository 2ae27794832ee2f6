// Package report collects problems, words them, applies the size limits, and
// hides what may be secret.
package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
)

const (
	// MaxText is the size of the largest text or file that is read.
	MaxText = kubeletargs.MaxText
	// MaxArg is the size of the longest argument that Linux passes to a program.
	MaxArg = 128<<10 - 1
	// MaxProblems is the number of errors, and of warnings, that one call reports.
	MaxProblems = 50

	// Invalid stands for a value that was returned with an error. No grammar accepts it.
	Invalid = "<invalid>"

	// MaxFix is the length of the longest fix. A longer one is left out, since a part of one would not parse.
	MaxFix = 400
)

// A Report collects problems and keeps them within bounds. The zero Report is empty.
type Report struct {
	list             kubeletargs.Problems
	errors, warnings int
}

// Add records p. Warnings are counted apart, so that they never crowd out an error.
func (r *Report) Add(p kubeletargs.Problem) {
	count := &r.errors
	noun := "errors"
	if p.Warning {
		count = &r.warnings
		noun = "warnings"
	}
	*count++
	switch {
	case *count <= MaxProblems:
		if len(p.Fix) > MaxFix {
			p.Fix = ""
		}
		p.Flag = Clip(p.Flag[:chars.Name.Span(p.Flag)]) // a malformed name may run on into anything
		p.Key = Clip(p.Key)
		r.list = append(r.list, p)
	case *count == MaxProblems+1:
		cause := fmt.Sprintf("there are more %s; only the first %d are listed", noun, MaxProblems)
		r.list = append(r.list, kubeletargs.Problem{Code: kubeletargs.Limit, Warning: p.Warning, Cause: cause})
	}
}

// AddErr records each problem of err, which may be nil, as found within the given source.
func (r *Report) AddErr(err error, within kubeletargs.Source) {
	for _, p := range kubeletargs.ProblemsOf(err) {
		p.Source = Within(within, p.Source)
		r.Add(p)
	}
}

// Full reports whether further errors would be left out, so that a scan can stop.
func (r *Report) Full() bool { return r.errors > MaxProblems }

// FullOfWarnings is [Report.Full] for warnings.
func (r *Report) FullOfWarnings() bool { return r.warnings > MaxProblems }

// Errors returns the number of errors that are listed.
func (r *Report) Errors() int { return min(r.errors, MaxProblems+1) }

// Failed reports whether there is an error.
func (r *Report) Failed() bool { return r.errors > 0 }

// OnlyStrict reports whether kubelet would start despite each of the errors.
func (r *Report) OnlyStrict() bool {
	return !slices.ContainsFunc(r.list, func(p kubeletargs.Problem) bool { return !p.Warning && !p.Strict })
}

// Problems returns the errors and the warnings.
func (r *Report) Problems() kubeletargs.Problems { return r.list }

// Err returns the errors, or nil if there are none.
func (r *Report) Err() error { return r.list.Err() }

// Within returns inner, with the file and line that it lacks taken from outer
// and with its path under outer's.
func Within(outer, inner kubeletargs.Source) kubeletargs.Source {
	if inner.File == "" {
		inner.File = outer.File
	}
	if inner.Line == 0 {
		inner.Line = outer.Line
	}
	if outer.Path != "" && inner.Path != "" && inner.Path[0] != '[' {
		outer.Path += "."
	}
	inner.Path = outer.Path + inner.Path
	return inner
}

// Index returns the source of a list's item i.
func Index(i int) kubeletargs.Source {
	return kubeletargs.Source{Path: "[" + strconv.Itoa(i) + "]"}
}

// Entry returns the source of a map's entry.
func Entry(key string) kubeletargs.Source { return kubeletargs.Source{Path: "[" + PathKey(key) + "]"} }

// PathKey returns a key as a path shows it.
func PathKey(key string) string {
	if chars.Name.Span(key) == len(key) && len(key) <= maxShown {
		return key
	}
	quoted := Quote(KeyName(key))
	return quoted[1 : len(quoted)-1]
}

// Fail returns an error that holds p alone.
func Fail(p kubeletargs.Problem) error {
	var r Report
	r.Add(p)
	return r.Err()
}

// Errorf returns an error that holds one problem with no place.
func Errorf(code kubeletargs.Code, format string, args ...any) error {
	return Fail(kubeletargs.Problem{Code: code, Cause: fmt.Sprintf(format, args...)})
}

// CheckSize returns an error if a text of n bytes is past [MaxText].
func CheckSize(n int) error {
	if n <= MaxText {
		return nil
	}
	return Errorf(kubeletargs.Limit, "the text is longer than the limit of %d bytes (1 MiB)", MaxText)
}

// ArgProblem returns a problem with byte offset of arg, which is argument i of a
// command. It names the flag, if arg looks like one, and holds none of the
// value, which may be secret. The cause continues "argument 2 ".
func ArgProblem(code kubeletargs.Code, i int, arg string, offset int, cause string) kubeletargs.Problem {
	p := kubeletargs.Problem{Code: code, Source: Index(i), Offset: offset, Cause: "argument " + strconv.Itoa(i) + " " + cause}
	if flag, ok := strings.CutPrefix(arg, "--"); ok {
		p.Flag = flag[:chars.Name.Span(flag)]
	}
	return p
}

// Must returns v, or panics if there is an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
