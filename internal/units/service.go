package units

import (
	"iter"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/rootfs"
)

// A service is what is known of one unit. Its commands are read before its
// environment, because a fault in a variable is an error only if a command uses it.
type service struct {
	root  *rootfs.Root // nil when one text is read alone
	asked unitName
	name  unitName    // the same, unless that is an alias
	files []*unitFile // the main file, then the drop-ins in order
	// isOpen says that a text which is read alone may leave variables to other files.
	isOpen bool
	// standIn, if set, gives the value of a variable that such a text leaves to them.
	standIn StandIn
	// hasUnknownSpecifiers says that standIn gives the value of each specifier too.
	hasUnknownSpecifiers bool
	// unreadFiles are the EnvironmentFile= settings of a text that is read alone.
	unreadFiles []setting

	used     map[string]bool      // the variables that the command expands
	vars     map[string]*variable // the assignments in force
	assigned []*variable          // in order, with those that were later replaced
	passed   map[string]bool      // by PassEnvironment=

	specified int  // bytes that specifiers have expanded to
	kept      int  // settings and assignments
	refused   bool // systemd would not start the program
	report    report.Report
}

func newService() *service {
	return &service{used: map[string]bool{}, vars: map[string]*variable{}, passed: map[string]bool{}}
}

func (s *service) alone() bool { return s.root == nil }

// argv returns the arguments that s.files give, or nil if systemd would pass none.
func (s *service) argv() []kubeletargs.Word {
	c := s.commandWithEnvironment()
	if s.refused {
		return nil
	}
	return s.arguments(c)
}

// commandWithEnvironment returns the service's one command, and reads the variables. It may refuse the service.
func (s *service) commandWithEnvironment() command {
	c := s.onlyCommand()
	if s.refused {
		return c
	}
	for name := range c.references() {
		s.used[name] = true
	}
	s.readEnvironment()
	s.checkVariables()
	return c
}

// arguments returns what c expands to, and reports what is lost on the way.
func (s *service) arguments(c command) []kubeletargs.Word {
	s.noteSwallowedText(c)
	s.noteUnset(c)
	return s.expand(c)
}

// settings returns the settings of all the files, in order.
func (s *service) settings() iter.Seq2[*unitFile, setting] {
	return func(yield func(*unitFile, setting) bool) {
		for _, f := range s.files {
			for st := range f.settings() {
				if !yield(f, st) {
					return
				}
			}
		}
	}
}

// note records p: as an error if it matters to the arguments, or else as a warning.
func (s *service) note(p kubeletargs.Problem, matters bool) {
	p.Warning = !matters
	s.report.Add(p)
}

func (s *service) fail(p kubeletargs.Problem) { s.note(p, true) }
func (s *service) warn(p kubeletargs.Problem) { s.note(p, false) }

// refuse records a problem that leaves no arguments to return.
func (s *service) refuse(p kubeletargs.Problem) {
	s.refused = true
	s.fail(p)
}

// hasRoom counts a setting or assignment that is about to be kept, and reports
// whether it is within the limit.
func (s *service) hasRoom(t text) bool {
	const most = 50_000
	if s.kept++; s.kept == most+1 {
		s.refuse(t.problem(kubeletargs.Limit, 0, "there are more than %d settings and assignments", most))
	}
	return s.kept <= most
}

// stop records that systemd reads no further than st in f.
func (s *service) stop(f *unitFile, st setting, p kubeletargs.Problem) {
	if f != s.files[0] {
		f.stopLine, f.stopCause = st.line, p.Cause
		return
	}
	p.Cause += ", so systemd refuses the unit"
	s.refuse(p)
}

// mentioned returns the first variable in use whose name stands in t, other than
// after a dollar sign. It is for text that systemd does not read, and so has no grammar.
func (s *service) mentioned(t string) string {
	for i := 0; i < len(t); i++ {
		name := leadingName(t[i:])
		if s.used[name] && (i == 0 || t[i-1] != '$' && t[i-1] != '{') {
			return name
		}
		i += len(name)
	}
	return ""
}

// called returns what a message calls a variable. An unusual name that is not in use
// may be a piece of a secret that was typed without quotes, and is left out.
func (s *service) called(name string) string {
	if s.used[name] || name == strings.ToUpper(name) {
		return report.Clip(name)
	}
	return "another variable"
}

// ignoredLine returns the problem of a line that systemd ignores, which was
// meant to set the variable that is so called, if any.
func ignoredLine(line text, name, why string) kubeletargs.Problem {
	what := "this line"
	if name != "" {
		what = "this line, meant for " + name
	}
	p := line.problem(kubeletargs.Dropped, max(indexNotText(line.s), 0), "systemd ignores %s: %s", what, why)
	p.Flag = flagName(line.s)
	return p
}

// flagName returns the name of the flag that starts s, or "".
func flagName(s string) string { return report.ArgProblem("", 0, s, 0, "").Flag }

// place names a source in the middle of a message.
func place(at kubeletargs.Source) string {
	if at.File == "" {
		return "line " + strconv.Itoa(at.Line)
	}
	return report.Clip(at.File) + ":" + strconv.Itoa(at.Line)
}
