package setting

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// This file tells package report which values are public. The hiding itself is there.

// Public reports whether the flag's value may be shown. That of an unknown flag
// may not, since the name may be a secret flag's, misspelt.
func (f Flag) Public() bool { return f.Setting != kubelet.None && !f.Setting.Row().Secret }

// owns reports whether a value is public, and evidently all the flag's own. Text that
// was glued to it, as the next line of a file may be, brings an "=" too many.
func (f Flag) owns(value string) bool {
	if !f.Public() {
		return false
	}
	switch items := f.Grammar.Items; {
	case items == nil:
		return !strings.Contains(strings.TrimLeft(value, "="), "=")
	case f.Grammar == &grammar.Sysctls: // where people write the value that a pod would set
		return !strings.Contains(value, "=") || value == strings.ToLower(value) && !strings.Contains(value, " ")
	case items.Sep == 0:
		return !strings.Contains(value, "=")
	}
	for item := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' || r == ';' || r == ' ' }) {
		keyEnds := "=<"
		if f.Grammar.Items.HasEffect {
			keyEnds = "=:"
		}
		afterKey := item[strings.IndexAny(item, keyEnds)+1:]
		if strings.Contains(strings.TrimLeft(afterKey, "="), "=") {
			return false
		}
	}
	return true
}

// Shown returns one of the flag's values as people may see it.
func (f Flag) Shown(value string) string { return report.Shown(value, f.owns(value)) }

// Guard returns p, which is about one of the flag's values, with nothing that may not be shown.
func (f Flag) Guard(p kubeletargs.Problem, value string) kubeletargs.Problem {
	return report.Guard(p, value, f.owns(value))
}

// ShownWords returns a copy of kubelet's arguments as people may see them.
func ShownWords(words []kubeletargs.Word) []kubeletargs.Word {
	shown := make([]kubeletargs.Word, len(words))
	awaitsValue := Flag{}
	for i, w := range words {
		shown[i] = kubeletargs.Word{Text: awaitsValue.Shown(w.Text), Source: w.Source}
		name, start, hasValue := SplitFlag(w.Text)
		isValue := awaitsValue.NeedsValue() && (!looksLikeFlag(w.Text) || !awaitsValue.Public())
		awaitsValue = Flag{}
		switch f := Lookup(name); {
		case isValue:
		case !strings.HasPrefix(w.Text, "-") || scanName(name) != nil:
			shown[i].Text = report.Shown(w.Text, w.Text == "" || w.Text == "--")
		case hasValue:
			shown[i].Text = w.Text[:start] + f.Shown(w.Text[start:])
		default:
			shown[i].Text = w.Text
			awaitsValue = f
		}
	}
	return shown
}
