package k0s

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

func k0sctlKind() installer.Kind {
	const group = "k0sctl.k0sproject.io"
	return installer.Kind{
		Group: group, Name: "Cluster", IsShared: true, HoldsAnything: true, IsAnyCase: true, Signs: []string{group},
		At: "spec", Release: "spec k0s version", Fills: envsubst,
		Read: readHosts, Texts: []installer.TextRow{profilesIn("k0s config")},
	}
}

func readHosts(o installer.Object, spec document.Node) (found installer.Findings) {
	host := installer.Kind{Rows: []installer.Row{{Path: "installFlags", Shape: installFlags}, {Path: "kubeletRootDir"}}}
	for _, item := range source.Items(spec.Get("hosts")) {
		if item.Kind == document.Map {
			one := o
			one.Root, one.Site = item, o.Called(o.Quoted(item.Peek("role").Text))
			found.Add(host.ReadObject(one))
		}
	}
	return found
}

// installFlags mirrors Flags.Join, which makes one argument of each entry, whatever spaces its value has.
// The object's root is the host.
func installFlags(o installer.Object, entries document.Node) installer.Reading {
	var r report.Report
	var args []kubeletargs.Word
	for _, entry := range installer.StringsIn(entries, &r) {
		if option, value, ok := cutEntry(entry.Text); ok {
			entry.Text = option + "=" + value
		}
		args = append(args, entry)
	}
	given := options{text: o.Text, isController: o.Root.Peek("role").Text == "controller"}
	reading := given.read(args)
	reading.Problems = append(r.Problems(), reading.Problems...)
	return reading
}

// cutEntry cuts an option from its value, which may follow "=" or a space.
func cutEntry(entry string) (option, value string, found bool) {
	i := strings.IndexAny(entry, "= ")
	if i < 0 {
		return entry, "", false
	}
	return entry[:i], entry[i+1:], true
}
