package find

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
	"github.com/kubeletargs/kubeletargs/internal/units"
)

// unit reads a unit file or drop-in: its command if that is known in full, and otherwise each of kubelet's variables too.
func (s *search) unit(site installer.Site, t source.Text) {
	statements := t.Statements()
	var used []source.Span
	var command unitCommand
	for _, st := range commandsUnder("ExecStartPre", statements) { // which may start a container that outlives it
		if !t.Spend(len(t.Content)) { // each is a pass over the text
			break
		}
		if s.execStart(site, asOnlyCommand(t, st, statements), st).isRead {
			used = append(used, st.Typed)
		}
	}
	for _, branch := range branchesOf(t, commandsUnder("ExecStart", statements)) {
		if command = s.execStart(site, branch.text, branch.statements[len(branch.statements)-1]); command.isRead {
			used = append(used, spansOf(branch.statements)...)
		}
	}
	if command.isWhole {
		used = append(used, spansOf(commandsUnder("Environment", statements))...)
	} else {
		parse := units.ParseEnvironment
		if s.options.OnlyJudges {
			parse = units.StandIn(t.Placeholder).ParseEnvironment
		}
		used = append(used, s.variablesIn(site, t, units.FlagVariables(t.Content), command.variables, parse)...)
	}
	s.restOfText(site, t.Blanked(used))
}

// commandsUnder returns the statements that give a key a value.
func commandsUnder(key string, statements []source.Statement) []source.Statement {
	return slices.DeleteFunc(slices.Clone(statements), func(st source.Statement) bool {
		name, value, _ := strings.Cut(st.Text, "=")
		return strings.TrimSpace(name) != key || strings.TrimSpace(value) == ""
	})
}

// asOnlyCommand returns a unit with one ExecStartPre= in the place of its ExecStart=. Systemd reads the two alike.
func asOnlyCommand(t source.Text, command source.Statement, statements []source.Statement) source.Text {
	others := slices.DeleteFunc(slices.Clone(statements), func(st source.Statement) bool {
		return st.Typed == command.Typed || !strings.HasPrefix(strings.TrimSpace(st.Text), "ExecStart")
	})
	t = t.Blanked(spansOf(others))
	before, after := t.Content[:command.Typed.Start], t.Content[command.Typed.Start:]
	t.Content = before + strings.Replace(after, "ExecStartPre", "ExecStart   ", 1)
	return t
}

// environment reads each of kubelet's variables in an environment file.
func (s *search) environment(site installer.Site, t source.Text) {
	used := s.variablesIn(site, t, units.FileFlagVariables(t.Content), nil, units.ParseEnvironmentFile)
	s.restOfText(site, t.Blanked(used))
}

// variablesIn reads each variable alone that an installer gives kubelet, and returns where they were typed.
// Those that hold flags are given, since a variable that is known only by a pattern must be one of them.
// So are those that have been read as a part of the command.
func (s *search) variablesIn(
	site installer.Site, t source.Text, withFlags []kubeletargs.Word, inCommand []string,
	parse func(name, text string) ([]kubeletargs.Word, error),
) (used []source.Span) {
	names := installer.TextsOf(withFlags)
	for v := range s.installers.Variables() {
		if !slices.Contains(names, v.Name) {
			names = append(names, v.Name)
		}
	}
	statements := t.Statements()
	passed := passedToKubelet(statements)
	for _, name := range inCommand {
		if !t.Spend(len(t.Content)) { // each is a pass over the text
			break
		}
		used = append(used, spansOf(assignmentsOf(name, statements))...)
		names = slices.DeleteFunc(names, func(other string) bool { return other == name })
	}
	for _, name := range names {
		variable, isSure := s.installers.Variable(name)
		if slices.Contains(passed, name) {
			variable, isSure = cmp.Or(variable, &installer.Variable{Name: name}), true
		}
		if variable == nil || !strings.Contains(t.Content, name+"=") || !t.Spend(len(t.Content)) { // each is a pass over the text
			continue
		}
		for _, branch := range branchesOf(t, assignmentsOf(name, statements)) {
			words, err := parse(name, branch.text.AsSaved())
			reading := variable.Read(installer.Reading{Words: words, Problems: kubeletargs.ProblemsOf(err)})
			at := t.At(branch.statements[0].Line)
			place := installer.Place{Site: site.Called(name), At: at, Reading: reading.Relocated(branch.text.Place), Variable: name}

			typed := spansOf(branch.statements)
			if len(words) > 0 && branch.text.Content == t.Content { // a quoted value may go on over more lines
				typed = append(typed, t.SpanOf(words[0].Line, words[len(words)-1].Line))
			}
			used = append(used, typed...)
			if err != nil { // the fault is ours to report only if the variable is kubelet's
				words = roughValue(name, branch.statements)
			}
			if !isSure && !installer.SeemKubelets(t, words) {
				s.noteUnread(site, at, "are in a variable that may be for another program")
				continue
			}
			s.follow(installer.Findings{Places: []installer.Place{place}}, t, t.GuessesAt(typed))
		}
	}
	return used
}

// passedToKubelet returns the names of the variables that are whole arguments of kubelet in a unit's command.
func passedToKubelet(statements []source.Statement) (names []string) {
	for _, st := range commandsUnder("ExecStart", statements) {
		_, command, _ := strings.Cut(st.Text, "=")
		args, _ := installer.KubeletArguments(source.Words(roughCall(command).Args))
		for _, arg := range args {
			if name, isVariable := strings.CutPrefix(arg.Text, "$"); isVariable {
				names = append(names, strings.Trim(name, "{}"))
			}
		}
	}
	return names
}

// roughValue returns the words of assignments that their own parser refuses. They only tell whose variable it is.
func roughValue(name string, assignments []source.Statement) (words []kubeletargs.Word) {
	for _, st := range assignments {
		_, value, _ := strings.Cut(st.Text, name+"=")
		words = append(words, source.Words(roughCall(value).Args)...)
	}
	return words
}

func assignmentsOf(name string, statements []source.Statement) []source.Statement {
	return slices.DeleteFunc(slices.Clone(statements), func(st source.Statement) bool { return !assigns(st.Text, name) })
}

// assigns reports whether a statement has "name=", with nothing of another name before it.
func assigns(statement, name string) bool {
	before, _, found := strings.Cut(statement, name+"=")
	return found && (before == "" || !chars.Name.Has(before[len(before)-1]))
}

// A branch is a text in which some statements count together.
type branch struct {
	text       source.Text
	statements []source.Statement
}

// branchesOf returns the text with the statements or, if it is a template that may write only one of them, each alone.
func branchesOf(t source.Text, statements []source.Statement) []branch {
	if len(statements) == 0 {
		return nil
	}
	if len(statements) == 1 || !isConditional(t.Guesses()) {
		return []branch{{text: t, statements: statements}}
	}
	branches := make([]branch, len(statements))
	for i, st := range statements {
		branches[i] = branch{text: t.Part(st.Line, st.Text), statements: statements[i : i+1]}
	}
	return branches
}

func spansOf(statements []source.Statement) []source.Span {
	spans := make([]source.Span, len(statements))
	for i, st := range statements {
		spans[i] = st.Typed
	}
	return spans
}
