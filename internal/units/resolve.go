package units

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/rootfs"
)

// Resolve returns the command, program first, that a service runs on the machine under root.
func Resolve(root fs.FS, unit string) ([]kubeletargs.Word, kubeletargs.Problems) {
	s := loaded(root, unit)
	var argv []kubeletargs.Word
	if !s.refused {
		argv = s.argv()
	}
	if s.root.Exhausted() && !s.refused {
		s.noteFile("", "the unit", rootfs.ErrTooMuch)
		argv = nil
	}
	problems := s.report.Problems()
	if starts(argv) {
		markStrict(problems)
	}
	return argv, problems
}

// starts reports whether a command has a program that systemd can look for.
func starts(command []kubeletargs.Word) bool {
	return len(command) > 0 && !strings.Contains(command[0].Text, "$")
}

// markStrict marks the errors of a service that starts, after which it is still known what arguments it gets.
func markStrict(problems kubeletargs.Problems) {
	for i, p := range problems {
		problems[i].Strict = !p.Warning && (p.Strict || p.Code == kubeletargs.Dropped || p.Code == kubeletargs.Syntax)
	}
}

// load reads a unit's main file and its drop-ins.
func (s *service) load(unit string) {
	if !strings.HasSuffix(unit, serviceSuffix) {
		unit += serviceSuffix
	}
	asked, ok := parseUnitName(unit)
	if !ok || asked.templated && asked.instance == "" {
		s.refuse(kubeletargs.Problem{Code: kubeletargs.InvalidKey, Cause: report.Quote(unit) + " is not the name of a service"})
		return
	}
	index := s.indexUnits()
	if s.refused {
		return
	}
	file, name, err := index.find(asked)
	var content string
	if err == nil {
		file, content, err = s.root.Read(file)
	}
	if err == nil && content == "" {
		err = rootfs.Error("is masked: its file is empty, or a link to /dev/null")
	}
	if err != nil {
		s.refuse(rootfs.Problem(kubeletargs.Source{File: file}, "the unit "+report.Clip(unit), err))
		return
	}
	s.asked, s.name, s.files = asked, name, []*unitFile{{name: file, content: content}}
	for _, file := range s.findDropIns(index.dropInDirs(s.root, name)) {
		if file, content, err := s.root.Read(file); err != nil {
			s.noteFile(file, "the drop-in", err)
		} else {
			s.files = append(s.files, &unitFile{name: file, content: content})
		}
	}
}

func (s *service) noteFile(file, subject string, err error) {
	s.noteUnread(rootfs.Problem(kubeletargs.Source{File: file}, subject, err), err)
}

// noteUnread reports a file that systemd can do without. That is an error if
// the file may hold something.
func (s *service) noteUnread(p kubeletargs.Problem, err error) {
	switch {
	case s.refused && errors.Is(err, rootfs.ErrTooMuch): // once is enough
	case p.Code == kubeletargs.Limit:
		s.refuse(p)
	default:
		s.note(p, !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, rootfs.ErrDirectory))
	}
}

// readEnvironmentFiles reads the files that one EnvironmentFile= names.
func (s *service) readEnvironmentFiles(st setting) {
	pattern, optional, ok := s.environmentFilePattern(st)
	if !ok {
		return
	}
	unread := func(name string, err error) {
		if end := strings.IndexAny(name, blanks); end >= 0 {
			name = name[:end+1] + "..." // the rest may be a comment
		}
		p := rootfs.Problem(st.source(0), "the environment file "+report.Quote(name), err)
		p.Text, p.Offset = st.s, st.value
		switch missing := errors.Is(err, fs.ErrNotExist); {
		case !optional && p.Code != kubeletargs.Limit:
			p.Cause += `, and with no "-" before its path the service fails`
			s.refuse(p)
		case !missing:
			s.noteUnread(p, err)
		case strings.ContainsAny(pattern, blanks) && s.mayAssign(st.s[st.value:]):
			p.Cause += ": systemd takes the rest of the line as one path"
			s.fail(p)
		}
	}
	names, err := s.root.Glob(path.Clean("." + pattern))
	if err == nil && names == nil {
		err = fs.ErrNotExist
	}
	if err != nil {
		unread(pattern, err)
	}
	for _, name := range names {
		if file, content, err := s.root.Read(name); err != nil {
			unread("/"+name, err)
		} else if p := unloadable(file, content); p == nil {
			s.readEnvironmentFile(file, content)
		} else if optional {
			s.note(*p, s.mentioned(withoutNUL(content)) != "")
		} else {
			s.refuse(*p)
		}
	}
}

// environmentFilePattern returns the path or pattern of an EnvironmentFile=, and
// whether it has a "-". If there is none to follow, it reports why.
func (s *service) environmentFilePattern(st setting) (pattern string, optional, ok bool) {
	why := st.ignored
	if why == "" {
		value, p := s.specify(st.text, word{text: st.slice(st.value, len(st.s)), start: st.value, end: len(st.s)})
		pattern, optional = strings.CutPrefix(value.s, "-")
		switch {
		case p != nil && p.Code == kubeletargs.Syntax:
			why = p.Cause
		case p != nil:
			s.note(*p, len(s.used) > 0 || p.Code == kubeletargs.Limit)
			return "", false, false
		case !path.IsAbs(pattern):
			why = `the path starts with ` + report.Char(pattern) + `, and not with "/"`
		case slices.Contains(strings.Split(pattern, "/"), "..") || !rootfs.FitsPath(pattern):
			why = `the path holds "..", or is too long`
		default:
			return pattern, optional, true
		}
	}
	s.note(ignoredLine(st.text, "", why), s.mayAssign(st.s[st.value:]))
	return "", false, false
}

// mayAssign reports whether the files that were meant by the value of a faulty
// EnvironmentFile= may set a variable in use. If it names none, they may.
func (s *service) mayAssign(value string) bool {
	named := false
	for field := range strings.FieldsSeq(value) {
		if field = strings.Trim(field, `-="'`); !path.IsAbs(field) {
			continue
		}
		named = true
		names, _ := s.root.Glob(path.Clean("." + path.Clean(field)))
		for _, name := range names {
			if _, content, _ := s.root.Read(name); s.mentioned(content) != "" {
				return true
			}
		}
	}
	return !named && len(s.used) > 0
}
