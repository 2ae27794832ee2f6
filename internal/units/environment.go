package units

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// readEnvironment builds the environment as systemd does: Environment=, then the
// environment files, then UnsetEnvironment=.
func (s *service) readEnvironment() {
	lists := s.environmentSettings()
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
	} else if s.unreadFiles = lists[keyEnvironmentFile]; s.isOpen && s.standIn != nil && len(s.unreadFiles) > 0 {
		s.forgetBlanks()
	}
	s.eachWord(lists[keyPassEnvironment], func(_ setting, name string) { s.passed[name] = true })
	s.eachWord(lists[keyUnsetEnvironment], func(st setting, pattern string) {
		name, value, exact := strings.Cut(pattern, "=")
		if v := s.vars[name]; v != nil && (!exact || v.value.s == value) {
			s.unset(v, st)
		}
	})
}

// environmentSettings returns, by key, the settings that follow its last reset.
func (s *service) environmentSettings() map[string][]setting {
	lists := map[string][]setting{}
	for _, st := range s.settings() {
		switch list := lists[st.key]; {
		case st.key == keyExecStart:
		case !slices.Contains(environmentKeys[:], st.key):
			s.noteOther(st)
		case st.resets():
			if len(list) > 0 {
				s.warn(list[len(list)-1].problem(kubeletargs.Unused, 0, "the empty %s= at %s discards this line, and any like it before", st.key, place(st.source(0))))
			}
			delete(lists, st.key)
		case s.hasRoom(st.text):
			lists[st.key] = append(list, st)
		}
	}
	return lists
}

// noteOther reports a line that is none of our settings, if it was meant for a
// variable in use or ends the reading of its file.
func (s *service) noteOther(st setting) {
	key, _, _ := strings.Cut(st.s, "=")
	name := s.mentioned(key)
	why := cmp.Or(st.ignored, "a unit file sets a variable with Environment=")
	if name != "" || st.fatal {
		s.note(ignoredLine(st.text, s.called(name), why), name != "")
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
		owner = cmp.Or(s.mentioned(st.s), owner)
		s.note(ignoredLine(st.text, s.called(owner), st.ignored), s.used[owner])
		return owner
	}
	comment := false // systemd knows none here, but loses nothing by that
	for w := range st.words(st.value, unescapeC) {
		switch name, assigns := assignedName(w.s); {
		case assigns:
			owner, comment = name, false
		case comment:
		case isComment(w.s):
			owner, comment = "", true
			s.warn(st.problem(kubeletargs.Dropped, w.start, "after Environment= nothing starts a comment: systemd ignores these words, but would take a NAME=value among them"))
		default:
			owner = cmp.Or(s.mentioned(name), owner)
		}
		if w.openQuote >= 0 || w.badEscape >= 0 {
			s.noteRestOfLine(st, w, owner)
			break
		}
		t, p := s.specify(st.text, w)
		if p != nil && p.Code != kubeletargs.Unresolved {
			if p.Code == kubeletargs.Syntax {
				p.Cause += ", so systemd drops " + s.assignmentOf(owner)
			}
			s.note(*p, s.used[owner] || p.Code == kubeletargs.Limit)
			continue
		}
		if p != nil && s.used[owner] { // of any other variable, the value need not be known
			s.fail(*p)
		}
		name, assigns := assignedName(t.s)
		switch at := indexNotText(t.s); {
		case !assigns && comment:
		case !assigns:
			s.noteStrayWord(st, w, owner)
		case at >= 0:
			s.note(st.problem(kubeletargs.Dropped, w.start, "an escape gives %s, so systemd drops %s", report.Char(t.s[at:]), s.assignmentOf(name)), s.used[name])
		default:
			s.assign(&variable{name: name, value: t.slice(len(name)+1, len(t.s)), in: st.text, start: w.start, end: w.end}, false)
		}
	}
	return owner
}

// assignedName returns what comes before any "=" in word, and whether word is NAME=value.
func assignedName(word string) (name string, assigns bool) {
	name, _, found := strings.Cut(word, "=")
	return name, found && isName(name)
}

// noteRestOfLine reports the fault in w, at which systemd gives up on an Environment=.
func (s *service) noteRestOfLine(st setting, w word, owner string) {
	at, cause := w.openQuote, "a quote is never closed"
	if w.badEscape >= 0 {
		at, cause = w.badEscape, escapeName(st.s[w.badEscape:])+" is not an escape"
	}
	if !s.used[owner] {
		owner = cmp.Or(s.mentioned(st.s[w.start:]), owner)
	}
	s.note(st.problem(kubeletargs.Syntax, at, "%s, so systemd drops the rest of the line, with %s", cause, s.assignmentOf(owner)), s.used[owner])
}

func (s *service) noteStrayWord(st setting, w word, owner string) {
	p := st.problem(kubeletargs.Dropped, w.start, "systemd ignores a word of Environment= that is not NAME=value")
	if w.s != "" && w.s[0] > '~' {
		p.Cause += ": it starts with " + report.Char(w.s)
	} else if owner != "" {
		p.Cause += `; to keep it in ` + s.called(owner) + `, put quotes around the whole assignment, with no space at "="`
	}
	p.Flag = flagName(w.s)
	s.note(p, s.used[owner] || owner == "" && p.Flag != "")
}

func (s *service) assignmentOf(name string) string {
	if name == "" {
		return "this word"
	}
	return "the assignment of " + s.called(name)
}
