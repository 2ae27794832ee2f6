package systemd

import (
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
		}
		s.note(p, p.Code == kubeletargs.Dropped)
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

// readEnvironment builds the environment as systemd does: Environment=, then the
// environment files, then UnsetEnvironment=.
func (s *service) readEnvironment() {
	lists := map[string][]setting{} // by key, since its last reset
	for _, f := range s.files {
		for st := range f.settings() {
			switch st.key {
			case keyExecStart:
			case keyEnvironment, keyEnvironmentFile, keyUnsetEnvironment, keyPassEnvironment:
				if !st.resets() {
					if s.hasRoom(st.text) {
						lists[st.key] = append(lists[st.key], st)
					}
					continue
				}
				if n := len(lists[st.key]); n > 0 {
					s.warn(lists[st.key][n-1].problem(kubeletargs.Unused, 0, "the empty %s= at %s discards this line, and any like it before", st.key, place(st.source(0))))
				}
				delete(lists, st.key)
			default:
				s.noteOther(st)
			}
		}
	}
	owner := ""
	for _, st := range lists[keyEnvironment] {
		if !st.orphan {
			owner = ""
		}
		owner = s.readAssignments(st, owner)
	}
	if !s.alone() {
		for _, st := range lists[keyEnvironmentFile] {
			s.readEnvironmentFiles(st)
		}
	}
	s.eachWord(lists[keyPassEnvironment], func(_ setting, name string) { s.passed[name] = true })
	s.eachWord(lists[keyUnsetEnvironment], func(st setting, pattern string) {
		name, value, exact := strings.Cut(pattern, "=")
		if v := s.vars[name]; v != nil && (!exact || v.value.s == value) {
			s.unset(v, st)
		}
	})
}

// noteOther reports a line that is none of our settings, if it was meant for a
// variable in use or ends the reading of its file.
func (s *service) noteOther(st setting) {
	key, _, _ := strings.Cut(st.s, "=")
	name := s.mentioned(key)
	if name != "" && st.ignored == "" {
		st.ignored = "a unit file sets a variable with Environment="
	}
	if name != "" || st.fatal {
		s.note(ignoredLine(st, name), name != "")
	}
}

// eachWord calls f with each word that systemd takes from the settings.
func (s *service) eachWord(settings []setting, f func(setting, string)) {
	for _, st := range settings {
		for w := range st.words(st.value, unescapeC) {
			if st.ignored != "" || w.openQuote >= 0 || w.badEscape >= 0 {
				break
			}
			switch t, p := s.specify(st.text, w); {
			case p == nil:
				f(st, t.s)
			case p.Code != kubeletargs.Syntax:
				s.note(*p, p.Code == kubeletargs.Limit || s.mentioned(w.s) != "")
			}
		}
	}
}

// readAssignments reads one Environment=. A word that is no assignment is taken
// for a lost part of the one before it, its owner. It returns the last owner.
func (s *service) readAssignments(st setting, owner string) string {
	if st.ignored != "" {
		if name := s.mentioned(st.s); name != "" {
			owner = name
		}
		s.note(ignoredLine(st, owner), s.used[owner])
		return owner
	}
	comment := false // systemd knows none here, but loses nothing by that
	for w := range st.words(st.value, unescapeC) {
		name, _, assigns := strings.Cut(w.s, "=")
		if assigns = assigns && isName(name); assigns {
			owner, comment = name, false
		} else if comment = comment || isComment(w.s); comment {
			owner = ""
		} else if meant := s.mentioned(name); meant != "" {
			owner = meant
		}
		if w.openQuote >= 0 || w.badEscape >= 0 {
			s.noteRestOfLine(st, w, owner)
			break
		}
		t, p := s.specify(st.text, w)
		if p != nil {
			if p.Code == kubeletargs.Syntax {
				p.Cause += ", so systemd drops " + assignmentOf(owner)
			}
			s.note(*p, s.used[owner] || p.Code == kubeletargs.Limit)
			if p.Code != kubeletargs.Unresolved {
				continue
			}
		}
		name, _, assigns = strings.Cut(t.s, "=")
		switch at := indexNotText(t.s); {
		case !assigns || !isName(name):
			s.noteStrayWord(st, w, owner, comment)
		case at >= 0:
			s.note(st.problem(kubeletargs.Dropped, w.start, "an escape gives %s, so systemd drops %s", syntax.Char(t.s[at:]), assignmentOf(name)), s.used[name])
		default:
			s.assign(&variable{name: name, value: t.slice(len(name)+1, len(t.s)), in: st.text, start: w.start, end: w.end}, false)
		}
	}
	return owner
}

// noteRestOfLine reports the fault in w, at which systemd gives up on an Environment=.
func (s *service) noteRestOfLine(st setting, w word, owner string) {
	at, cause := w.openQuote, "a quote is never closed"
	if w.badEscape >= 0 {
		at, cause = w.badEscape, escapeName(st.s[w.badEscape:])+" is not an escape"
	}
	if !s.used[owner] {
		if later := s.mentioned(st.s[w.start:]); later != "" {
			owner = later
		}
	}
	s.note(st.problem(kubeletargs.Syntax, at, "%s, so systemd drops the rest of the line, with %s", cause, assignmentOf(owner)), s.used[owner])
}

func (s *service) noteStrayWord(st setting, w word, owner string, comment bool) {
	p := st.problem(kubeletargs.Dropped, w.start, "systemd ignores a word of Environment= that is not NAME=value")
	if w.s != "" && w.s[0] > '~' {
		p.Cause += ": it starts with " + syntax.Char(w.s)
	} else if owner != "" {
		p.Cause += `; to keep it in ` + syntax.Clip(owner) + `, put quotes around the whole assignment, with no space at "="`
	}
	p.Flag = flagName(w.s)
	s.note(p, s.used[owner] || owner == "" && !comment && p.Flag != "")
}

func assignmentOf(name string) string {
	if name == "" {
		return "this word"
	}
	return "the assignment of " + syntax.Clip(name)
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
				s.note(v.in.problem(kubeletargs.Dropped, v.start, "this sets a variable named %s, and not %s: here an assignment is just NAME=value", name, syntax.Clip(meant)), true)
			}
		case !strings.HasPrefix(v.value.s, "--"):
		case folded[strings.ToUpper(v.name)] != "":
			meant := syntax.Clip(folded[strings.ToUpper(v.name)])
			s.note(v.in.problem(kubeletargs.Dropped, v.start, "the flags in %s never arrive: letter case counts, and the variable in use is %s", name, meant), true)
		default:
			s.warn(v.in.problem(kubeletargs.Unused, v.start, "%s holds flags, but ExecStart= does not expand it", name))
		}
	}
}

// notAssigned says that a text does not assign the named variable, and which it does.
func (s *service) notAssigned(name string) string {
	const most = 10
	if s.assignedNames == "" {
		var names []string
		for i, v := range s.variables() {
			if i == most {
				names = append(names, "others")
				break
			}
			names = append(names, syntax.Clip(v.name))
		}
		s.assignedNames = "it assigns no variable"
		if names != nil {
			s.assignedNames = "it assigns " + strings.Join(names, ", ")
		}
	}
	return "the text does not assign " + syntax.Clip(name) + "; " + s.assignedNames
}
