package move

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Relocate prepares m for a main file that the node will have at path. If that may be another
// folder, each relative path is written as kubelet resolves it in the old one. If the old folder
// is not known, Relocate refuses each relative path that no flag overrides.
func (m *Plan) Relocate(path string) error {
	from, to := m.Table.Files.Main.Folder, configfile.FolderOf(path)
	if path == "" || path == m.Table.Set.Text(kubelet.Config) || from != "" && from == to {
		return nil
	}
	alone := m.Table.With(m.Table.Set, configfile.Files{Main: m.Table.Files.Main})
	var r report.Report
	for _, v := range alone.Config.Values {
		switch {
		case !v.Relative:
		case from != "":
			m.Into.Root = m.Into.Root.With(strings.Split(v.Setting.FieldPath(), "."), v.Node)
		case alone.FlagOver(v.Setting) == nil:
			r.Add(kubeletargs.Problem{Code: kubeletargs.Unresolved, Source: v.Source, Field: v.Setting.FieldPath(),
				Cause: "this relative path starts at the file's folder on the node, which is not known, " +
					"so it may mean something else in the new file; make it absolute, or give the old file's path as --config"})
		}
	}
	m.Into.Folder = to
	return r.Err()
}
