package systemd

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// ParseExecStart returns the command, program first, that text runs. The text is
// one ExecStart= line, or a whole unit file or drop-in; lines before any section
// header count as being in [Service].
//
// Variables come from the text's own Environment= lines. Any other variable, and
// any specifier but %%, is a [kubeletargs.Unresolved] error: see [Resolve].
func ParseExecStart(text string) ([]kubeletargs.Word, error) {
	if err := report.CheckSize(len(text)); err != nil {
		return nil, err
	}
	s := newService()
	s.files = []*unitFile{{content: text, headless: true}}
	return s.result(s.argv())
}

// ParseEnvironment returns the words to which $name expands after text, which is
// one Environment= line, or a whole unit file or drop-in as for [ParseExecStart].
// It is an error if systemd would lose or change anything written for name, and
// a [kubeletargs.Unresolved] one if text does not assign it.
func ParseEnvironment(name, text string) ([]kubeletargs.Word, error) {
	return parseVariable(name, text, func(s *service) {
		s.files = []*unitFile{{content: text, headless: true}}
		for st := range s.files[0].settings() {
			if st.fatal {
				s.stop(s.files[0], st, st.syntaxProblem())
				return
			}
		}
		s.readEnvironment()
	})
}

// ParseEnvironmentFile is [ParseEnvironment] for an environment file, or one line of one.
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

func (s *service) result(words []kubeletargs.Word) ([]kubeletargs.Word, error) {
	if s.report.Failed() {
		return nil, s.report.Err()
	}
	return words, nil
}
