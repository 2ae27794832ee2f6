package find

import (
	"errors"
	"path"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// shell reads a shell script.
func (s *search) shell(site installer.Site, t source.Text) {
	if s.parsers.Shell == nil {
		s.restOfText(site, t)
		return
	}
	script, err := s.parsers.Shell(t, s.variables)
	isAsRun := t.IsFile() && !isConditional(t.Guesses())
	if errors.Is(err, kubeletargs.Syntax) && isAsRun && s.callsInstaller(t) {
		s.note(kubeletargs.ProblemsOf(err)...)
		return
	}
	s.script(site, t, script, source.Shell)
}

// callsInstaller reports whether a line of a script that cannot be parsed starts with a call of an installer's own program.
func (s *search) callsInstaller(t source.Text) bool {
	for line := range strings.Lines(t.Content) {
		if invocation, ok := s.invocationOf(t, roughCall(line), source.Shell); ok && invocation.Format != "" && !invocation.IsEmpty {
			return true
		}
	}
	return false
}

// roughCall returns the words of a line that its own parser refuses. They only tell whose call it is.
func roughCall(line string) source.Call {
	bare := strings.ReplaceAll(strings.ReplaceAll(line, `"`, ""), "'", "")
	return source.Call{Args: source.Value{{Text: bare}}.Unquoted().Split()}
}

// script reads a script's calls and the files that it writes.
func (s *search) script(site installer.Site, t source.Text, script source.Script, language source.Language) {
	var used []source.Span
	for _, call := range script.Calls {
		if s.call(site, t, call, language) {
			used = append(append(used, call.Typed), source.Assignments(call.Values()...)...)
		}
	}
	var written installer.Findings
	for _, write := range script.Writes {
		file := s.installers.FileAt(write.Text.Name)
		isMessage := write.IsArgument && file == nil
		isLog := write.Text.Unseen != "" && !path.IsAbs(write.Text.Name) // which may be named for a unit
		if isMessage || isLog {
			continue
		}
		inner := installer.Inner{Site: site, Text: write.Text}
		inner.IsWritten = true
		if write.Appends && file != nil && file.Kind != nil { // so it is no whole file of that kind
			inner.Language = file.Language
		}
		written.Texts = append(written.Texts, inner)
		used = append(used, write.Typed...)
	}
	s.follow(written, t, nil)
	s.restOfText(site, t.Blanked(used))
}

// call reads a call, and reports whether it is one of an installer's program.
func (s *search) call(site installer.Site, t source.Text, call source.Call, language source.Language) bool {
	invocation, ok := s.invocationOf(t, call, language)
	if !ok {
		return false
	}
	s.noteVersion(invocation)
	if invocation.IsEmpty {
		return false
	}
	at := t.At(call.Args[0].Word().Line)
	if call.HasBlank {
		s.noteUnread(site, at, "are in a command with a blank such as <name>, which a shell takes for redirections")
		return true
	}
	place := installer.Place{
		Site:    site.For(invocation.Version).Called(invocation.Name),
		At:      at,
		Reading: invocation.Reading.Relocated(t.Place),
		Format:  invocation.Format,
	}
	s.follow(installer.Findings{Places: []installer.Place{place}}, t, t.GuessesAbout(call.Values()...))
	return true
}

// noteVersion records the release that a call installs.
func (s *search) noteVersion(invocation installer.Invocation) {
	if invocation.Version == "" {
		return
	}
	release := installer.Site{}.For(invocation.Version).Release
	if earlier, ok := s.installs[invocation.Format]; ok && earlier != release {
		release = ""
	}
	s.installs[invocation.Format] = release
}

func (s *search) invocationOf(t source.Text, call source.Call, language source.Language) (installer.Invocation, bool) {
	for program := range s.installers.Programs() {
		if program.IsPowerShell != (language == source.PowerShell) {
			continue
		}
		if invocation, ok := program.Read(t, call); ok {
			return invocation, true
		}
	}
	return installer.Invocation{}, false
}

// checkSaving says what a shell would misread in a script that gave the places from the first
// on. It only warns of what Git or Terraform may well undo on the way to the node.
func (s *search) checkSaving(t source.Text, first int) {
	p := kubeletargs.Problem{Code: kubeletargs.Syntax, Warning: true, Source: t.At(1)}
	switch saved := t.AsSaved(); {
	case strings.Contains(t.Content, "\r") && !strings.Contains(t.Content, "\n") && mayGiveSettings(s.Finder, t.Content):
		p.Warning, p.Cause = false, "the lines end in a carriage return alone, so a shell would read them as one"
	case len(s.places) == first || saved == t.Content:
		return
	case strings.ReplaceAll(saved, "\r\n", "\n") == t.Content:
		p.Cause = "the lines end in CRLF, and a shell would take each carriage return for a part of a word"
	default:
		p.Cause = "the script starts with a byte-order mark, which a shell would take for a part of a command"
	}
	s.note(p)
}
