package config

import (
	"maps"
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// This file holds what is shown of an installer's own settings.

// withInstallers returns a setting with the installer's values marked as such, and with those added that are
// unknown or that the user overrode. isIn picks its rows, since a flag beside its field is a setting apart.
func (e Effective) withInstallers(out Setting, s kubelet.Setting, isIn func(*preset.Row) bool) Setting {
	for i, v := range out.Values {
		if row := e.table.RowOf(s, v.Key); row != nil && isIn(row) {
			out.Values[i] = e.valueOf(row, v.Key, v.Text)
		}
	}
	openKeys := e.table.OpenKeys(s)
	for _, row := range slices.Backward(e.table.RowsInEffect(s)) {
		for _, v := range e.valuesOf(row) {
			isThere := slices.ContainsFunc(out.Values, func(other Value) bool { return other.Unknown && other.Key == v.Key })
			if v.Unknown && isIn(row) && !isThere && (v.Key == "" || slices.Contains(openKeys, v.Key)) {
				out.Values = append(slices.DeleteFunc(out.Values, Value.isBlank), v)
			}
		}
	}
	var overridden []Value
	for _, row := range e.table.Rows(s) {
		for _, v := range e.valuesOf(row) {
			// What one of the installer's rows takes from another is no concern of the user's.
			isStillInstallers := e.table.RowOf(s, v.Key) != nil || slices.Contains(out.Values, v)
			if isIn(row) && !isStillInstallers {
				overridden = append(overridden, v)
			}
		}
	}
	out.Overrode = append(overridden, out.Overrode...)
	return out
}

// isBlank reports whether v only stands for the lack of any value.
func (v Value) isBlank() bool { return v.Key == "" && v.Text == "" && !v.Unknown }

// valuesOf returns what a row gives: the values that are known, and then those that are not.
func (e Effective) valuesOf(row *preset.Row) []Value {
	if row.State == preset.Unseen {
		return nil
	}
	var values []Value
	for _, part := range e.table.PartsOf(row) {
		values = append(values, e.valueOf(row, part.Key, part.Value))
	}
	all, keys := row.Unknowns()
	if all {
		keys = []string{""}
	}
	for _, key := range keys {
		v := e.valueOf(row, key, "")
		v.Unknown = true
		values = append(values, v)
	}
	return values
}

func (e Effective) valueOf(row *preset.Row, key, text string) Value {
	return Value{Key: key, Text: text, From: FromInstaller, Installer: e.table.Installer(row), AsFlag: e.table.IsFlag(row)}
}

// lostFlagValues returns the values of the user's flag for a setting that the installer overwrites or ignores.
func (e Effective) lostFlagValues(s kubelet.Setting) []Value {
	var lost []Value
	for _, clash := range e.table.Clashes {
		if clash.Flag == nil || clash.Flag.Setting != s || clash.Kind != resolve.ByRule {
			continue
		}
		values, _ := flagValues(clash.Flag)
		lost = append(lost, slices.DeleteFunc(values, func(v Value) bool { return clash.Key != "" && v.Key != clash.Key })...)
	}
	return lost
}

// Unknown names what [Effective.Configuration] leaves out because it depends on the machine or on a placeholder.
// Each name is a field's path, such as "maxPods", or that of one entry of a map, such as "kubeReserved.cpu".
// Of a list or map that is named whole, Configuration has only the items that are sure to be there.
func (e Effective) Unknown() []string {
	if !e.isWhole() {
		return nil
	}
	var names []string
	for s := range kubelet.WithFields("") {
		if s.Field(e.table.Release) == nil {
			continue
		}
		all, keys := e.table.UnknownParts(s)
		if all {
			names = append(names, s.FieldPath())
			continue
		}
		for _, key := range keys {
			names = append(names, s.FieldPath()+"."+setting.FlagOf(s).ShownKey(key))
		}
	}
	return names
}

// usersKeys returns the keys of the entries that the user gives a setting. The empty key stands for a whole value.
func (e Effective) usersKeys(s kubelet.Setting) map[string]bool {
	if !e.table.Gives(s) {
		return nil
	}
	keys := map[string]bool{"": true}
	if items := s.Grammar().Items; items != nil {
		for it := range items.Items(e.table.Get(s).Value) {
			keys[resolve.KeyOf(it)] = true
		}
	}
	for key := range e.parts(s) {
		keys[key] = true
	}
	maps.DeleteFunc(keys, func(key string, _ bool) bool { return e.table.RowOf(s, key) != nil })
	return keys
}
