package installer

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// This file is about a service's command that ends in variables, of which the service manager makes more flags.

// A TemplateParser reads such a command. It returns what stands before the variables, and their names.
// With a mask, a variable that the service manager would fill into a value is a placeholder, and no error.
type TemplateParser func(text, option string, mask *hole.Mask) (r Reading, more []kubeletargs.Word)

// Parse is the [Format.Parse] of a format that has the parser. A set cannot say that more flags follow, so each
// variable is an error. The flags before them are whole, and a waiver may settle for those.
func (parse TemplateParser) Parse(text, option string) Reading {
	reading, more := parse(text, option, nil)
	var r report.Report
	for _, variable := range more {
		name := report.Clip(variable.Text)
		r.Add(kubeletargs.Problem{
			Code: kubeletargs.Unresolved, Strict: true, Source: variable.Source, Key: name,
			Cause: "the command ends in the variable " + name + ", whose flags are not in the text; " +
				"read it as a template, or waive unresolved=" + name + " to get the flags before it",
		})
	}
	reading.Problems = append(reading.Problems, r.Problems()...)
	return reading
}

// ParseForVerdict is the [Format.ParseForVerdict] of a format in which only those variables are filled in.
func (parse TemplateParser) ParseForVerdict(t source.Text, option string) Reading {
	reading, more := parse(t.AsSaved(), option, nil)
	for _, variable := range more {
		variable.Text = t.Placeholder(variable.Text)
		reading.Words = append(reading.Words, variable)
	}
	return reading
}

// AwaitsValue reports whether r ends in a flag that would take the next word for its value.
// A variable in that place does not stand for more flags.
func (r Reading) AwaitsValue() bool {
	return len(r.Words) > 0 && setting.AwaitsValue(r.Words[len(r.Words)-1].Text)
}

// Fence stands on both sides of a placeholder on its way through a writer or a [TemplateParser].
// A shell quotes the word that holds it, no grammar respells it, and no variable's name has it.
const Fence = "*"

// ReadTemplate reads a file in a format that has ParseTemplate. It returns the flags, whose
// values may have placeholders of the given kinds, and the names of the variables that follow them.
func (f Format) ReadTemplate(file, text string, kinds hole.Kinds) (set setting.Set, more []string) {
	mask := hole.NewMask(text, Fence)
	reading, variables := f.parseMasked(text, kinds, mask)
	reading = reading.Relocated(func(at kubeletargs.Source) kubeletargs.Source {
		return report.Within(kubeletargs.Source{File: file}, at)
	})
	return reading.Flags(mask).WithProblems(refusingWholeFlags), TextsOf(variables)
}

func (f Format) parseMasked(text string, kinds hole.Kinds, mask *hole.Mask) (Reading, []kubeletargs.Word) {
	if err := report.CheckSize(len(text)); err != nil {
		return Failed(err), nil
	}
	// Jinja is filled in before any other program reads the text, so no quoting hides it.
	withJinja, fault := (kinds & hole.Jinja).Find(text)
	if fault != nil {
		return Failed(report.Errorf(fault.Code, "%s", fault.Cause)), nil
	}
	text = mask.Hide(withJinja)
	if kinds&hole.Variables == 0 {
		return f.ParseTemplate(text, f.Option, nil)
	}
	return f.ParseTemplate(text, f.Option, mask)
}

// refusingWholeFlags returns the problems with an error for each placeholder that is
// not within a value. A template has no place for it, and would be written without it.
func refusingWholeFlags(problems kubeletargs.Problems) kubeletargs.Problems {
	problems = slices.Clone(problems)
	for i, p := range problems {
		if p.Code == kubeletargs.Unresolved && p.Key == report.Placeholder {
			problems[i].Warning = false
		}
	}
	return problems
}
