package units

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A variable is one assignment.
type variable struct {
	name       string
	value      text
	in         text // the line that holds the assignment
	start, end int  // of the assignment in that line
	words      []kubeletargs.Word
}

func (v *variable) isBlank() bool { return strings.Trim(v.value.s, blanks) == "" }

// problemAt returns a problem with a byte of v's value. Decoding has moved that
// byte, so it is sought in the line together with the name that follows it.
func (v *variable) problemAt(offset int, format string, args ...any) kubeletargs.Problem {
	rest := v.value.s[offset:]
	n := 1
	for n < len(rest) && chars.Name.Has(rest[n]) {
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
	if old := s.vars[v.name]; old != nil && s.used[v.name] && !keeps(v.value.s, old.value.s) {
		p := old.in.problem(kubeletargs.Unused, old.start, "this value of %s never arrives: the assignment at %s replaces it", report.Clip(v.name), place(v.in.source(v.start)))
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

// keeps reports whether nothing is lost when value replaces old: old is blank or
// the same, or value only adds flags before or after those of old.
func keeps(value, old string) bool {
	if strings.Trim(old, blanks) == "" || value == old {
		return true
	}
	// With quotes or backslashes, equal text may be split otherwise.
	return holdsFlags(old) && kindsIn(value)&(wordSyntax&^blank) == 0 && strings.Contains(" "+value+" --", " "+old+" --")
}

func holdsFlags(value string) bool { return strings.HasPrefix(value[skipBlanks(value, 0):], "--") }

// unset removes a variable that the given UnsetEnvironment= names.
func (s *service) unset(v *variable, by setting) {
	if s.used[v.name] && v.value.s != "" {
		s.warn(v.in.problem(kubeletargs.Unused, v.start, "UnsetEnvironment= at %s discards this value of %s", place(by.source(0)), report.Clip(v.name)))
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
	spellings := s.spellings()
	for _, v := range s.variables() {
		switch at := strings.IndexByte(v.value.s, '$'); {
		case len(v.name)+1+len(v.value.s) > report.MaxArg:
			s.refuse(v.in.problem(kubeletargs.Limit, v.start, "%s is longer than Linux's limit of %d bytes, so the program cannot start", s.called(v.name), report.MaxArg))
		case !s.used[v.name]:
			s.checkUnused(v, spellings)
		case at >= 0 && !s.alone():
			p := v.problemAt(at, `systemd expands nothing within %s, and passes this "$" on as it stands`, report.Clip(v.name))
			p.Code = kubeletargs.Unused
			s.warn(p)
		}
	}
}

// spellings returns the names in use, by their upper case.
func (s *service) spellings() map[string]string {
	names := map[string]string{}
	for name := range s.used {
		if key := strings.ToUpper(name); names[key] == "" || name < names[key] {
			names[key] = name
		}
	}
	return names
}

// checkUnused reports the flags in a variable that nothing expands: as an error
// if they were evidently meant for one that is in use.
func (s *service) checkUnused(v *variable, spellings map[string]string) {
	name := report.Clip(v.name)
	lost := func(format, meant string) {
		s.fail(v.in.problem(kubeletargs.Dropped, v.start, format, name, report.Clip(meant)))
	}
	if meant := s.mentioned(v.value.s); meant != "" && v.name == keyEnvironment {
		lost("this sets a variable named %s, and not %s: here an assignment is just NAME=value", meant)
		return
	}
	if meant := s.buriedIn(v.value.s); meant != "" {
		lost("the value of %s takes in what looks like an assignment of %s, so its flags never arrive; put it on a line of its own", meant)
		return
	}
	if !holdsFlags(v.value.s) {
		return
	}
	if meant := spellings[strings.ToUpper(v.name)]; meant != "" {
		lost("the flags in %s never arrive: letter case counts, and the variable in use is %s", meant)
		return
	}
	if meant := s.nearestVacant(v.name); meant != "" {
		lost("the flags in %s never arrive: the variable in use is %s", meant)
		return
	}
	s.warn(v.in.problem(kubeletargs.Unused, v.start, "%s holds flags, but ExecStart= does not expand it", name))
}

// buriedIn returns the variable in use to which a part of value gives flags.
// Nothing need come before its name, if a line was added to a file with no last line end.
func (s *service) buriedIn(value string) string {
	const longestName = 64
	for {
		before, after, found := strings.Cut(value, "=")
		if !found {
			return ""
		}
		if holdsFlags(strings.TrimLeft(after, `"'`)) {
			for i := max(len(before)-longestName, 0); i < len(before); i++ {
				if s.used[before[i:]] {
					return before[i:]
				}
			}
		}
		value = after
	}
}

// nearestVacant returns the variable in use that has no value and whose name is
// close to the given one, if there is one.
func (s *service) nearestVacant(name string) string {
	const most = 100 // names in use; these bounds keep the search from growing as a square
	if s.alone() && !s.isOpen || len(s.used) > most || s.report.Full() || s.report.FullOfWarnings() {
		return ""
	}
	vacant := slices.DeleteFunc(slices.Sorted(maps.Keys(s.used)), func(used string) bool {
		return s.vars[used] != nil && s.vars[used].value.s != ""
	})
	return report.Nearest(name, slices.Values(vacant))
}

// notAssigned says that a text does not assign the named variable, and which it does.
func (s *service) notAssigned(name string) string {
	var names []string
	for _, v := range s.variables() {
		names = append(names, s.called(v.name))
	}
	return "the text does not assign " + report.Clip(name) + "; it assigns " + cmp.Or(listNames(slices.Compact(names)), "no variable")
}

// listNames lists the first few names for a message.
func listNames(names []string) string {
	const most = 10
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, report.Clip(name))
	}
	if len(names) > most {
		shown = append(shown, "others")
	}
	return strings.Join(shown, ", ")
}
