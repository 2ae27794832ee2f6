package setting

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// This file tells package report which values are public. The hiding itself is there.
// Which settings are secret, and which keys belong in a map, is for kubelet.Setting.IsPublic to say.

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

// isForeign reports whether an entry's key does not belong in the flag's map, so that its value is not public.
func (f Flag) isForeign(e entry) bool {
	return !strings.Contains(e.key, anyText) && !f.Setting.IsPublic(e.key, e.value)
}

// filledEntries returns the entries in one of the flag's values that are more than a key.
func (f Flag) filledEntries(value string) []entry {
	return slices.DeleteFunc(f.entries(value), func(e entry) bool { return e.value == "" })
}

// Shown returns one of the flag's values as people may see it.
func (f Flag) Shown(value string) string {
	return report.Shown(value, f.owns(value) && !slices.ContainsFunc(f.filledEntries(value), f.isForeign))
}

// ShownUnder returns the value of one key of the flag's map or field, as people may see it.
// The key is "" for a setting that is no map.
func (f Flag) ShownUnder(key, value string) string {
	return report.ShownUnder(key, value, f.Setting.IsPublic(f.exactKey(key), value))
}

// ShownKey returns a key of the flag's map or field, cut short if it may have run on into a secret value.
func (f Flag) ShownKey(key string) string {
	if report.Shown(key, f.Public()) != key || f.hidesInKey(key) {
		return report.KeyName(key)
	}
	return key
}

// hidesInKey reports whether what was read as a key is a foreign entry with the wrong separator, as in token:abc=.
func (f Flag) hidesInKey(key string) bool {
	e := f.entryOf(key)
	return e.value != "" && f.isForeign(e)
}

// exactKey returns a key from structured input, without a NUMA node or a taint's effect.
func (f Flag) exactKey(key string) string {
	before, after, found := strings.Cut(key, ":")
	switch {
	case found && f.Grammar == &grammar.Taints:
		return before
	case found && f.Grammar == &grammar.ReservedMemory:
		return after
	}
	return report.Tidy(key)
}

// Guard returns p, which is about one of the flag's values, with nothing that may not be shown.
func (f Flag) Guard(p kubeletargs.Problem, value string) kubeletargs.Problem {
	if !f.owns(value) {
		return report.Guard(p, value, false)
	}
	return f.guardEntries(p, value, f.filledEntries(value))
}

// GuardEntry is [Flag.Guard] for structured input, where the value is that of p's key alone.
func (f Flag) GuardEntry(p kubeletargs.Problem, value string) kubeletargs.Problem {
	if !f.Public() || p.Key == "" && value == "" {
		return report.Guard(p, value, f.Public())
	}
	if report.Shown(p.Key, true) != p.Key { // an item of a list is its own key, and may have run on as a value does
		return report.Guard(p, p.Key, true)
	}
	return f.guardEntries(p, value, []entry{{key: f.exactKey(p.Key), value: value}})
}

// guardEntries guards a problem with a value of a public flag, which has the given entries.
func (f Flag) guardEntries(p kubeletargs.Problem, value string, entries []entry) kubeletargs.Problem {
	var own, foreign []string // their keys
	for _, e := range entries {
		if f.isForeign(e) {
			foreign = append(foreign, e.key)
		} else {
			own = append(own, e.key)
		}
	}
	if foreign == nil || report.Shown(value, true) != value {
		return report.Guard(p, value, true)
	}
	subject := f.entryOf(p.Key).key
	isForeign := slices.Contains(foreign, subject)
	switch {
	case slices.Contains(own, subject) && !isForeign: // only the excerpt has the other entries
		return report.WithoutText(p)
	case slices.Contains(aboutKeys[:], p.Code) && !f.hidesInKey(p.Key):
		p.Fix = f.entryOf(p.Fix).key
		return report.WithoutText(p)
	case isForeign:
		return report.GuardUnder(p, subject, value)
	}
	return report.GuardUnder(p, f.ShownKey(foreign[0]), value)
}

// aboutKeys are the codes of problems that name a key, and quote no value unless the key belongs.
var aboutKeys = [...]kubeletargs.Code{
	kubeletargs.InvalidKey, kubeletargs.UnknownGate, kubeletargs.ReservedLabel,
	kubeletargs.Conflict, kubeletargs.Unused,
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
