package installer

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/source"
	"github.com/kubeletargs/kubeletargs/shellquote"
)

// This file is about reading a format's text for a verdict, which needs no value of what the machine fills in.

// ReadForVerdict reads a text that is one place. Whatever the format's route fills in becomes a placeholder of t's.
func (f Format) ReadForVerdict(t source.Text) Reading {
	switch {
	case f.ParseForVerdict != nil:
		return f.ParseForVerdict(t, f.Option)
	case f.Variable == ShellVariable:
		return f.Parse(withoutShellVariables(t), f.Option)
	}
	return f.Parse(t.AsSaved(), f.Option)
}

// withoutShellVariables returns a shell's words with a token for each variable that it would expand.
// Those are the ones that [shellquote.Split] refuses, which names the first in each word.
func withoutShellVariables(t source.Text) string {
	text := t.AsSaved()
	for {
		_, err := shellquote.Split(text)
		var filled strings.Builder
		done := 0
		for _, p := range kubeletargs.ProblemsOf(err) {
			if p.Code != kubeletargs.Unresolved || p.Offset < done {
				continue
			}
			if variable := source.VariableAt(text, p.Offset); variable != "" {
				filled.WriteString(text[done:p.Offset] + t.Placeholder(variable))
				done = p.Offset + len(variable)
			}
		}
		if done == 0 || !t.Spend(len(text)) { // each round is a pass over the text
			return text
		}
		text = filled.String() + text[done:]
	}
}
