package units

import (
	"io/fs"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/rootfs"
)

// FlagVariables returns the name and line of each variable whose value starts with
// a long option, after the Environment= lines of a unit file or drop-in.
func FlagVariables(text string) []kubeletargs.Word {
	if report.CheckSize(len(text)) != nil {
		return nil
	}
	s := newService()
	s.files = []*unitFile{{content: text, headless: true}}
	s.readEnvironment()
	return namesOf(s.flagVariables())
}

// FileFlagVariables returns the name and line of each variable of an environment
// file whose value starts with a long option.
func FileFlagVariables(text string) []kubeletargs.Word {
	if report.CheckSize(len(text)) != nil {
		return nil
	}
	s := newService()
	s.readEnvironmentFile("", text)
	return namesOf(s.flagVariables())
}

func (s *service) flagVariables() []*variable {
	return slices.DeleteFunc(s.variables(), func(v *variable) bool { return !holdsFlags(v.value.s) })
}

func namesOf(variables []*variable) []kubeletargs.Word {
	var names []kubeletargs.Word
	for _, v := range variables {
		names = append(names, kubeletargs.Word{Text: v.name, Source: v.in.source(v.start)})
	}
	return names
}

// Unread reports the flags in those of the given environment files that a service
// does not read. The files are paths in root, and need not exist. A problem is an
// error if the service's command expands the variable, and otherwise a warning.
// A variable that has the same flags from elsewhere is no problem.
func Unread(root fs.FS, unit string, files ...string) kubeletargs.Problems {
	written := newService()
	written.root = rootfs.New(root)
	var variables []*variable
	for _, name := range files {
		if file, content, err := written.root.Read(name); err == nil {
			clear(written.vars)
			written.readEnvironmentFile(file, content)
			variables = append(variables, written.flagVariables()...)
		}
	}
	if variables == nil {
		return nil
	}

	s := loaded(root, unit)
	if s.refused || s.argv() == nil {
		return nil // Resolve says why
	}
	isRead := map[string]bool{}
	for _, v := range s.assigned {
		isRead[v.in.source(v.start).File] = true
	}
	var r report.Report
	for _, v := range variables {
		at := v.in.source(v.start)
		inForce := s.vars[v.name]
		if isRead[at.File] || inForce != nil && keeps(inForce.value.s, v.value.s) {
			continue
		}
		p := kubeletargs.Problem{Code: kubeletargs.Dropped, Source: at}
		p.Cause = "the flags in " + report.Clip(v.name) + " never arrive: no EnvironmentFile= of the unit names this file"
		if !s.used[v.name] {
			p.Code, p.Warning = kubeletargs.Unused, true
		}
		r.Add(p)
	}
	markStrict(r.Problems())
	return r.Problems()
}
