// Package move takes flags into a config file, so that what kubelet ends up with does not change.
package move

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Plan says which flags may move into which file.
type Plan struct {
	// Table is the kubelet before the move. It has a main file, and the check finds no error in it.
	Table  *resolve.Table
	Target check.Target

	// Into is the file that takes the fields: the main file, perhaps in another folder.
	Into configfile.File
	// AsDropIn says that Into is instead a new, last drop-in.
	AsDropIn bool
	// Keeps reports whether the caller wants a flag to stay. It may be nil.
	Keeps func(*setting.Given) bool
}

// Do returns the file's new tree, and the flags that remain. It moves every flag that
// it can, reads the result as kubelet would, and takes back each move that changed a field.
func (m Plan) Do() (root document.Node, rest setting.Set) {
	var moving []*setting.Given
	given := m.Table.Set.Given()
	for i := range given {
		if m.isMovable(&given[i]) {
			moving = append(moving, &given[i])
		}
	}
	for {
		root, rest = m.apply(moving)
		changed := m.changedBy(moving, root, rest)
		if changed == nil || len(moving) == 0 {
			return root, rest
		}
		before := len(moving)
		moving = slices.DeleteFunc(moving, func(g *setting.Given) bool { return slices.Contains(changed, g.Setting) })
		if len(moving) == before { // a field changed that has no flag here, as when a gate decides its default
			i := slices.IndexFunc(moving, func(g *setting.Given) bool { return g.Setting == kubelet.FeatureGates })
			moving = slices.Delete(moving, max(i, 0), max(i, 0)+1)
		}
	}
}

func (m Plan) isMovable(g *setting.Given) bool {
	flag := g.Setting.Flag(m.Table.Release)
	switch {
	case flag == nil || flag.Field == "" || m.Keeps != nil && m.Keeps(g):
		return false
	case g.Setting == kubelet.RegisterWithTaints && m.Target.Partial:
		return false // an installer may decide on a taint of its own by whether it is given any
	case g.Grammar.IsZero(g.Value):
		return !flag.Traits.Has(kubelet.ZeroIsDefault)
	}
	absolute := strings.HasPrefix(g.Value, "/")
	if m.Target.Windows {
		absolute = strings.HasPrefix(g.Value[1:], `:\`) || strings.HasPrefix(g.Value[1:], ":/")
	}
	return absolute || !flag.Traits.Has(kubelet.RelativeToFile)
}

func (m Plan) apply(moving []*setting.Given) (root document.Node, rest setting.Set) {
	root = m.Into.Root
	names := make([]string, len(moving))
	for i, g := range moving {
		names[i] = g.Name
		path := strings.Split(g.Setting.FieldPath(), ".")
		old := root
		for _, name := range path {
			old = old.Get(name)
		}
		root = root.With(path, inOrderOf(old, g.Setting, resolve.Over(g.Setting, old, g.Field())))
	}
	return root, m.Table.Set.Without(names...).WithFiles(configfile.Files{})
}

// inOrderOf returns a list whose order has no meaning, such as the taints, with the items that the
// file already has first, in its order and as it spells them. If there is no other item, the file stays as it is.
func inOrderOf(old document.Node, s kubelet.Setting, list document.Node) document.Node {
	if old.Kind != document.List || list.Kind != document.List || !s.Grammar().Items.Keyed() {
		return list
	}
	meaning := func(item document.Node) string {
		var b strings.Builder
		for _, part := range resolve.Parts(s, document.Node{Kind: document.List, Children: []document.Node{item}}) {
			b.WriteString(part.Key + "=" + part.Value + ",")
		}
		return b.String()
	}
	wanted := map[string]bool{}
	for _, item := range list.Children {
		wanted[meaning(item)] = true
	}
	var items []document.Node
	for _, item := range slices.Concat(old.Children, list.Children) {
		if key := meaning(item); wanted[key] {
			items, wanted[key] = append(items, item), false
		}
	}
	list.Children = items
	return list
}

// changedBy returns the fields that the move would change. With no release
// named, drop-ins are tried in both the ways in which releases merge them.
func (m Plan) changedBy(moving []*setting.Given, root document.Node, rest setting.Set) []kubelet.Setting {
	into := m.Into
	into.Root = root
	files := m.Table.Files
	if m.AsDropIn {
		files.DropIns = append(slices.Clone(files.DropIns), into)
	} else {
		files.Main = &into
	}
	releases := []int{m.Table.Release}
	if m.Target.Version == "" && files.HasDir {
		releases = append(releases, configfile.VersionedMerge-1, configfile.VersionedMerge)
	}
	var isMoving [kubelet.NumSettings]bool
	for _, g := range moving {
		isMoving[g.Setting] = true
	}
	var changed []kubelet.Setting
	for _, release := range releases {
		before := m.Table.At(release)
		after := before.With(rest, files)
		for s := range kubelet.WithFields("") {
			isTouched := before.Config.Lookup(s) != nil || after.Config.Lookup(s) != nil || isMoving[s]
			if isTouched && !agree(before, after, s) {
				changed = append(changed, s)
			}
		}
	}
	return changed
}

// agree reports whether two kubelets end up with the same value for a field.
func agree(a, b *resolve.Table, s kubelet.Setting) bool {
	same := func(x, y resolve.Part) bool { return x.Key == y.Key && x.Value == y.Value }
	return slices.EqualFunc(resolve.Parts(s, a.Node(s)), resolve.Parts(s, b.Node(s)), same)
}

// IntoNewFile returns the plan to move flags into a main file that has nothing else, and the problems
// that they would have with such a file. With hasDir, kubelet also has an empty --config-dir.
func IntoNewFile(flags setting.Set, t check.Target, hasDir bool) (Plan, kubeletargs.Problems) {
	problems, table := check.Judge(check.Input{Flags: flags, Target: t, AsFile: true})
	own := flags.Preset() // whose installer may overwrite a field, though not the flag
	empty := configfile.File{Root: configfile.Empty(), Preset: own.Config, Installer: own.Installer}
	table = table.With(flags, configfile.Files{Main: &empty, HasDir: hasDir})
	return Plan{Table: table, Target: t, Into: empty}, problems
}
