package units

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// With an error, the functions here return words only if that error is strict.

// ParseExecStart returns the command, program first, that a line, unit file or drop-in runs.
func ParseExecStart(text string) ([]kubeletargs.Word, error) {
	if err := report.CheckSize(len(text)); err != nil {
		return nil, err
	}
	s := newService()
	s.files = []*unitFile{{content: text, headless: true}}
	return s.commandResult(s.argv())
}

// ParseEnvironment returns the words to which $name expands after the Environment= lines of text.
func ParseEnvironment(name, text string) ([]kubeletargs.Word, error) {
	return parseVariable(name, text, func(s *service) { s.readEnvironmentOf(text) })
}

// readEnvironmentOf reads the variables of a unit's text, whatever its command is.
func (s *service) readEnvironmentOf(text string) {
	s.files = []*unitFile{{content: text, headless: true}}
	for st := range s.files[0].settings() {
		if st.fatal {
			s.stop(s.files[0], st, st.syntaxProblem())
			return
		}
	}
	s.readEnvironment()
}

// ParseEnvironmentFile returns the words to which $name expands after an environment file.
func ParseEnvironmentFile(name, text string) ([]kubeletargs.Word, error) {
	return parseVariable(name, text, func(s *service) {
		if p := unloadable("", text); p != nil {
			s.refuse(*p)
			return
		}
		s.readEnvironmentFile("", text)
	})
}

func parseVariable(name, text string, read func(*service)) ([]kubeletargs.Word, error) {
	if err := report.CheckSize(len(text)); err != nil {
		return nil, err
	}
	if err := checkName(name); err != nil {
		return nil, err
	}
	s := newService()
	s.used[name] = true
	read(s)
	s.checkVariables()
	switch v := s.vars[name]; {
	case s.refused:
	case v != nil:
		return s.result(s.split(v))
	case !s.report.Failed(): // or else that error says why
		s.refuse(kubeletargs.Problem{Code: kubeletargs.Unresolved, Cause: s.notAssigned(name)})
	}
	return s.result(nil)
}

// result returns the words or the errors. If systemd would start the program with those very
// words despite the errors, it returns both, and the errors are strict.
func (s *service) result(words []kubeletargs.Word) ([]kubeletargs.Word, error) {
	if !s.report.Failed() {
		return words, nil
	}
	problems := slices.Clone(kubeletargs.ProblemsOf(s.report.Err()))
	markStrict(problems)
	if s.refused || slices.ContainsFunc(problems, func(p kubeletargs.Problem) bool { return !p.Strict }) {
		return nil, s.report.Err()
	}
	return words, problems.Err()
}

// commandResult is result for a command, which does not start without a program.
func (s *service) commandResult(command []kubeletargs.Word) ([]kubeletargs.Word, error) {
	s.refused = s.refused || !starts(command)
	return s.result(command)
}
