package resolve

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// An Entry is what kubelet ends up with for one setting.
type Entry struct {
	State State
	From  Origin
	// Value is the canonical text of the setting's flag. If the value is [Unknown] or
	// [Invalid], it holds only those items of a list that are sure to be there.
	Value string
	// Given is the user's flag or field, and is nil if there is neither. A flag's has
	// its places; those of a field are in [Table.Config].
	Given *setting.Given
}

// A State says how sure an entry's value is.
type State uint8

// The states. Where several apply, an entry has the last.
const (
	Default State = iota // kubelet or the installer chose the value
	Given                // the user did
	Unseen               // either did, but flags or a file that were not shown may change it
	Unknown              // it has a placeholder, or depends on the machine
	Invalid              // a field gives it, and is at fault
)

// An Origin is the kind of source that has the last word on a value.
type Origin uint8

// The origins.
const (
	FromKubelet   Origin = iota // its default
	FromInstaller               // a row of its preset
	FromField                   // a field in one of the user's files
	FromFlag                    // one of the user's flags, or one that the installer makes of the user's keys
)

// Get returns the entry of a setting.
func (t *Table) Get(s kubelet.Setting) Entry {
	e := t.find(s)
	if e.State < Unseen && t.isUnseen(s, e) {
		e.State = Unseen
	}
	return e
}

// Gives reports whether the user gives a setting, and does not leave it to kubelet or the installer.
func (t *Table) Gives(s kubelet.Setting) bool { return t.fieldIndex[s] > 0 || t.UsersFlag(s) != nil }

// IsSet reports whether the user or the installer gives a setting.
func (t *Table) IsSet(s kubelet.Setting) bool {
	v := t.Config.Lookup(s)
	return t.fieldIndex[s] > 0 || t.flagIndex[s] > 0 || v != nil && v.Rows != nil || t.ownFlag(s).Row != nil
}

// IsUnseen reports whether flags or a file that were not shown may change a setting,
// which its state does not say if it is also [Unknown] or [Invalid].
func (t *Table) IsUnseen(s kubelet.Setting) bool { return t.isUnseen(s, t.find(s)) }

// find returns a setting's entry by what was shown.
func (t *Table) find(s kubelet.Setting) Entry {
	own := t.ownFlag(s)
	var e Entry
	switch {
	case t.fieldIndex[s] > 0:
		e = t.fields[t.fieldIndex[s]-1].Entry
	case own.Row != nil && own.users == nil:
		return t.installersEntry(own.Row)
	case t.Flag(s) != nil:
		e = flagEntry(t.Flag(s))
	default:
		return t.defaultEntry(s)
	}
	if own.lacksValue() {
		e.State = max(e.State, Unknown)
	}
	return e
}

// defaultEntry returns the entry of a setting that has no flag, and no field of the user's.
func (t *Table) defaultEntry(s kubelet.Setting) Entry {
	var e Entry
	if t.HasField(s) {
		e = t.fieldDefault(s)
	} else if flag := s.Flag(t.Release); flag != nil {
		e.Value = flag.Default
	}
	if t.Conditional {
		e.State, e.Value = Unknown, ""
	}
	return e
}

var rowStates = [...]State{preset.Known: Default, preset.Unknown: Unknown, preset.Unseen: Unseen}

// installersEntry returns the entry of a flag that only the installer gives.
func (t *Table) installersEntry(row *preset.Row) Entry {
	e := Entry{State: rowStates[row.State], From: FromInstaller, Value: row.Value}
	if v := t.Config.Lookup(row.Setting); v != nil && AddsToField(row.Setting) {
		e.Value, _ = ReadField(row.Setting.Grammar(), t.Node(row.Setting))
		if v.IsUnknown() {
			e.State = Unknown
		}
	}
	return e
}

func flagEntry(g *setting.Given) Entry {
	e := Entry{State: Given, From: FromFlag, Value: g.Value, Given: g}
	if g.Verbatim != nil {
		e.State = Unknown
	}
	return e
}

// HasField reports whether kubelet has files, and in them a field for the setting.
func (t *Table) HasField(s kubelet.Setting) bool { return t.HasFiles() && s.Field(t.Release) != nil }

// fieldDefault returns the entry of a field that the user's files leave out.
func (t *Table) fieldDefault(s kubelet.Setting) Entry {
	var e Entry
	e.Value, _ = ReadField(s.Grammar(), t.Config.Node(s))
	v := t.Config.Lookup(s)
	if v != nil && v.Rows != nil {
		e.From = FromInstaller
	}
	if t.Config.Incomplete || v != nil && v.IsUnknown() {
		e.State = Unknown
	}
	return e
}

func (t *Table) isUnseen(s kubelet.Setting, e Entry) bool {
	switch {
	case e.From == FromFlag: // it beats every file, and of further flags only those of a map add to it
		return e.Given.Keyed() && t.MayHaveMoreFlags(s)
	case e.From == FromField:
		return t.NamesUnseenFile() || t.Config.Incomplete
	case t.InstallersFlag(s) != nil:
		return t.MayHaveMoreFlags(s) && t.InstallersFlag(s).Rule != preset.Overwrites
	case t.HasField(s):
		// An installer that embeds a file gives no flag that a rule between fields asks for.
		isEmbedded := t.Files.Main != nil && t.Files.Main.IsEmbedded()
		moreFlags := t.MayHaveMoreFlags(s) && s.Flag(t.Release) != nil && !isEmbedded
		isInstallers := t.Files.MainIsInstallers() && t.Config.Lookup(s) != nil
		return t.NamesUnseenFile() || moreFlags || t.MayHaveMoreFields() && !isInstallers
	}
	// Files that no flag names come without the rest of the command line.
	isNamed := t.Flag(kubelet.Config) != nil || t.Flag(kubelet.ConfigDir) != nil
	lacksCommand := t.HasFiles() && !isNamed && !t.IsComplete()
	return t.MayHaveMoreFlags(s) || lacksCommand || t.NamesUnseenFile() && s.Field(t.Release) != nil
}

// OpenKeys returns the keys that a setting's map surely has, though each one's value has a placeholder
// or depends on the machine.
// [Entry.Value] lacks them.
func (t *Table) OpenKeys(s kubelet.Setting) []string {
	var keys []string
	if g := t.Flag(s); g != nil {
		keys = g.KeysOfHoles()
	}
	if t.fieldIndex[s] > 0 {
		for _, entry := range t.Config.Lookup(s).OpenEntries {
			keys = append(keys, entry.Key)
		}
	}
	if v := t.fieldInEffect(s); v != nil {
		keys = append(keys, v.UnknownKeys...)
	}
	keys = append(keys, t.ownFlag(s).unknownKeys()...)
	if keys == nil {
		return nil
	}
	value := t.find(s).Value
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool {
		_, isOverridden := s.Grammar().Items.Lookup(value, key)
		return isOverridden
	})
}
