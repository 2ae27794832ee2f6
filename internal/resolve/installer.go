package resolve

import (
	"cmp"
	"path"
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// This file enters what the installer's preset gives.

// An ownFlag is a row of the preset's flags that is in effect.
type ownFlag struct {
	*preset.Row
	users *setting.Given // the flag with which it is merged, or nil
	wins  bool           // where both have a key
}

// addInstallersFlags lays the flags of the preset under or over the user's.
func (t *Table) addInstallersFlags() {
	var own []setting.Given
	var replaced []string
	for row := range t.preset.Flags.In(t.Minor) {
		if t.isLeftOut(row) {
			continue
		}
		users := t.flags.Get(row.Setting)
		given := givenBy(row)
		rule := ruleFor(row, users)
		merges := rule == preset.MergesUnder || rule == preset.MergesOver
		switch {
		case users == nil:
		case merges && given.Grammar.Items != nil:
			both := ownFlag{Row: row, users: users, wins: rule == preset.MergesOver}
			t.ownFlags = append(t.ownFlags, both)
			own, replaced = append(own, t.merged(both)), append(replaced, users.Name)
			continue
		case rule == preset.Yields || rule == preset.MergesUnder:
			continue
		case row.Rule != preset.Ignores && row.State == preset.Known && users.Same(&given):
			continue
		default:
			t.Clashes = append(t.Clashes, Clash{Row: row, Flag: users})
			replaced = append(replaced, users.Name)
		}
		if row.Rule == preset.Ignores {
			continue
		}
		t.ownFlags = append(t.ownFlags, ownFlag{Row: row})
		if row.State == preset.Known || row.Value != "" {
			own = append(own, given)
		}
	}
	if own != nil || replaced != nil {
		slices.SortFunc(own, func(a, b setting.Given) int { return cmp.Compare(a.Name, b.Name) })
		t.flags = setting.Merge(setting.Of(own...), setting.Of(t.flags.Given()...).Without(replaced...))
	}
}

// isLeftOut reports whether a flag of the user's keeps the installer from giving a row.
func (t *Table) isLeftOut(row *preset.Row) bool {
	return row.UnlessFlag != kubelet.None && t.Set.Get(row.UnlessFlag) != nil
}

// ruleFor returns the rule by which a row meets the user's flag, which may be nil.
func ruleFor(row *preset.Row, users *setting.Given) preset.Rule {
	switch {
	case row.Rule != preset.AsMarked:
		return row.Rule
	case users != nil && users.Marks.Has(setting.Appended):
		return preset.MergesUnder
	case users != nil && users.Marks.Has(setting.Prepended):
		return preset.MergesOver
	}
	return preset.Yields
}

// merged returns the user's list or map with a row's items, as if the flag were repeated.
func (t *Table) merged(own ownFlag) setting.Given {
	row, users := own.Row, own.users
	under, over := givenBy(row), *users
	over.Replaces, over.Blank = false, false
	if own.wins {
		under, over = over, under
		t.noteHiddenEntries(row, users)
	}
	if !users.Keyed() {
		both := *users
		if !both.Open() {
			items := users.Grammar.Items
			both.Value = items.Join(slices.AppendSeq(slices.Collect(items.Items(under.Value)), items.Items(over.Value))...)
		}
		return both
	}
	both := setting.Merge(setting.Of(under), setting.Of(over))
	if both.Err() != nil { // a placeholder keeps the items from being told apart
		return *users
	}
	return both.Given()[0]
}

// noteHiddenEntries records each entry of the user's flag to which a row gives another value.
func (t *Table) noteHiddenEntries(row *preset.Row, users *setting.Given) {
	if !users.Keyed() {
		return
	}
	_, unknownKeys := row.Unknowns()
	for it := range users.Grammar.Items.Items(users.Value) {
		value, has := users.Grammar.Items.Find(row.Value, it)
		if has && value != it.Value || slices.Contains(unknownKeys, it.Key) {
			t.Clashes = append(t.Clashes, Clash{Row: row, Key: it.Key, Flag: users})
		}
	}
}

func givenBy(row *preset.Row) setting.Given {
	return setting.Given{Flag: setting.FlagOf(row.Setting), Value: row.Value}
}

// ownFlag returns the row of the preset's flags that is in effect for a setting. Its Row is nil if there is none.
func (t *Table) ownFlag(s kubelet.Setting) ownFlag {
	if i := slices.IndexFunc(t.ownFlags, func(own ownFlag) bool { return own.Setting == s }); i >= 0 {
		return t.ownFlags[i]
	}
	return ownFlag{}
}

// InstallersFlag returns the row that gives a setting's flag, if the user has no part in that, or else nil.
func (t *Table) InstallersFlag(s kubelet.Setting) *preset.Row {
	if own := t.ownFlag(s); own.users == nil {
		return own.Row
	}
	return nil
}

// UsersFlag returns the flag that the user gave for a setting, if it reaches kubelet, or else nil.
// It lacks the installer's items, and may be made of one of the user's other keys.
func (t *Table) UsersFlag(s kubelet.Setting) *setting.Given {
	if own := t.ownFlag(s); own.Row != nil {
		return own.users
	}
	return t.Flag(s)
}

// addInstallersFiles adds the main file and the folder that the installer is known to give kubelet.
func (t *Table) addInstallersFiles() {
	own := t.preset.Config
	if own == nil {
		return
	}
	if t.Files.Main == nil && t.namesOwn(kubelet.Config) {
		main := configfile.OfInstaller(t.preset)
		t.Files.Main = &main
	}
	if main := t.Files.Main; main != nil && main.Preset != nil && main.Folder == "" && t.namesOwn(kubelet.Config) {
		placed := *main
		placed.Folder = path.Dir(t.flags.Text(kubelet.Config))
		t.Files.Main = &placed
	}
	if row := t.displaced(kubelet.Config); row != nil && t.Files.Main != nil && t.Files.Main.Preset != nil {
		t.Clashes = append(t.Clashes, Clash{Kind: Unread, Row: row, Flag: t.flags.Get(kubelet.Config)})
		t.Files.Main = nil
	}
	if row := t.displaced(kubelet.ConfigDir); row != nil {
		t.dropInstallersFolder(row)
		return
	}
	t.own.FirstDropIn, t.own.LastDropIn = t.ownFields(own.FirstDropIn), t.ownFields(own.LastDropIn)
	hasOwnDropIn := t.own.FirstDropIn != nil || t.own.LastDropIn != nil
	t.Files.HasDir = t.Files.HasDir || hasOwnDropIn || t.namesOwn(kubelet.ConfigDir)
}

// knownFlag returns the row of the preset's flags that gives a setting a known value, be it in effect or not.
func (t *Table) knownFlag(s kubelet.Setting) *preset.Row {
	row := t.preset.Flags.Find(s, t.Minor)
	if !t.Partial || row == nil || t.isLeftOut(row) || row.State != preset.Known || row.Value == "" {
		return nil
	}
	return row
}

// namesOwn reports whether --config or --config-dir names what the installer writes.
func (t *Table) namesOwn(s kubelet.Setting) bool {
	row := t.knownFlag(s)
	return row != nil && path.Clean(t.flags.Text(s)) == path.Clean(row.Value)
}

// displaced returns the row that names the installer's file or folder, if the user's flag surely names another.
func (t *Table) displaced(s kubelet.Setting) *preset.Row {
	row, users := t.knownFlag(s), t.flags.Get(s)
	if row == nil || row.Rule != preset.Yields || t.namesOwn(s) || users.Open() {
		return nil
	}
	return row
}

// dropInstallersFolder takes out the drop-ins that the installer makes of the user's fields, since
// the user's --config-dir names another folder than the row does.
func (t *Table) dropInstallersFolder(row *preset.Row) {
	isInstallers := func(f configfile.File) bool { return f.Preset != nil }
	if !slices.ContainsFunc(t.Files.DropIns, isInstallers) {
		return
	}
	t.Clashes = append(t.Clashes, Clash{Kind: Unread, Row: row, Flag: t.flags.Get(kubelet.ConfigDir)})
	t.Files.DropIns = slices.DeleteFunc(slices.Clone(t.Files.DropIns), isInstallers)
	t.Files.HasDir = len(t.Files.DropIns) > 0 || t.Files.DirFor != ""
	t.lacksDir = !t.Files.HasDir
}

// ownFields returns the rows that count in the release, with their values as a file has them.
func (t *Table) ownFields(rows preset.Rows) []configfile.OwnField {
	var fields []configfile.OwnField
	for row := range rows.In(t.Minor) {
		if row.Setting.Field(t.Release) == nil || t.isLeftOut(row) {
			continue
		}
		own := configfile.OwnField{Row: row}
		if row.State == preset.Known && row.Rule != preset.Ignores || row.Value != "" {
			own.Node = configfile.Decoded(row.Setting, t.Release, spelt(row, t.Release))
		}
		fields = append(fields, own)
	}
	return fields
}

// spelt returns the value of a row as a config file spells it.
func spelt(row *preset.Row, release int) document.Node {
	kind := row.Setting.Field(release).Type
	_, isList := kind.Item()
	_, isMap := kind.Entry()
	switch {
	case (isList || isMap) && row.Setting.FlagName() == "":
		n, _ := document.ParseJSON([]byte(row.Value)) // the presets' tests see to it
		return n.Placed(func(kubeletargs.Source) kubeletargs.Source { return kubeletargs.Source{} })
	case kind == "float64":
		return document.Literal(row.Value)
	}
	g := givenBy(row)
	return g.Field()
}

// A Clash is a value of the user's that a row of the installer's keeps from kubelet.
type Clash struct {
	Kind ClashKind
	Row  *preset.Row
	Key  string             // if it is one entry of a map
	Flag *setting.Given     // the user's, or nil for a field
	At   kubeletargs.Source // of the field
}

// A ClashKind says how the user's value is lost.
type ClashKind uint8

// The kinds.
const (
	ByRule ClashKind = iota // the row overwrites or ignores it
	ByFlag                  // the row is a flag, which hides the user's field
	Unread                  // the user's flag replaces the row, which names the file or folder with the user's fields
)

// noteHiddenField records what the installer's flag hides of the user's field.
func (t *Table) noteHiddenField(row *preset.Row, v *configfile.Value) {
	given := givenBy(row)
	if v.Invalid || v.SaysNothing() || !changesField(&given, t.Release) && row.State == preset.Known {
		return
	}
	if v.Kind == document.Map && AddsToField(v.Setting) {
		flag := given.Field()
		for _, entry := range v.Children {
			if i := flag.Find(entry.Key); i >= 0 && entry.Line > 0 && !flag.Children[i].Equal(entry) {
				t.Clashes = append(t.Clashes, Clash{Kind: ByFlag, Row: row, Key: entry.Key, At: entry.Source})
			}
		}
	}
	isSame := row.State == preset.Known && !v.Open && t.SaysSame(&given, v)
	if !isSame && !AddsToField(v.Setting) && !t.IsBesideFlag(v.Setting) {
		t.Clashes = append(t.Clashes, Clash{Kind: ByFlag, Row: row, At: v.Source})
	}
}

// lacksValue reports whether a part of the flag depends on the machine, and the user has not given that part.
func (own ownFlag) lacksValue() bool {
	if own.Row == nil {
		return false
	}
	all, _ := own.Unknowns()
	return all || len(own.unknownKeys()) > 0
}

// unknownKeys returns the keys to which the flag gives a value from the machine.
func (own ownFlag) unknownKeys() []string {
	if own.Row == nil {
		return nil
	}
	_, keys := own.Unknowns()
	if own.users == nil || own.wins {
		return keys
	}
	return slices.DeleteFunc(keys, func(key string) bool {
		_, isGiven := own.users.Grammar.Items.Lookup(own.users.Value, key)
		return isGiven
	})
}
