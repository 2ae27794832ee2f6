package config

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Setting is one thing that a flag, a file or an installer told kubelet.
type Setting struct {
	Flag  string `json:"flag,omitempty"`  // without its dashes, if the release has one
	Field string `json:"field,omitempty"` // its path, if the release has one

	// Values holds what is in effect: one value or, for a map or a set, one for each key.
	Values []Value `json:"values"`
	// Overrode holds what was also given, and is not in effect, oldest first.
	Overrode []Value `json:"overrode,omitempty"`
}

// A Value is a setting's value, or that of one key of it, and where that came from.
type Value struct {
	Key  string `json:"key,omitempty"` // in a map or set; for a taint, key:Effect
	Text string `json:"value"`
	From Origin `json:"from"`
	kubeletargs.Source

	// Installer names the installer whose own value this is, and AsFlag says that it gives it as a flag.
	Installer string `json:"installer,omitempty"`
	AsFlag    bool   `json:"asFlag,omitempty"`
	// Unknown says that the installer works the value out from the machine, so there is no Text.
	// With no Key, it stands for any further items of a list or map.
	Unknown bool `json:"unknown,omitempty"`
}

// An Origin is the kind of thing that gave a value.
type Origin string

// The origins.
const (
	FromFlag      Origin = "flag"
	FromFile      Origin = "file"      // the main file or a drop-in
	FromDefault   Origin = "default"   // kubelet's
	FromInstaller Origin = "installer" // a flag or field that an installer gives of its own accord
)

// Name returns what the setting was last called: its flag with dashes, or else its field.
func (s Setting) Name() string {
	byFlag := slices.ContainsFunc(s.Values, func(v Value) bool { return v.From == FromFlag || v.AsFlag })
	if byFlag || s.Field == "" {
		return "--" + s.Flag
	}
	return s.Field
}

// Settings returns each setting that the user or the installer gave, in order of name, with flags
// first. A field that kubelet ignores is not among them, but among the Problems.
func (e Effective) Settings() []Setting {
	if e.table == nil {
		return nil
	}
	var settings []Setting
	given := e.table.Flags()
	for i := range given {
		if g := &given[i]; e.table.FlagOver(g.Setting) == nil {
			settings = append(settings, e.flagSetting(g.Flag, g))
		}
	}
	for s := range kubelet.WithFlags() {
		row := e.table.InstallersFlag(s)
		isUnknown := row != nil && row.State == preset.Unknown && e.table.Flag(s) == nil
		if isUnknown && (s.Field(e.table.Release) == nil || e.table.IsBesideFlag(s)) {
			settings = append(settings, e.flagSetting(setting.FlagOf(s), nil))
		}
	}
	for s := range kubelet.WithFields("") {
		v := e.table.Config.Lookup(s)
		isInstallers := s.Field(e.table.Release) != nil && slices.ContainsFunc(e.table.RowsInEffect(s), e.isInField)
		if v != nil && v.Written != nil || e.table.FlagOver(s) != nil || isInstallers {
			settings = append(settings, shown(e.withInstallers(e.setting(s), s, e.isInField), setting.FlagOf(s)))
		}
	}
	slices.SortStableFunc(settings, func(a, b Setting) int { return strings.Compare(a.Name(), b.Name()) })
	return settings
}

// isInField reports whether a row of a setting that has a field has its effect there.
func (e Effective) isInField(row *preset.Row) bool {
	return !e.table.IsFlag(row) || !e.table.IsBesideFlag(row.Setting) && row.State != preset.Unseen
}

// flagSetting describes a flag that has no say in a field. g is nil if nothing is known of its value.
func (e Effective) flagSetting(f setting.Flag, g *setting.Given) Setting {
	out := Setting{Flag: f.Name}
	if g != nil {
		out.Values, out.Overrode = flagValues(g)
	}
	out.Overrode = append(out.Overrode, e.lostFlagValues(f.Setting)...)
	return shown(e.withInstallers(out, f.Setting, e.table.IsFlag), f)
}

