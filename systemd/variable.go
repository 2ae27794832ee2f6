package systemd

import (
	"cmp"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/syntax"
)

// A variable is one assignment.
type variable struct {
	name       string
	value      text
	in         text // the line that holds the assignment
	start, end int  // of the assignment in that line
	words      []kubeletargs.Word
}

// problemAt returns a problem with a byte of v's value. Decoding has moved that
// byte, so it is sought in the line together with the name that follows it.
func (v *variable) problemAt(offset int, format string, args ...any) kubeletargs.Problem {
	rest := v.value.s[offset:]
	n := 1
	for n < len(rest) && syntax.IsNameByte(rest[n]) {
		n++
	}
	at := strings.LastIndex(v.in.s[v.start:v.end], rest[:n])
	p := v.in.problem(kubeletargs.Dropped, v.start+max(at, 0), format, args...)
	p.Source = v.value.source(offset)
	return p
}

// assign sets a variable. That a drop-in replaces a value is ordinary. That an
// environment file does is a trap: it wins whatever the order, even when empty.
func (s *service) assign(v *variable, inFile bool) {
	if old := s.vars[v.name]; old != nil && s.used[v.name] && old.value.s != v.value.s && strings.Trim(old.value.s, blanks) != "" {
		p := old.in.problem(kubeletargs.Unused, old.start, "this value of %s never arrives: the assignment at %s replaces it", syntax.Clip(v.name), place(v.in.source(v.start)))
		if inFile || s.alone() {
			p.Code = kubeletargs.Dropped
			s.fail(p)
		} else {
			s.warn(p)
		}
	}
	if s.hasRoom(v.in) {
		s.vars[v.name] = v
		s.assigned = append(s.assigned, v)
	}
}

// unset removes a variable that the given UnsetEnvironment= names.
func (s *service) unset(v *variable, by setting) {
	if s.used[v.name] && v.value.s != "" {
		s.warn(v.in.problem(kubeletargs.Unused, v.start, "UnsetEnvironment= at %s discards this value of %s", place(by.source(0)), syntax.Clip(v.name)))
	}
	delete(s.vars, v.name)
}

// variables returns the assignments that are in force, in order.
func (s *service) variables() []*variable {
	var list []*variable
	for _, v := range s.assigned {
		if s.vars[v.name] == v {
			list = append(list, v)
		}
	}
	return list
}

// checkVariables reports what is wrong with the finished environment.
func (s *service) checkVariables() {
	folded := map[string]string{}
	for name := range s.used {
		if key := strings.ToUpper(name); folded[key] == "" || name < folded[key] {
			folded[key] = name
		}
	}
	for _, v := range s.variables() {
		name := syntax.Clip(v.name)
		switch at := strings.IndexByte(v.value.s, '$'); {
		case len(v.name)+1+len(v.value.s) > syntax.MaxArg:
			s.refuse(v.in.problem(kubeletargs.Limit, v.start, "%s is longer than Linux's limit of %d bytes, so the program cannot start", name, syntax.MaxArg))
		case s.used[v.name]:
			if at >= 0 && !s.alone() {
				p := v.problemAt(at, `systemd expands nothing within %s, and passes this "$" on as it stands`, name)
				p.Code = kubeletargs.Unused
				s.warn(p)
			}
		case v.name == keyEnvironment:
			if meant := s.mentioned(v.value.s); meant != "" {
				s.fail(v.in.problem(kubeletargs.Dropped, v.start, "this sets a variable named %s, and not %s: here an assignment is just NAME=value", name, syntax.Clip(meant)))
			}
		case !strings.HasPrefix(v.value.s, "--"):
		case folded[strings.ToUpper(v.name)] != "":
			meant := syntax.Clip(folded[strings.ToUpper(v.name)])
			s.fail(v.in.problem(kubeletargs.Dropped, v.start, "the flags in %s never arrive: letter case counts, and the variable in use is %s", name, meant))
		default:
			s.warn(v.in.problem(kubeletargs.Unused, v.start, "%s holds flags, but ExecStart= does not expand it", name))
		}
	}
}

// notAssigned says that a text does not assign the named variable, and which it does.
func (s *service) notAssigned(name string) string {
	var names []string
	for _, v := range s.variables() {
		names = append(names, v.name)
	}
	return "the text does not assign " + syntax.Clip(name) + "; it assigns " + cmp.Or(listNames(names), "no variable")
}

// listNames lists the first few names for a message.
func listNames(names []string) string {
	const most = 10
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, syntax.Clip(name))
	}
	if len(names) > most {
		shown = append(shown, "others")
	}
	return strings.Join(shown, ", ")
}
