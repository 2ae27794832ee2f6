// Package preset describes, as plain data, what an installer gives kubelet of its own accord.
// The facts themselves are in package installer.
package preset

import (
	"cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// A Preset is what an installer adds to the user's settings. It is judged with them, but is
// never written. The zero Preset stands for no installer.
type Preset struct {
	// Installer is the name of the installer that starts kubelet. Presets with the same name add up
	// when their sets are merged. One that lies over it is named in its rows: see [Preset.With].
	Installer string
	// Product, if set, is what people know the installer by, where several share its code.
	Product string
	// Complete says that kubelet gets nothing but the rows and the user's settings in this input.
	// What none of them gives is then kubelet's default, and is not unseen.
	Complete bool
	// IsPatch says that the preset would be complete, but that more inputs may come. The rules allow
	// for those, while a configuration is that of the inputs that were given.
	IsPatch bool
	// IsEdited says that the input goes on to change the installer's files, so that every field is unseen.
	IsEdited bool

	// Flags are those that it gives kubelet. They count only for a partial target, since any other says
	// that kubelet has no more flags. A known --config or --config-dir names what Config describes.
	// A user's --config-dir takes the place of such a folder, unless the row's rule is [MergesUnder].
	Flags Rows
	// Derived holds the arguments that it makes of the user's other keys, such as --hostname-override
	// of a node's name, each with the place of its key. A user's flag of the same name wins.
	Derived []kubeletargs.Word

	// Config says how it writes kubelet's config file. It is nil if its input holds no fields for that.
	Config *Config

	// DefaultTaints is the canonical list that it applies through the API if the user gives it none.
	// If a later layer gives taints, these become a part of the set, since that list would displace them.
	DefaultTaints string
	// TaintsByAPI says that the user's taints become no flag, and so do not replace a config file's.
	TaintsByAPI bool
	// Applied holds what it puts on the Node past kubelet. That is compared, but no rule of kubelet's judges it.
	Applied []Applied
}

// An Applied is a label or a taint of the user's that an installer applies through the API.
// Of repeats, the last counts.
type Applied struct {
	Field      string // the installer's name for the map that holds it
	Key, Value string
	// Unknown says that the value has a placeholder. With no Key, it stands for any further entries.
	Unknown bool
}

// With returns p with the rows of another preset over its own. They are put down to the other's
// Installer, if it has one. Everything else is p's, and p is not changed.
func (p Preset) With(over Preset) Preset {
	by := over.Installer
	if by == p.Installer {
		by = ""
	}
	p.Flags = p.Flags.with(over.Flags, by)
	if over.Config == nil || over.Config == p.Config {
		return p
	}
	both := *cmp.Or(p.Config, over.Config)
	if p.Config == nil {
		both.Fields, both.FirstDropIn, both.LastDropIn = nil, nil, nil
	}
	both.Fields = both.Fields.with(over.Config.Fields, by)
	both.FirstDropIn = both.FirstDropIn.with(over.Config.FirstDropIn, by)
	both.LastDropIn = both.LastDropIn.with(over.Config.LastDropIn, by)
	p.Config = &both
	return p
}

// A Config says how an installer makes kubelet's config files of the fields in its input.
type Config struct {
	// AsDropIns says that it writes a main file of its own, and the user's fields as drop-ins over that.
	// Otherwise the user's fields go into the main file.
	AsDropIns bool
	// Fields are those that it puts in the main file. Each row's Rule says what becomes of the user's field there.
	Fields Rows
	// FirstDropIn and LastDropIn are its own drop-ins, before and after the user's. Kubelet's merge decides who
	// wins, so their rows need no Rule. An installer that has a FirstDropIn and no Fields writes no main file.
	FirstDropIn, LastDropIn Rows
	// Losses are the user's values that never reach the main file.
	Losses []Loss
	// Refuses returns why the installer stops at a key that the release of kubelet would only
	// ignore, or "" if it passes the key on. It is nil if the installer passes on every key.
	Refuses func(path string, release int) (cause string)
}

// HasOwnMain reports whether the installer writes a main file that has none of the user's fields.
func (c *Config) HasOwnMain() bool { return c.AsDropIns && (c.Fields != nil || c.FirstDropIn == nil) }

// A Loss is a value of a field that an installer leaves out of the file.
type Loss struct {
	Setting kubelet.Setting
	Value   string          // a scalar's text, or "" for an empty list or map
	Unless  kubelet.Setting // a boolean field that makes the loss harmless while it is true
	Cause   string          // the message, which says what kubelet gets instead
}
