package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Diff returns how two kubelets differ in what they end up with: first the flags that have
// no field, and then the fields, defaults included. It does not matter what gave a value,
// or what the files that were read are called. If either kubelet cannot read its flags or
// files, it is one change of the kind [flags.Failed].
//
// If only one has a main file, and the other names one or has a Partial target, then the file
// that was not shown is taken to set nothing.
//
// The two may have different installers, whose own settings count. A value that depends on the
// machine differs only from one that the user gives, which is then reported as added or removed.
// [NotCompared] names the others. Labels and taints that an installer applies through the API, as Talos does,
// come last, with the installer's name for them as their Field.
//
// What a running kubelet serves at /configz has only fields, so no other flag is compared with it. If the
// other side is no whole node, as [Read] gives it, only those that it gives are compared.
func Diff(from, to Effective) flags.Changes {
	if !areReadable(from, to) {
		return flags.Changes{{Kind: flags.Failed}}
	}
	if from.isRunning() || to.isRunning() {
		return diffRunning(from, to)
	}
	changes := flags.Diff(from.flagsWithoutFields(), to.flagsWithoutFields())
	for s := range kubelet.WithFlags() {
		isInDoubt := inDoubt(from, to, s)
		changes = slices.DeleteFunc(changes, func(c flags.Change) bool { return c.Flag == s.FlagName() && isInDoubt(c.Key) })
	}
	before, after := from.withFileLike(to), to.withFileLike(from)
	for s := range kubelet.WithFields("") {
		old, now := before.parts(s), after.parts(s)
		isInDoubt := inDoubt(from, to, s)
		for _, parts := range [...]map[string]string{old, now} {
			maps.DeleteFunc(parts, func(key, _ string) bool { return isInDoubt(key) })
		}
		changes = append(changes, diffField(s, old, now)...)
	}
	return append(changes, diffApplied(from.applied(), to.applied())...)
}

func areReadable(a, b Effective) bool {
	return a.table != nil && b.table != nil && !a.refused && !b.refused
}

// diffApplied returns how the labels and taints that go through the API differ, but for those with placeholders.
func diffApplied(from, to []preset.Applied) flags.Changes {
	both := slices.Concat(from, to)
	fields := map[string]bool{}
	for _, a := range both {
		fields[a.Field] = true
	}
	var changes flags.Changes
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		old, now := appliedParts(from, field), appliedParts(to, field)
		for _, a := range both {
			if a.Field == field && a.Unknown {
				delete(old, a.Key)
				delete(now, a.Key)
			}
		}
		shownAs := setting.FlagOf(kubelet.NodeLabels)
		changes = append(changes, diffParts(flags.Change{Field: field}, shownAs, old, now)...)
	}
	return changes
}

func appliedParts(applied []preset.Applied, field string) map[string]string {
	parts := map[string]string{}
	for _, a := range applied {
		if a.Field == field {
			parts[a.Key] = a.Value
		}
	}
	return parts
}

// withFileLike gives e a main file that sets nothing, if the other has one and e's was only not shown. Otherwise
// each default that a file changes, such as the closed read-only port, would seem to be a difference.
func (e Effective) withFileLike(other Effective) Effective {
	files, theirs := e.table.Files, other.table.Files.Main
	if files.Main != nil || theirs == nil || !e.table.Partial && e.table.Set.Text(kubelet.Config) == "" {
		return e
	}
	files.Main = &configfile.File{Root: configfile.Empty(), Preset: theirs.Preset, Installer: theirs.Installer}
	e.table = e.table.With(e.table.Set, files)
	return e
}

// flagsWithoutFields returns the flags whose effect is in no field, and in no file that was read.
func (e Effective) flagsWithoutFields() flags.Set {
	files := e.table.Files
	var kept []setting.Given
	for _, g := range e.table.Flags() {
		isRead := g.Setting == kubelet.Config && files.Main != nil || g.Setting == kubelet.ConfigDir && files.HasDir
		isInField := e.table.FlagOver(g.Setting) != nil || e.table.IsBesideFlag(g.Setting)
		if !isRead && !isInField && !g.IsIgnored() {
			kept = append(kept, g)
		}
	}
	return opaque.As[flags.Set](setting.Of(kept...))
}

// parts returns a field's value by key.
func (e Effective) parts(s kubelet.Setting) map[string]string {
	parts := map[string]string{}
	for _, part := range resolve.Parts(s, e.table.Effect(s)) {
		parts[part.Key] = part.Value
	}
	return parts
}

func diffField(s kubelet.Setting, before, after map[string]string) flags.Changes {
	return diffParts(flags.Change{Flag: s.FlagName(), Field: s.FieldPath()}, setting.FlagOf(s), before, after)
}

// diffParts returns a change of the subject's flag and field for each key that differs.
// The values are compared and shown as f's are.
func diffParts(subject flags.Change, f setting.Flag, before, after map[string]string) flags.Changes {
	var changes flags.Changes
	add := func(kind flags.ChangeKind, key string) {
		changes = append(changes, flags.Change{
			Kind: kind, Flag: subject.Flag, Field: subject.Field, Key: f.ShownKey(key),
			Old: f.ShownUnder(key, before[key]), New: f.ShownUnder(key, after[key]),
		})
	}
	for key, old := range before {
		if now, stays := after[key]; !stays {
			add(flags.Removed, key)
		} else if now != old && !f.Setting.IsReordered(old, now) {
			add(flags.Changed, key)
		}
	}
	for key := range after {
		if _, was := before[key]; !was {
			add(flags.Added, key)
		}
	}
	slices.SortFunc(changes, func(a, b flags.Change) int { return cmp.Compare(a.Key, b.Key) })
	return changes
}
