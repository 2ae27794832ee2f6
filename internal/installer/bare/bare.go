// Package bare describes kubelet with no installer in front of it: its own config files, and a command that starts it.
package bare

import (
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Installer is kubelet itself.
var Installer = installer.Installer{
	Name:     "kubelet",
	Kinds:    []installer.Kind{{Group: configfile.Group, Name: configfile.Kind, Is: lacksItsKind, Read: readConfig}},
	Files:    []installer.File{{Paths: []string{"kubelet.conf.d/*.conf"}, Language: source.YAML}},
	Programs: []installer.Program{{Read: ReadCall}},
	Keys: []string{
		configfile.Kind,
		// No other program has these flags, so they tell even where the word "kubelet" is missing.
		"--" + installer.LabelsFlag, "--" + installer.TaintsFlag, "--allowed-unsafe-sysctls", "--bootstrap-kubeconfig",
	},
	Relate: asOneFile,
	Formats: []installer.Format{
		{Name: "shell", Write: writeShell, Parse: parseShell, Variable: installer.ShellVariable},
		{Name: "argv", Write: writeArgv, Parse: parseArgv},
		{Name: "nul", Write: writeNUL, Parse: parseNUL},
		{Name: "powershell", Write: writePowerShell, Parse: parsePowerShell, Windows: true},
	},
}

// lacksItsKind reports whether a document of kubelet's group has no kind, or one that was meant for the configuration's.
func lacksItsKind(o installer.Object) bool {
	meant, written := configfile.Kind, o.Kind()
	return o.Group() == configfile.Group && !o.IsPatch && strings.HasPrefix(meant, written)
}

// asOneFile makes one object of a file that has nothing but KubeletConfigurations, since kubelet reads only the first.
func asOneFile(objects []installer.Object) []installer.Object {
	isOther := func(o installer.Object) bool { return o.Kind() != configfile.Kind || !isInOwnFile(o) }
	if len(objects) < 2 || slices.ContainsFunc(objects, isOther) {
		return objects
	}
	first := objects[0]
	first.With = objects[1:]
	return []installer.Object{first}
}

func isInOwnFile(o installer.Object) bool { return o.IsAsWritten && o.Whole.IsFile() }

// readConfig reads a KubeletConfiguration. If it is a whole file, that is read as kubelet reads it.
func readConfig(o installer.Object, root document.Node) installer.Findings {
	if !isInOwnFile(o) || o.Documents > 1+len(o.With) {
		return o.Place(root, installer.Reading{Config: root})
	}
	name := o.Whole.At(1).File
	file := configfile.Parse(name, []byte(o.Whole.AsSaved()))
	file.Mask = o.Whole.Mask()
	files := configfile.Files{Main: &file}
	if path.Ext(name) == ".conf" && strings.HasSuffix(path.Dir(name), ".d") { // where drop-ins lie
		unseen := configfile.Embedded(document.Node{})
		files = configfile.Files{Main: &unseen, HasDir: true, DropIns: []configfile.File{file}}
	}

	place := installer.Place{Site: o.Site, At: o.Whole.At(1), Under: setting.Set{}.WithFiles(files), IsWhole: true}
	found := installer.Findings{Places: []installer.Place{place}, Used: []document.Node{root}}
	for _, later := range o.With {
		found.Used = append(found.Used, later.Root)
	}
	return found
}

// ReadCall reads a command that starts kubelet with flags, and for more than its version or its help.
func ReadCall(t source.Text, call source.Call) (installer.Invocation, bool) {
	command := source.Words(call.Args)
	args, isKubelet := installer.KubeletArguments(command)
	onlyPrints := func(w kubeletargs.Word) bool {
		name, _, _ := installer.CutArgument(w.Text)
		return name == "version" || name == "help" || name == "-h"
	}
	// In a script, the word alone may as well be an item of some list.
	hasFlags := len(args) > 0 && (strings.HasPrefix(args[0].Text, "-") || t.IsUnknown(args[0].Text))
	starts := isKubelet && (hasFlags || call.IsService) && !slices.ContainsFunc(args, onlyPrints)
	if !starts {
		return installer.Invocation{}, false
	}
	return installer.Invocation{Name: "kubelet", Reading: installer.Behind(command, args)}, true
}
