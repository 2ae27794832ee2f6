package move

import (
	"cmp"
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

// IntoFlags is the way back. It takes flags that lie over a main file with the given fields, and makes a flag of each
// field if kubelet then ends up with the same. It returns all the flags, the file of the other fields, and the
// problems of the check. The file's folder on the node may be "".
func IntoFlags(
	flags setting.Set, fields []configfile.Value, folder string, t check.Target,
) (setting.Set, document.Node, kubeletargs.Problems) {
	problems, table := check.Judge(check.Input{Flags: flags.WithFiles(mainFile(fields, folder)), Target: t})
	if problems.Err() != nil {
		return setting.Set{}, document.Node{}, problems
	}
	// In any folder, a relative path in the file differs from its flag, which starts at kubelet's working folder.
	folder = cmp.Or(folder, "/")
	before := table.With(flags, mainFile(fields, folder))
	staying := fields
	for _, field := range fields {
		flag, hasFlag := flagFor(field, table.Release)
		if !hasFlag || flags.Get(field.Setting) != nil {
			continue
		}
		isField := func(v configfile.Value) bool { return v.Setting == field.Setting }
		moreFlags, fewerFields := setting.Merge(flags, flag), slices.DeleteFunc(slices.Clone(staying), isField)
		if agreeOnAll(before, table.With(moreFlags, mainFile(fewerFields, folder))) {
			flags, staying = moreFlags, fewerFields
		}
	}
	return flags, mainFile(staying, folder).Main.Root, problems
}

// flagFor returns the flag that has a field's value, and whether the release has one that can carry it.
func flagFor(field configfile.Value, release int) (setting.Set, bool) {
	if field.Setting.Flag(release) == nil {
		return setting.Set{}, false
	}
	var b setting.Builder
	b.AddField(field.Setting, field.Node)
	flag := b.Finish()
	return flag, flag.Err() == nil
}

func mainFile(fields []configfile.Value, folder string) configfile.Files {
	root := configfile.Empty()
	for _, field := range fields {
		root = root.With(strings.Split(field.Setting.FieldPath(), "."), field.Node)
	}
	return configfile.Files{Main: &configfile.File{Root: root, Folder: folder}}
}

func agreeOnAll(a, b *resolve.Table) bool {
	for s := range kubelet.WithFields("") {
		if !agree(a, b, s) {
			return false
		}
	}
	return true
}
