package units

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// SplitVariable returns the name in a word of the form $NAME, of which systemd makes any number of arguments.
func SplitVariable(word string) (name string, ok bool) {
	name, ok = strings.CutPrefix(word, "$")
	return name, ok && isName(name)
}

// WholeVariable returns the name in a word of the form ${NAME}, of which systemd makes exactly one argument.
func WholeVariable(word string) (name string, ok bool) {
	inside, isOpened := strings.CutPrefix(word, "${")
	name, isClosed := strings.CutSuffix(inside, "}")
	return name, isOpened && isClosed && isName(name)
}

// A StandIn gives a text for what only the machine knows, such as "${NAME}" or "%H".
type StandIn func(reference string) string

// An OpenCommand is a command that may leave things to the machine.
type OpenCommand struct {
	Words []kubeletargs.Word
	// Blank has the command's variables that Environment= assigns, and says whether it leaves each blank.
	Blank map[string]bool
	// Values has all the variables that it gives a value, but for any that holds flags and is expanded as $NAME.
	Values map[string]bool
	// Unassigned are those that only a drop-in could give: the text has no assignment of them, and names no environment file.
	Unassigned []kubeletargs.Word
	// NeedsFile says that the service does not start without some environment file.
	NeedsFile bool
}

// ParseExecStart is [ParseExecStart] with a stand-in for
// each specifier, and for each variable that the text leaves to other files.
func (standIn StandIn) ParseExecStart(text string) (OpenCommand, error) {
	return standIn.parseExecStart(text, true)
}

// ParseOwnExecStart is [StandIn.ParseExecStart], but a variable that no Environment=
// assigns, even as a blank, is an error. With that error the command lacks only its words.
func (standIn StandIn) ParseOwnExecStart(text string) (OpenCommand, error) {
	return standIn.parseExecStart(text, false)
}

func (standIn StandIn) parseExecStart(text string, takesUnassigned bool) (open OpenCommand, err error) {
	if err := report.CheckSize(len(text)); err != nil {
		return OpenCommand{}, err
	}
	s := openService(text, standIn)
	s.hasUnknownSpecifiers = true
	c := s.commandWithEnvironment()
	if !s.refused {
		open = s.leftOpenBy(c)
		s.assignStandIns(c, func(p piece) bool { return takesUnassigned || open.Blank[p.s] })
		open.Words = s.arguments(c)
	}
	open.Words, err = s.commandResult(open.Words)
	return open, err
}

// leftOpenBy returns all of an open command but its words.
func (s *service) leftOpenBy(c command) OpenCommand {
	last := map[string]*variable{}
	for _, v := range s.assigned {
		last[v.name] = v
	}
	isRequired := func(file setting) bool { return !strings.HasPrefix(file.s[file.value:], "-") }
	open := OpenCommand{Blank: map[string]bool{}, Values: map[string]bool{}, NeedsFile: slices.ContainsFunc(s.unreadFiles, isRequired)}
	for name, v := range last {
		open.Values[name] = !v.isBlank() && !strings.Contains(v.value.s, "$") // which may be a template's
	}
	seen := map[string]bool{}
	for name, arg := range c.references() {
		if _, isSplit := SplitVariable(arg.s); isSplit && open.Values[name] && holdsFlags(last[name].value.s) {
			open.Values[name] = false
		}
		switch v := last[name]; {
		case seen[name]:
		case v != nil:
			open.Blank[name] = v.isBlank()
		case len(s.unreadFiles) == 0 && !s.passed[name] && !setByManager(name):
			open.Unassigned = append(open.Unassigned, kubeletargs.Word{Text: name, Source: c.line.source(arg.start)})
		}
		seen[name] = true
	}
	return open
}

// ParseEnvironment is [ParseEnvironment] with a stand-in for each specifier.
func (standIn StandIn) ParseEnvironment(name, text string) ([]kubeletargs.Word, error) {
	return parseVariable(name, text, func(s *service) {
		s.standIn, s.hasUnknownSpecifiers = standIn, true
		s.readEnvironmentOf(text)
	})
}

func openService(text string, standIn StandIn) *service {
	s := newService()
	s.files, s.isOpen, s.standIn = []*unitFile{{content: text, headless: true}}, true, standIn
	return s
}

// ParseOpenExecStart is [ParseExecStart] for a command that may end in words $NAME which the text does not
// assign. It returns the command before them, and their names. Unless standIn is nil, it gives the
// value of each ${NAME} that the text does not assign either.
func ParseOpenExecStart(text string, standIn StandIn) (command, more []kubeletargs.Word, err error) {
	if err := report.CheckSize(len(text)); err != nil {
		return nil, nil, err
	}
	s := openService(text, standIn)
	c := s.commandWithEnvironment()
	if !s.refused {
		c, more = s.cutUnassigned(c)
		if standIn != nil {
			s.assignStandIns(c, func(p piece) bool { return p.kind == wholeVariable })
		}
		command = s.arguments(c)
	}
	command, err = s.commandResult(command)
	return command, more, err
}

// cutUnassigned returns c without the words $NAME at its end that nothing assigns, and their names.
func (s *service) cutUnassigned(c command) (command, []kubeletargs.Word) {
	var names []kubeletargs.Word
	for len(c.argv) > 1 && !c.has(":") { // with that prefix, systemd expands nothing
		last := c.argv[len(c.argv)-1]
		name, isVariable := SplitVariable(last.s)
		if !isVariable || s.vars[name] != nil {
			break
		}
		names = append(names, kubeletargs.Word{Text: name, Source: c.line.source(last.start)})
		c.argv = slices.Clip(c.argv[:len(c.argv)-1])
	}
	slices.Reverse(names)
	return c, names
}

// assignStandIns gives a value to each variable of c's that has none, if it is wanted.
func (s *service) assignStandIns(c command, isWanted func(piece) bool) {
	for _, arg := range c.argv {
		for p := range c.pieces(arg) {
			if !p.isVariable() || s.vars[p.s] != nil || !isWanted(p) {
				continue
			}
			reference := "${" + p.s + "}"
			if p.kind == splitVariable {
				reference = "$" + p.s
			}
			value := text{s: s.standIn(reference), line: c.line.source(arg.start).Line}
			s.vars[p.s] = &variable{name: p.s, value: value}
		}
	}
}

// forgetBlanks leaves each variable with a blank value to the environment files, which beat Environment= and
// were not read. Any other value is judged as it stands, since it either arrives or is lost: see [service.assign].
func (s *service) forgetBlanks() {
	maps.DeleteFunc(s.vars, func(_ string, v *variable) bool { return v.isBlank() })
}
