package config

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/move"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// An Embedding is how an installer hands kubelet the fields that it is given.
type Embedding int

// The embeddings.
const (
	InMainFile            Embedding = iota // it puts them in the main file, and has no --config-dir
	InMainFileWithDropIns                  // the same, with a --config-dir
	InDropIn                               // it writes them as a drop-in over its own file, as nodeadm does
)

// Embedded is a set that has been split into fields and the remaining flags.
type Embedded struct {
	// Fields has no apiVersion or kind. Its values are bool, int64, string, []any and map[string]any.
	Fields   map[string]any
	Flags    flags.Set
	Warnings kubeletargs.Problems
}

// Embed moves what it can of s's flags into config fields, for an installer that takes
// those as plain values and writes the file itself. No --config is added.
//
// A flag stays if its field would mean something else. With a --config-dir, an empty
// --enforce-node-allocatable stays. For [InDropIn], each map other than the feature gates stays:
// as a field it would merge with the installer's own map, which its flag replaces.
//
// It refuses a set in which [flags.Set.Check] finds an error. The result then has only Flags,
// which have failed.
func Embed(s flags.Set, t flags.Target, how Embedding) (Embedded, error) {
	partial := check.Target(t)
	partial.Partial = true // the installer has flags of its own
	plan, problems := move.IntoNewFile(opaque.Open(s), partial, how != InMainFile)
	if err := problems.Err(); err != nil {
		return Embedded{Flags: opaque.As[flags.Set](setting.Failed(err))}, err
	}
	plan.Target = check.Target(t)
	plan.AsDropIn = how == InDropIn
	plan.Keeps = func(g *setting.Given) bool {
		_, isMap := g.Setting.Field(plan.Table.Release).Type.Entry()
		if how == InDropIn && isMap {
			return g.Setting != kubelet.FeatureGates
		}
		return how != InMainFile && g.Setting == kubelet.EnforceNodeAllocatable && g.Value == ""
	}
	root, rest := plan.Do()
	root.Children = root.Children[len(configfile.Empty().Children):]
	fields, _ := plain(root).(map[string]any)
	return Embedded{Fields: fields, Flags: opaque.As[flags.Set](rest), Warnings: problems}, nil
}
