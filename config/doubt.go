package config

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// This file holds what cannot be compared of two kubelets.

// NotCompared names the settings in which two kubelets may differ though [Diff] does not say so, since a side's value
// depends on the machine or on a placeholder, or was not shown. The names are as for [Effective.Unknown], or are flags
// with their dashes, and any key after a space. A value that one installer works out on both sides is taken
// to be the same.
//
// It returns nil if Diff fails, or if a side is what a running kubelet serves.
func NotCompared(from, to Effective) []string {
	if !areReadable(from, to) || from.isRunning() || to.isRunning() {
		return nil
	}
	var names []string
	for s := range kubelet.WithFlags() {
		if s.Field(from.table.Release) == nil {
			names = append(names, namesInDoubt(from, to, s, "--"+s.FlagName())...)
		}
	}
	for s := range kubelet.WithFields("") {
		if s.Field(from.table.Release) != nil {
			names = append(names, namesInDoubt(from, to, s, s.FieldPath())...)
		}
	}
	for _, a := range slices.Concat(from.applied(), to.applied()) {
		if a.Unknown {
			names = append(names, a.Field)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// namesInDoubt returns the setting's name if any part of it may differ unseen, or else a name for each key that may.
func namesInDoubt(a, b Effective, s kubelet.Setting, name string) []string {
	ofA, ofB := a.doubtOf(s, b), b.doubtOf(s, a)
	isAlike := ofA.installer != "" && ofA.installer == ofB.installer
	isInDoubt := inDoubt(a, b, s)
	if (ofA.all || ofB.all) && (!isAlike || ofA.all != ofB.all) {
		if isInDoubt("") || s.Grammar().Items.Keyed() { // the user's entries do not settle the others
			return []string{name}
		}
		return nil
	}
	separator := "."
	if strings.HasPrefix(name, "--") {
		separator = " "
	}
	var names []string
	for _, key := range slices.Concat(ofA.keys, ofB.keys) {
		if isInDoubt(key) && (!isAlike || ofA.covers(key) != ofB.covers(key)) {
			names = append(names, name+separator+setting.FlagOf(s).ShownKey(key))
		}
	}
	return names
}

// A doubt is what is not known of one kubelet's setting.
type doubt struct {
	all       bool     // the value, or which entries there are beyond the sure ones
	keys      []string // of the entries whose values are not known
	sure      []string // the keys of the entries that are known even so
	installer string   // whose row has the last word, if any
}

func (d doubt) covers(key string) bool {
	return d.all && !slices.Contains(d.sure, key) || slices.Contains(d.keys, key)
}

// doubtOf returns what is unknown of a setting. All of it is, if it is unseen while the other's installer gives it.
func (e Effective) doubtOf(s kubelet.Setting, other Effective) doubt {
	if !e.table.IsSet(s) && e.table.IsUnseen(s) && other.table.RowsInEffect(s) != nil {
		return doubt{all: true}
	}
	var d doubt
	d.all, d.keys = e.table.UnknownParts(s)
	rows := e.table.RowsInEffect(s)
	if len(rows) == 0 {
		return d
	}
	last := rows[len(rows)-1] // what is unknown of which may replace any entry of an earlier row
	d.installer = e.table.Installer(last)
	for _, part := range e.table.PartsOf(last) {
		if part.Key != "" && e.table.RowOf(s, part.Key) == last {
			d.sure = append(d.sure, part.Key)
		}
	}
	return d
}

// inDoubt returns a function that reports whether two kubelets may, for all that is known, have the same value
// for a setting or for one key of it. That is so if the user gives neither, and a side's is not known.
func inDoubt(a, b Effective, s kubelet.Setting) func(key string) bool {
	ofA, ofB := a.doubtOf(s, b), b.doubtOf(s, a)
	if !ofA.all && !ofB.all && len(ofA.keys)+len(ofB.keys) == 0 {
		return func(string) bool { return false }
	}
	inA, inB := a.usersKeys(s), b.usersKeys(s)
	return func(key string) bool { return (ofA.covers(key) || ofB.covers(key)) && !inA[key] && !inB[key] }
}

// applied returns the labels and taints that the installer applies through the API.
func (e Effective) applied() []preset.Applied { return e.table.Set.Preset().Applied }
