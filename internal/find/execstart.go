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
	words := own.Words
	read := unitCommand{isRead: true, isWhole: len(words) > 0}
	var doubts kubeletargs.Problems
	if len(words) == 0 && errors.Is(err, kubeletargs.Unresolved) { // the node's other files, or a template's tool, may give the variables
		t = t.FillVariablesBut(own.Values)
		filled, filledErr := s.parseCommand(t, line)
		doubts = goneOnceFilled(kubeletargs.ProblemsOf(err), kubeletargs.ProblemsOf(filledErr))
		words, err = filled.Words, filledErr
		read.variables = slices.Collect(maps.Keys(filled.Blank))
		if len(words) > 1 && !slices.ContainsFunc(words[1:], func(w kubeletargs.Word) bool { return isOwnArgument(t, w) }) {
			return unitCommand{}
		}
	}

	first := len(s.places)
	if len(words) > 0 && s.call(site, t, source.Call{Args: source.ValuesOf(words), IsService: true}, source.Unit) {
		// A variable that the unit does not even declare may be a template's, which leaves no braces.
		isSystemds := func(name string) bool { return own.Blank[name] }
		for i := first; i < len(s.places); i++ {
			s.places[i].Reading = s.places[i].Reading.WithBracesNoted(t.Mask(), isSystemds, own.NeedsFile)
		}
		problems := kubeletargs.ProblemsOf(err) // which systemd starts it despite
		for i, p := range problems {
			// A specifier may be for a launcher, as in Podman's --user=%U.
			if p.Code == kubeletargs.Unresolved && !hasPercentAt(s.places[first:], t.At(p.Line)) {
				problems[i].Warning, problems[i].Strict = true, false
			}
		}
		s.noteOfUnit(site, t, append(problems, doubts...))
		return read
	}
	if err == nil {
		return unitCommand{}
	}

	call := roughCall(line)
	if words, err := systemd.ParseExecStart(t.Content); err == nil { // so the fault lies in how the file was saved
		call.Args = source.ValuesOf(words)
	}
	if _, isOurs := s.invocationOf(t, call, source.Unit); !isOurs || errors.Is(err, kubeletargs.Unresolved) {
		return unitCommand{}
	}
	s.noteOfUnit(site, t, kubeletargs.ProblemsOf(err))
	return unitCommand{isRead: true}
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

// hasPercentAt reports whether an argument of kubelet's on a line was written with a percent sign.
func hasPercentAt(places []Place, at kubeletargs.Source) bool {
	return slices.ContainsFunc(places, func(p Place) bool {
		return slices.ContainsFunc(p.Reading.Words, func(w kubeletargs.Word) bool {
			return w.Line == at.Line && strings.Contains(p.text.Show(w.Text), "%")
		})
	})
}

// goneOnceFilled returns a warning for each flag that systemd misreads unless a tool fills in its variables first.
func goneOnceFilled(before, after kubeletargs.Problems) (warnings kubeletargs.Problems) {
	for _, p := range before {
		remains := slices.ContainsFunc(after, func(other kubeletargs.Problem) bool { return other.Line == p.Line && other.Flag == p.Flag })
		if p.Code == kubeletargs.Dropped && p.Flag != "" && !remains {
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

// startsBranchOfFlags reports whether a flag starts a statement after a template's directive.
// The line before it, which has no backslash, may then be the last of another branch.
func startsBranchOfFlags(t source.Text, line int) bool {
	isFlagThere := func(st source.Statement) bool {
		return st.Line == line && strings.HasPrefix(strings.TrimSpace(st.Text), "-")
	}
	return line > 1 && t.HasDirectiveBetween(line-1, line) && slices.ContainsFunc(t.Statements(), isFlagThere)
}
