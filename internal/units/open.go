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
// assign. It returns the command before them, and an Unresolved problem for each, whose Key is the name.
func ParseOpenExecStart(text string) (command []kubeletargs.Word, more kubeletargs.Problems, err error) {
	if err := report.CheckSize(len(text)); err != nil {
		return nil, nil, err
	}
	s := newService()
	s.files = []*unitFile{{content: text, headless: true}}
	c := s.commandWithEnvironment()
	if !s.refused {
		c, more = s.cutUnassigned(c)
		command = s.arguments(c)
	}
	command, err = s.commandResult(command)
	return command, more, err
}

// cutUnassigned returns c without the words $NAME at its end that nothing assigns, and a problem for each.
func (s *service) cutUnassigned(c command) (command, kubeletargs.Problems) {
	isUnassigned := func(arg argument) bool {
		name, isVariable := SplitVariable(arg.s)
		return isVariable && s.vars[name] == nil && !c.has(":") // with that prefix, systemd expands nothing
	}
	end := len(c.argv)
	for end > 1 && isUnassigned(c.argv[end-1]) {
		end--
	}
	var r report.Report
	for _, arg := range c.argv[end:] {
		if r.Full() {
			break
		}
		name, _ := SplitVariable(arg.s)
		p := c.line.problem(kubeletargs.Unresolved, arg.start, "the command ends in a variable that was not read: %s",
			s.notAssigned(name))
		p.Key = report.Clip(name)
		r.Add(p)
	}
	c.argv = slices.Clip(c.argv[:end])
	return c, r.Problems()
}
