package configfile

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// An Input is what one kubelet reads before it applies its flags.
type Input struct {
	Release int
	Windows bool
	Files
	// Flag returns what a flag puts in a field, or null. With no main file, that is what
	// the drop-ins are merged into, since kubelet has parsed its flags once by then. It may be nil.
	Flag func(kubelet.Setting) document.Node
	// Gates returns what the flags say of a feature gate. It may be nil.
	Gates func(name string) (on, given bool)
	// Own holds the fields that the installer gives.
	Own OwnFields
}

// A Config is the configuration that a kubelet has from its files.
type Config struct {
	// Values holds the fields that a file names, and those whose default depends on other fields.
	Values []Value
	// MainGates is the main file's featureGates, before any drop-in.
	MainGates document.Node
	// Refused says that kubelet would stop at one of the files.
	Refused bool
	// Incomplete says that a file could not be read at all, so any field may have another value.
	Incomplete bool
	// Clashes holds the values that the installer overwrites or ignores.
	Clashes []Clash

	in    Input
	index [kubelet.NumSettings]uint8 // into Values, from 1
}

// A Value is what kubelet ends up with for one field.
type Value struct {
	Setting kubelet.Setting
	// Node has its scalars as Go prints them, and is null for no value. The
	// entries of a map each have their own Source, which is zero for a default.
	document.Node
	// Default says that kubelet or an installer chose the value, though a file may have given a zero or a null.
	Default bool
	// Invalid says that kubelet cannot decode what was written.
	Invalid bool
	// Open says that a part of the value is a placeholder, and was left out.
	Open bool
	// OpenEntries holds the entries of a map that were so left out, and whose keys are known. They have no value.
	OpenEntries []document.Node
	// Relative says that the value is a path that starts at the main file's folder.
	Relative bool
	// Written holds what each file said of the field, in order.
	Written []document.Node

	// Rows are those of the installer's that have a part in the value, in order.
	Rows []*preset.Row
	// Unknown says that one of them may add anything to Node, and UnknownKeys that they add those keys.
	Unknown     bool
	UnknownKeys []string
}

// Load reads the files in kubelet's order, and reports what is wrong with them to r.
func Load(in Input, r *report.Report) *Config {
	c := &Config{in: in}
	d := decoder{config: c, report: r, release: in.Release}
	if in.Main != nil {
		c.loadMain(&d)
	} else {
		// Kubelet makes its first configuration before it has parsed any flag.
		c.setGatedDefaults(func(gate string) bool { return kubelet.FindGate(gate).At(in.Release).On() })
	}
	if in.HasDir {
		c.loadDropIns(&d)
	}
	if !in.AreFinished() {
		c.resetFields(&d)
	}
	for _, p := range in.Skipped {
		r.Add(p)
	}
	return c
}

// Lookup returns the setting's entry in Values, or nil.
func (c *Config) Lookup(s kubelet.Setting) *Value {
	if i := c.index[s]; i > 0 {
		return &c.Values[i-1]
	}
	return nil
}

// Node returns the value of any field, be it given or the default.
func (c *Config) Node(s kubelet.Setting) document.Node {
	if v := c.Lookup(s); v != nil {
		return v.Node
	}
	return c.initial(s)
}

// entry returns the setting's entry in Values, which it adds if need be.
func (c *Config) entry(s kubelet.Setting) *Value {
	if c.index[s] == 0 {
		c.Values = append(c.Values, Value{Setting: s})
		c.index[s] = uint8(len(c.Values))
	}
	return c.Lookup(s)
}

// loadMain mirrors loadConfigFile.
func (c *Config) loadMain(d *decoder) {
	main := c.in.Main
	c.Values = make([]Value, 0, min(len(main.Root.Children), int(kubelet.NumSettings))+8)
	d.readFile(main, func(a assignment) {
		if !c.isPassedOn(main, a) {
			return
		}
		v := c.entry(a.setting)
		v.Open, v.OpenEntries = a.open, a.openEntries
		v.Node = d.decodeField(v, a.node)
		v.Written = append(v.Written, v.Node)
	})
	if main.Preset != nil {
		c.applyPreset(main.Preset, d)
	}
	c.MainGates = c.Node(kubelet.FeatureGates)
	if main.finished {
		c.finish()
		return
	}
	c.setDefaults(true)
	c.resolvePaths(main.Folder)

	if v := c.Lookup(kubelet.EvictionHard); v != nil && v.Kind == document.Null && !v.IsUnknown() {
		v.Node = c.thresholds()
	} else if v != nil && c.Node(kubelet.MergeDefaultEvictionSettings).Text == "true" {
		v.Children = slices.Clone(v.Children)
		for _, threshold := range c.thresholds().Children {
			if v.Find(threshold.Key) < 0 && !v.Unknown && !slices.Contains(v.UnknownKeys, threshold.Key) {
				v.Children = append(v.Children, threshold)
			}
		}
	}
}
