package units

import (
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

// ParseOpenExecStart is [ParseExecStart] for a command that may end in words $NAME which the text does not
// assign. It returns the command before them, and their names. Unless standIn is nil, it gives the
// value of each ${NAME} that the text does not assign either.
func ParseOpenExecStart(text string, standIn func(reference string) string) (command, more []kubeletargs.Word, err error) {
	if err := report.CheckSize(len(text)); err != nil {
		return nil, nil, err
	}
	s := newService()
	s.files, s.isOpen = []*unitFile{{content: text, headless: true}}, true
	c := s.commandWithEnvironment()
	if !s.refused {
		c, more = s.cutUnassigned(c)
		if standIn != nil {
			s.assignStandIns(c, standIn)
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

// assignStandIns gives a value to each variable that c has as ${NAME}, and that nothing assigns.
func (s *service) assignStandIns(c command, standIn func(reference string) string) {
	for _, arg := range c.argv {
		for p := range c.pieces(arg) {
			if p.kind == wholeVariable && isName(p.s) && s.vars[p.s] == nil {
				value := text{s: standIn("${" + p.s + "}"), line: c.line.source(arg.start).Line}
				s.vars[p.s] = &variable{name: p.s, value: value}
			}
		}
	}
}
