package find

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
	"github.com/kubeletargs/kubeletargs/internal/units"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// A unitCommand says how much of a unit was read with its command.
type unitCommand struct {
	isRead    bool     // the command is one of an installer's programs
	isWhole   bool     // and the unit itself gives all of its variables
	variables []string // or else, those whose values were read with it
}

// execStart reads the command of a unit, which stands in the statement.
func (s *search) execStart(site installer.Site, t source.Text, statement source.Statement) unitCommand {
	_, line, _ := strings.Cut(statement.Text, "=")
	line = strings.TrimLeft(line, " -@:+!")
	own, err := s.parseCommand(t, line)
	isOpen := len(own.Words) == 0 && errors.Is(err, kubeletargs.Unresolved)
	if assignsInBranches(t) {
		own.Values, isOpen = nil, isOpen || len(own.Blank) > 0
	}
	if !isOpen {
		if s.callOfUnit(site, t, own, err) {
			return unitCommand{isRead: true, isWhole: true}
		}
		return unitCommand{isRead: s.noteRefusal(site, t, line, err)}
	}

	// The node's other files, or a template's tool, may give some variables. The command is read with the values of the
	// others and, failing that, with their names, since one such as KUBELET_IMAGE may be all that tells whose it is.
	for _, known := range []map[string]bool{own.Values, nil} {
		filled := t.FillVariablesBut(known)
		command, filledErr := s.parseCommand(filled, line)
		if len(command.Words) > 1 && !slices.ContainsFunc(command.Words[1:], func(w kubeletargs.Word) bool { return isOwnArgument(filled, w) }) {
			break
		}
		expanded := slices.Collect(maps.Keys(command.Blank))
		command.Blank = own.Blank
		if s.callOfUnit(site, filled, command, filledErr) {
			s.noteOfUnit(site, filled, goneOnceFilled(line, err, filledErr))
			return unitCommand{isRead: true, variables: expanded}
		}
		if s.noteRefusal(site, filled, line, filledErr) {
			return unitCommand{isRead: true}
		}
	}
	return unitCommand{}
}

// callOfUnit reads a command that systemd starts despite the error, and reports whether it is one of an installer's programs.
func (s *search) callOfUnit(site installer.Site, t source.Text, command units.OpenCommand, err error) bool {
	first := len(s.places)
	if len(command.Words) == 0 || !s.call(site, t, source.Call{Args: source.ValuesOf(command.Words), IsService: true}, source.Unit) {
		return false
	}
	// A variable that the unit does not even declare may be a template's, which leaves no braces.
	isSystemds := func(name string) bool { return command.Blank[name] }
	for i := first; i < len(s.places); i++ {
		s.places[i].Reading = s.places[i].Reading.WithBracesNoted(t.Mask(), isSystemds, command.NeedsFile)
	}
	problems := slices.Clone(kubeletargs.ProblemsOf(err))
	for i, p := range problems {
		// The specifier may well be meant, as in --node-labels=arch=%a, or be a launcher's.
		if p.Code == kubeletargs.Unresolved && !hasStrayPercent(s.places[first:], t.At(p.Line)) {
			problems[i].Warning, problems[i].Strict = true, false
		}
	}
	s.noteOfUnit(site, t, problems)
	return true
}

// noteRefusal records why systemd does not start a command, and reports whether that is one of an installer's programs.
func (s *search) noteRefusal(site installer.Site, t source.Text, line string, err error) bool {
	if err == nil || errors.Is(err, kubeletargs.Unresolved) {
		return false
	}
	call := roughCall(line)
	if words, err := systemd.ParseExecStart(t.Content); err == nil { // so the fault lies in how the file was saved
		call.Args = source.ValuesOf(words)
	}
	_, isOurs := s.invocationOf(t, call, source.Unit)
	if isOurs {
		s.noteOfUnit(site, t, kubeletargs.ProblemsOf(err))
	}
	return isOurs
}

// parseCommand parses a unit, whose command is the line. Where systemd's own reading is not
// known, or only a verdict is wanted, what the machine fills in is a placeholder.
func (s *search) parseCommand(t source.Text, line string) (units.OpenCommand, error) {
	text := t.AsSaved()
	if folder, _, _ := strings.Cut(line, "/"); t.IsUnknown(folder) { // which becomes an absolute path, as systemd needs it
		text = strings.Replace(text, folder+"/", "/"+folder+"/", 1)
	}
	command, err := units.StandIn(t.Placeholder).ParseOwnExecStart(text)
	if s.options.OnlyJudges {
		return command, err
	}
	if words, exactErr := units.ParseExecStart(text); !errors.Is(exactErr, kubeletargs.Unresolved) {
		command.Words, err = words, exactErr
	}
	return command, err
}

// isOwnArgument reports whether a word of a command says something that its variable, read alone, would not.
func isOwnArgument(t source.Text, w kubeletargs.Word) bool {
	_, isBraced := units.WholeVariable(t.Show(w.Text))
	return isBraced || !t.IsUnknown(w.Text)
}

// hasStrayPercent reports whether an argument of kubelet's on a line has a percent sign that is seldom meant as a specifier.
func hasStrayPercent(places []Place, at kubeletargs.Source) bool {
	return slices.ContainsFunc(places, func(p Place) bool {
		return slices.ContainsFunc(p.Reading.Words, func(w kubeletargs.Word) bool {
			return w.Line == at.Line && units.HasStrayPercent(p.text.Show(w.Text))
		})
	})
}

// goneOnceFilled returns a warning for each flag of a command that systemd misreads unless a tool fills in its variables first.
func goneOnceFilled(line string, before, after error) (warnings kubeletargs.Problems) {
	for _, p := range kubeletargs.ProblemsOf(before) {
		isSame := func(other kubeletargs.Problem) bool { return other.Line == p.Line && other.Flag == p.Flag }
		isInCommand := p.Flag != "" && strings.Contains(line, "--"+p.Flag)
		if p.Code == kubeletargs.Dropped && isInCommand && !slices.ContainsFunc(kubeletargs.ProblemsOf(after), isSame) {
			p.Warning, p.Strict = true, false
			warnings = append(warnings, p)
		}
	}
	return warnings
}

// noteOfUnit records what systemd has against a unit, as far as no template or blank may be the cause.
func (s *search) noteOfUnit(site installer.Site, t source.Text, problems kubeletargs.Problems) {
	var sure kubeletargs.Problems
	for _, p := range problems {
		if startsBranchOfFlags(t, p.Line) {
			s.noteUnread(site, t.At(p.Line), "are in a template that must be rendered first")
			continue
		}
		p.Source = t.Place(p.Source)
		sure = append(sure, p)
	}
	if !s.isNamed {
		doubtBlanks(sure)
	}
	s.note(sure...)
}

// startsBranchOfFlags reports whether a flag starts a statement after a template's "else".
// The line before it, which has no backslash, is then the last of another branch.
func startsBranchOfFlags(t source.Text, line int) bool {
	isFlagThere := func(st source.Statement) bool {
		return st.Line == line && strings.HasPrefix(strings.TrimSpace(st.Text), "-")
	}
	return t.FollowsElse(line) && slices.ContainsFunc(t.Statements(), isFlagThere)
}

// assignsInBranches reports whether a template may write only some of several Environment= settings, in place of the others.
func assignsInBranches(t source.Text) bool {
	hasElse := slices.ContainsFunc(t.Guesses(), func(g source.Guess) bool { return g.IsElse })
	return hasElse && len(commandsUnder("Environment", t.Statements())) > 1
}
