package config

import (
	"path"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/effective"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Move moves what it can of s's flags into the main file that s carries, so that the
// kubelet's configuration does not change. The file keeps its comments, its order and
// the bytes of its other fields. A flag stays if its field would mean something else, as
// when a drop-in would override it. If s carries no main file, Move is [flags.Set.SplitConfig].
//
// The name is the new file's path on the node, which the remaining flags give as --config. If it
// is "", the file takes the place of the old one. In another folder, the file's relative paths
// are made absolute. That needs the old file's path on the node, from [Read], --config or [At],
// and without it they are refused. So is a name that would make the file a drop-in as well.
//
// It refuses a set in which [flags.Set.Check] finds an error, or that names a drop-in folder that it does not carry.
func Move(s flags.Set, t flags.Target, name string) (flags.Config, error) {
	set := check.Target(t).Forgiven(opaque.Open(s))
	files := set.Files()
	switch {
	case isDropIn(name, set.Text(kubelet.ConfigDir)):
		return flags.Config{}, report.Errorf(kubeletargs.Conflict,
			"the new file would lie under --config-dir, so kubelet would read it again as a drop-in, over the others")
	case files.Main == nil || files.Main.Own && !files.HasDir:
		return s.SplitConfig(t, name)
	case files.Main.IsEmbedded():
		return flags.Config{}, report.Errorf(kubeletargs.CannotCarry,
			"the config is part of an installer's input, and no file of its own that flags could move into")
	case set.Text(kubelet.ConfigDir) != "" && !files.HasDir:
		return flags.Config{}, report.Errorf(kubeletargs.Unresolved,
			"the folder of --config-dir was not shown, and a drop-in there could override a flag once it is in the file")
	}
	problems, release := check.Judge(check.Input{Flags: set, Target: check.Target(t)})
	if err := problems.Err(); err != nil {
		return flags.Config{}, err
	}

	move := effective.Move{Flags: set, Target: check.Target(t), Release: release, Files: files, Into: *files.Main}
	if leavesFolder(set, name) {
		root, err := withAbsolutePaths(move)
		if err != nil {
			return flags.Config{}, err
		}
		move.Into.Root, move.Into.Folder = root, configfile.FolderOf(name)
	}
	root, rest := move.Do()
	data, err := document.Edit(files.Main.Data, root)
	if err != nil {
		return flags.Config{}, placed(err, files.Main.Root.File)
	}
	remaining := opaque.As[flags.Set](rest)
	if name != "" {
		remaining, _ = remaining.With(kubelet.Config.FlagName(), name) // the set remembers its errors
	}
	if err := check.Target(t).Forgive(opaque.Open(remaining)).Err(); err != nil {
		return flags.Config{}, err
	}
	return flags.Config{File: data, Flags: remaining, Warnings: problems}, nil
}

// isDropIn reports whether kubelet would find a file of that name under its --config-dir.
func isDropIn(name, dir string) bool {
	under := strings.TrimSuffix(path.Clean(dir), "/") + "/"
	return dir != "" && strings.HasSuffix(name, ".conf") && strings.HasPrefix(path.Clean(name), under)
}

// leavesFolder reports whether a file of that name may lie in another folder than the set's main file.
func leavesFolder(set setting.Set, name string) bool {
	if name == "" || name == set.Text(kubelet.Config) {
		return false
	}
	folder := set.Files().Main.Folder
	return folder == "" || folder != configfile.FolderOf(name)
}

// withAbsolutePaths returns the main file's tree, with each path as kubelet resolves it in the old
// folder. If that is not known, it refuses each relative path that no flag overrides.
func withAbsolutePaths(m effective.Move) (document.Node, error) {
	root := m.Files.Main.Root
	alone := effective.Of(m.Flags, configfile.Files{Main: m.Files.Main}, m.Release, m.Target.Windows)
	var r report.Report
	for _, v := range alone.Config.Values {
		switch {
		case !v.Relative:
		case m.Files.Main.Folder != "":
			root = root.With(strings.Split(v.Setting.FieldPath(), "."), v.Node)
		case alone.FlagOver(v.Setting) == nil:
			r.Add(kubeletargs.Problem{Code: kubeletargs.Unresolved, Source: v.Source, Field: v.Setting.FieldPath(),
				Cause: "this relative path starts at the file's folder on the node, which is not known, " +
					"so it may mean something else in the new file; make it absolute, or give the old file's path as --config"})
		}
	}
	return root, r.Err()
}

func placed(err error, file string) error {
	var r report.Report
	r.AddErr(err, kubeletargs.Source{File: file})
	return r.Err()
}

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
// It refuses a set in which [flags.Set.Check] finds an error.
func Embed(s flags.Set, t flags.Target, how Embedding) (Embedded, error) {
	partial := check.Target(t)
	partial.Partial = true // the installer has flags of its own
	move, problems := effective.IntoNewFile(opaque.Open(s), partial)
	if err := problems.Err(); err != nil {
		return Embedded{}, err
	}
	move.Target = check.Target(t)
	move.Files.HasDir = how != InMainFile
	move.AsDropIn = how == InDropIn
	move.Keeps = func(g *setting.Given) bool {
		_, isMap := g.Setting.Field(move.Release).Type.Entry()
		if how == InDropIn && isMap {
			return g.Setting != kubelet.FeatureGates
		}
		return how != InMainFile && g.Setting == kubelet.EnforceNodeAllocatable && g.Value == ""
	}
	root, rest := move.Do()
	root.Children = root.Children[len(configfile.Empty().Children):]
	fields, _ := effective.Plain(root).(map[string]any)
	return Embedded{Fields: fields, Flags: opaque.As[flags.Set](rest), Warnings: problems}, nil
}