// setting describes a setting that has a field.
func (e Effective) setting(s kubelet.Setting) Setting {
	out := Setting{Field: s.FieldPath()}
	if s.Flag(e.table.Release) != nil {
		out.Flag = s.FlagName()
	}
	out.Values = fileValues(s, e.table.Kept(s))
	var repeats []Value
	if flag := e.table.FlagOver(s); flag != nil {
		var values []Value
		values, repeats = flagValues(flag)
		isDefault := func(v Value) bool { return v.From == FromDefault && (v.Key == "" || e.table.RowOf(s, v.Key) == nil) }
		out.Values = append(slices.DeleteFunc(out.Values, isDefault), values...)
	}

	inEffect := map[Value]bool{}
	for _, v := range out.Values {
		inEffect[v.identity()] = true
	}
	if v := e.table.Config.Lookup(s); v != nil {
		for _, node := range v.Written {
			for _, written := range fileValues(s, node) {
				if !inEffect[written.identity()] {
					out.Overrode = append(out.Overrode, written)
				}
			}
		}
	}
	out.Overrode = slices.Concat(out.Overrode, repeats, e.lostFlagValues(s))
	return out
}

// identity returns what stays the same of a value as kubelet respells it.
func (v Value) identity() Value {
	v.Text, v.Path = "", ""
	return v
}

// fileValues returns a field's value. An empty one is one Value with no text.
func fileValues(s kubelet.Setting, n document.Node) []Value {
	parts := resolve.Parts(s, n)
	if parts == nil {
		parts = []resolve.Part{{Source: n.Source}}
	}
	values := make([]Value, len(parts))
	for i, part := range parts {
		values[i] = Value{Key: part.Key, Text: part.Value, From: FromFile, Source: part.Source}
		if part.Line == 0 {
			values[i].From, values[i].Source = FromDefault, kubeletargs.Source{}
		}
	}
	return values
}

// flagValues returns a flag's value, and those of its repeats that lost.
func flagValues(g *setting.Given) (values, overrode []Value) {
	last := Value{Text: g.Text(), From: FromFlag, Source: g.Locate(kubeletargs.Problem{}).Source}
	if !g.Keyed() || g.Value == "" {
		for i := 0; i < len(g.Origins)-1 && g.Grammar.Repeats == grammar.LastWins; i++ {
			overrode = append(overrode, Value{Text: g.Origins[i].Value(), From: FromFlag, Source: g.Origins[i].Source()})
		}
		return []Value{last}, overrode
	}
	written := writtenParts(g)
	lastWritten := map[string]int{}
	for i, part := range written {
		lastWritten[part.Key] = i
	}
	for it := range g.Grammar.Items.Items(g.Value) {
		v := Value{Key: resolve.KeyOf(it), Text: it.Value, From: FromFlag, Source: last.Source}
		if i, found := lastWritten[v.Key]; found {
			v.Source, written[i].Key = written[i].Source, ""
		}
		values = append(values, v)
	}
	for _, part := range written {
		if part.Key != "" && g.Grammar != &grammar.Headers { // all of whose repeats count
			overrode = append(overrode, Value{Key: part.Key, Text: part.Value, From: FromFlag, Source: part.Source})
		}
	}
	return values, overrode
}

// writtenParts returns the items of a keyed flag in the order in which they were written, repeats included.
func writtenParts(g *setting.Given) []resolve.Part {
	separator := ","
	if g.Grammar == &grammar.ReservedMemory {
		separator = ";"
	}
	var parts []resolve.Part
	for _, origin := range g.Origins {
		for text := range strings.SplitSeq(origin.Value(), separator) {
			canonical, _ := g.Grammar.Read(text) // what is at fault is among the problems
			for it := range g.Grammar.Items.Items(canonical) {
				parts = append(parts, resolve.Part{Key: resolve.KeyOf(it), Value: it.Value, Source: origin.Source()})
			}
		}
	}
	return parts
}

// shown returns s as people may see it.
func shown(s Setting, f setting.Flag) Setting {
	for _, values := range [...][]Value{s.Values, s.Overrode} {
		for i := range values {
			values[i].Text = f.ShownUnder(values[i].Key, values[i].Text)
			values[i].Key = f.ShownKey(values[i].Key)
		}
	}
	return s
}
