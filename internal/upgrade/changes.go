package upgrade

import (
	"cmp"
	"maps"
	"strconv"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Change is a default that differs between two releases. It is of a gate, or else of a setting.
type Change struct {
	Gate  string `json:"gate,omitempty"`
	Flag  string `json:"flag,omitempty"`
	Field string `json:"field,omitempty"`
	Key   string `json:"key,omitempty"` // of one entry of a map
	Old   string `json:"old"`
	New   string `json:"new"`
	// Installer names the installer whose default it is. It is empty for one of kubelet's.
	Installer string `json:"installer,omitempty"`
}

// String returns the change for people to read.
func (c Change) String() string {
	text := cmp.Or(c.Field, "--"+c.Flag)
	if c.Key != "" {
		text += " " + c.Key
	}
	text += ": " + cmp.Or(c.Old, "unset") + " -> " + cmp.Or(c.New, "unset")
	switch {
	case c.Gate != "" && c.New == "true":
		text = "gate " + c.Gate + " turns on"
	case c.Gate != "":
		text = "gate " + c.Gate + " turns off"
	}
	if c.Installer != "" {
		text += ", by " + c.Installer
	}
	return text
}

// changes returns how the tables of one place differ in what the user leaves to kubelet or the installer.
// With each change comes whether something that was not shown may give the setting.
func changes(before, after *resolve.Table) map[Change]bool {
	found := map[Change]bool{}
	for s := kubelet.None + 1; s < kubelet.NumSettings; s++ {
		if s == kubelet.FeatureGates || hasNoEffect(s) {
			continue
		}
		for _, change := range settingChanges(before, after, s) {
			found[change] = after.IsUnseen(s)
		}
	}
	// Gates merge by key, so any source that was not shown may add one.
	mayHaveMore := after.IsUnseen(kubelet.FeatureGates) || after.NamesUnseenFile() || after.MayHaveMoreFields() ||
		after.Get(kubelet.FeatureGates).State == resolve.Unknown
	for _, read := range kubelet.GateReads {
		if read.Until < before.Release || read.Since > after.Release {
			continue
		}
		if change, differs := gateChange(before, after, kubelet.FindGate(read.Gate)); differs {
			found[change] = mayHaveMore
		}
	}
	return found
}

func settingChanges(before, after *resolve.Table, s kubelet.Setting) []Change {
	if s.Field(after.Release) == nil && s.Flag(after.Release) == nil {
		return nil
	}
	old, now := valuesOf(before, s), valuesOf(after, s)
	if old == nil || now == nil {
		return nil
	}
	keys := maps.Clone(old)
	maps.Copy(keys, now)
	var list []Change
	for key := range keys {
		installer := cmp.Or(installerOf(after, s, key), installerOf(before, s, key))
		isUsers := installer == "" && (before.Gives(s) || after.Gives(s))
		if old[key] == now[key] || isUsers {
			continue
		}
		f := setting.FlagOf(s)
		list = append(list, Change{
			Flag: s.FlagName(), Field: s.FieldPath(), Key: f.ShownKey(key), Installer: installer,
			Old: f.ShownUnder(key, old[key]), New: f.ShownUnder(key, now[key]),
		})
	}
	return list
}

// valuesOf returns a setting's value by key, or nil if that is not known.
func valuesOf(t *resolve.Table, s kubelet.Setting) map[string]string {
	if all, _ := t.UnknownParts(s); all || t.Get(s).State == resolve.Invalid {
		return nil
	}
	field, flag := s.FieldSpan(), s.FlagSpan()
	switch {
	case field.Since > t.Release && s.Field(field.Since).Gate != "": // it gets its default only when its gate is on
		return map[string]string{}
	// A new setting starts with the default that keeps things as they were, so only a later one is a change.
	case field.Since > t.Release:
		return map[string]string{"": s.Field(field.Since).Default}
	case s.Field(t.Release) == nil && flag.Since > t.Release:
		return map[string]string{"": s.Flag(flag.Since).Default}
	case s.Field(t.Release) == nil:
		return map[string]string{"": t.Get(s).Value}
	}
	values := map[string]string{}
	for _, part := range resolve.Parts(s, t.Effect(s)) {
		values[part.Key] = part.Value
	}
	return values
}

// installerOf returns the name of the installer that gives a value or one entry of it, or "".
func installerOf(t *resolve.Table, s kubelet.Setting, key string) string {
	if row := t.RowOf(s, key); row != nil {
		return t.Installer(row)
	}
	return ""
}

func gateChange(before, after *resolve.Table, gate *kubelet.Gate) (change Change, differs bool) {
	_, isNamed := namedGate(after, gate.Name)
	if isNamed && installerOf(after, kubelet.FeatureGates, gate.Name) == "" {
		return Change{}, false // the user has chosen, and it is a problem if the later release refuses that
	}
	old, now := isOn(before, gate), isOn(after, gate)
	change = Change{Gate: gate.Name, Old: strconv.FormatBool(old), New: strconv.FormatBool(now)}
	for _, t := range [...]*resolve.Table{before, after} {
		if !gate.At(after.Release).Locked() {
			change.Installer = cmp.Or(installerOf(t, kubelet.FeatureGates, gate.Name), change.Installer)
		}
	}
	return change, old != now
}

func namedGate(t *resolve.Table, name string) (on, isNamed bool) {
	value, isNamed := kubelet.FeatureGates.Grammar().Items.Lookup(t.Get(kubelet.FeatureGates).Value, name)
	return value == "true", isNamed
}

// isOn reports whether a kubelet behaves as with the gate on, though its release may not have the gate.
func isOn(t *resolve.Table, gate *kubelet.Gate) bool {
	span, stage := gate.Span(), gate.At(t.Release)
	switch {
	case t.Release > span.Until:
		return gate.At(span.Until).On()
	case stage == kubelet.Absent:
		// A gate that starts out deprecated stands for the old behaviour, and any other for a new one.
		return gate.At(max(span.Since, kubelet.Oldest)) == 'g'
	case stage.Locked():
		return stage.On()
	}
	for _, name := range [...]string{gate.Name, stage.Group()} {
		if on, isNamed := namedGate(t, name); isNamed {
			return on
		}
	}
	return stage.On()
}
