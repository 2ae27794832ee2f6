// Package configz reads what a running kubelet serves at /configz: the configuration that it has made
// of its defaults, files and flags. It has no labels, nor any other flag that lacks a field.
package configz

import (
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// key is the name under which initConfigz registers the configuration.
const key = "kubeletconfig"

// Installer is a saved answer of /configz.
var Installer = installer.Installer{
	Name:  "configz",
	Kinds: []installer.Kind{{Is: isAnswer, Signs: []string{"enableServer"}, Read: read}},
}

// isAnswer reports whether a file is an answer, or what "jq .kubeletconfig" leaves of one.
// A program such as k3s, which runs several components, answers for the others under keys of their own.
func isAnswer(o installer.Object) bool {
	if o.Kind() != "" || o.Group() != "" || o.IsPatch || !o.Whole.IsFile() {
		return false
	}
	fields := o.Root.Peek(key)
	isAlone := fields.Kind == document.Map && len(o.Root.Children) == 1
	return isAlone || configfile.IsWholeAnswer(fields) || configfile.IsWholeAnswer(o.Root)
}

func read(o installer.Object, root document.Node) installer.Findings {
	fields := root
	if installer.Has(root, key) {
		fields = root.Get(key)
	}
	file := configfile.Finished(fields)
	file.Mask = o.Text.Mask()
	under := setting.Set{}.WithFiles(configfile.Files{Main: &file})
	place := installer.Place{Site: o.Called("/configz"), At: o.LineOf(root), Under: under, IsWhole: true}
	return installer.Findings{Places: []installer.Place{place}, Used: []document.Node{root}}
}
