package setting

import (
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A word that is no flag may be anything, such as another program's secret. It is
// shown only where it is evidently a flag, or a part of one, that may be shown.

// malformed reports a word that starts with a dash, and has no proper name.
func (p *parser) malformed(o Origin, name string, f *report.Fault) {
	problem := kubeletargs.Problem{Code: f.Code, Source: o.Source(), Cause: f.Cause, Fix: respelt(o.text)}
	if strings.HasPrefix(name, "-") {
		problem.Cause = "a flag starts with exactly two dashes"
		problem.Flag = Lookup(PlainName(name)).Setting.FlagName()
	}
	if problem.Fix != "" {
		problem.Text = o.text
		problem.Offset = strings.Index(o.text, name) + f.Offset
	}
	p.previous = Flag{}
	p.wasBare = false
	p.Add(problem)
}

// stray reports a word that is not a flag, at which kubelet would exit.
func (p *parser) stray(o Origin) {
	word := o.text
	previous := p.previous
	subject := "argument " + strconv.Itoa(o.argument-1)
	problem := kubeletargs.Problem{Code: kubeletargs.StrayWord, Source: o.Source(), Fix: respelt(word)}
	if problem.Fix != "" || word == "kubelet" || p.continuesValue(word) {
		subject = report.Quote(word)
		problem.Text = word
	}
	switch {
	case word == "":
		problem.Flag = previous.Name
		problem.Cause = subject + " is empty, as an unset ${VARIABLE} is, and kubelet refuses that"
	case !chars.Alnum.Has(word[0]) && (problem.Fix != "" || word[0] > '~'):
		problem.Cause = subject + " is not a flag: it starts with " + report.Char(word)
	case p.wasBare && previous.Setting == kubelet.None:
		problem.Flag = previous.Name
		problem.Cause = `no kubelet has this flag, so it needs "=" before its value`
		problem.Fix = Respelt(previous.Name, Arg{Value: hole.Literal(word)}, kubelet.AnyRelease)
	case p.wasBare && grammar.Truth(word) == nil:
		problem.Flag = previous.Name
		problem.Cause = "a boolean flag takes no second word"
		problem.Fix = accepted("--" + previous.Name + "=" + word)
	case previous.Name != "" && !p.wasBare && problem.Fix == "":
		problem.Flag = previous.Name
		problem.Cause = subject + " follows the value and is not a flag; a space may have split the value"
	default:
		problem.Cause = subject + " is not a flag, and kubelet takes nothing else"
	}
	p.wasBare = false
	p.previousValue += " " + word[:min(len(word), report.MaxFix)]
	p.Add(problem)
}

// continuesValue reports whether the last flag is a list that would have been valid with the word.
func (p *parser) continuesValue(word string) bool {
	joined := p.previousValue + " " + word
	if p.previous.Shown(joined) != joined || p.previous.Grammar.Items == nil {
		return false
	}
	_, err := p.previous.Grammar.Read(joined)
	return err == nil
}

// respelt returns the argument that a word nearly is, or "" if there is none that may be shown.
func respelt(word string) string {
	word = strings.TrimLeft(strings.Trim(word, "\"' \t\r\n\uFEFF"), "-–—")
	name, value := word, ""
	if end := strings.IndexAny(word, " ="); end >= 0 {
		name, value = word[:end], strings.TrimLeft(word[end:], " =")
		word = name + "=" + value
	}
	if f := Lookup(name); !f.Public() || f.Shown(value) != value {
		return ""
	}
	return accepted("--" + word)
}

// Respelt returns the argument that one with an unknown name was meant to be in a
// release, or "" if there is none that may be shown.
func Respelt(name string, arg Arg, release int) string {
	near := FlagOf(kubelet.NearestFlag(name, release))
	value := arg.Value.String()
	// Any value passes for free text, so there the name alone has to be evidence enough.
	isEvident := near.Grammar != &grammar.Text || near.Setting.IsSpelt(name)
	if !near.Public() || !isEvident || near.Shown(value) != value {
		return ""
	}
	arg.Name = near.Name
	return accepted(arg.String())
}

// accepted returns arg if it parses, and otherwise "". arg is a well-formed flag.
func accepted(arg string) string {
	if len(arg) > report.MaxFix {
		return ""
	}
	var b Builder
	b.AddArgv([]string{arg})
	if b.Failed() {
		return ""
	}
	return arg
}
