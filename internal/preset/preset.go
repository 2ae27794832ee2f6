// Package preset describes, as plain data, what an installer gives kubelet of its own accord.
// The facts themselves are in package installer.
package preset

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// A Preset is what an installer adds to the user's settings. It is judged with them, but is
// never written. The zero Preset stands for no installer.
type Preset struct {
	// Installer is the installer's name. Presets with the same name add up when their sets are merged.
	Installer string

	// Flags are those that it gives every kubelet. A user's flag of the same name wins.
	// They count only for a partial target, since any other says that kubelet has no more flags.
	Flags []Row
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
}

// A Row is one setting that an installer gives.
type Row struct {
	Setting kubelet.Setting
	State   State
	Value   string // if it is Known, as the canonical text of its flag
}

// A State says how much is known of a row's value.
type State uint8

// The states.
const (
	Known   State = iota // it is the same on every node
	Unknown              // the installer works it out from the machine
	Unseen               // it names something that we were not shown, such as the installer's own config file
)

// A Config says how an installer makes kubelet's config files of the fields in its input.
type Config struct {
	// AsDropIns says that it writes a main file of its own, and the user's fields as drop-ins over that.
	// Otherwise the user's fields go into the main file.
	AsDropIns bool
	// Fields are those that it puts in the main file, where the user has given no value.
	Fields []Row
	// Losses are the user's values that never reach the main file.
	Losses []Loss
	// Refuses returns why the installer stops at a key that the release of kubelet would only
	// ignore, or "" if it passes the key on. It is nil if the installer passes on every key.
	Refuses func(path string, release int) (cause string)
}

// A Loss is a value of a field that an installer leaves out of the file.
type Loss struct {
	Setting kubelet.Setting
	Value   string          // a scalar's text, or "" for an empty list or map
	Unless  kubelet.Setting // a boolean field that makes the loss harmless while it is true
	Cause   string          // the message, which says what kubelet gets instead
}

// Has reports whether one of the rows gives a setting in the state.
func Has(rows []Row, s kubelet.Setting, state State) bool {
	return slices.ContainsFunc(rows, func(r Row) bool { return r.Setting == s && r.State == state })
}
