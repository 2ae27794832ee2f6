// Package spec describes the spec files of package flags.
package spec

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// Installer is whichever program renders a spec.
var Installer = installer.Installer{
	Name:       "spec",
	Kinds:      []installer.Kind{{Is: isSpec, Starts: isNearKey, Read: read}},
	LastResort: readIfAlike,
}

var (
	keys = []string{"labels", "taints", "sysctls", "flags"}
	// signs leave out the labels, which many other files have.
	signs = []string{"flag", "taints", "sysctls"}
)

// isSpec reports whether each key of a file is nearly a spec's, and one is more than a misspelling or the labels.
func isSpec(o installer.Object) bool {
	isOther := func(field document.Node) bool { return !isNearKey(field.Key) }
	hasSign := func(field document.Node) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(field.Key, sign) })
	}
	isFile := o.Whole.IsFile() && o.Index == 0 && !o.IsPatch && o.Root.Path == ""
	return isFile && slices.ContainsFunc(o.Root.Children, hasSign) && !slices.ContainsFunc(o.Root.Children, isOther)
}

func isNearKey(key string) bool { return report.Nearest(key, slices.Values(keys)) != "" }

// read reads a file that looks like a spec. Other programs have such keys too, so
// its faults are errors only if it has one of kubelet's flags.
func read(o installer.Object, root document.Node) installer.Findings {
	b := setting.Masked(o.Text.Mask())
	if o.IsAsWritten {
		b.AddSpecFile(root.File, []byte(o.Whole.AsSaved())) // the whole file, since a spec has no second document
	} else {
		b.AddSpec(setting.KeepText(root.Placed(func(at kubeletargs.Source) kubeletargs.Source { return at })))
	}
	set := b.Finish()

	found := installer.Findings{Used: []document.Node{root}}
	switch isSure := slices.ContainsFunc(root.Children, holdsFlag); {
	case isSure || set.Err() == nil && !installer.Has(root, "flags"):
		found.Places = placeOf(o.Site, o.Whole, set)
	case !installer.Has(root, "flags") || len(root.Children) > 1:
		const cause = "this looks like a spec with a fault, and was not judged; check it by name to see more"
		found.Problems = kubeletargs.Problems{report.NotJudged(o.LineOf(root), cause)}
	}
	return found
}

// holdsFlag reports whether a map has a key that is, or nearly is, one of kubelet's flags.
func holdsFlag(field document.Node) bool {
	return installer.Resembles(field.Key, "flags") && slices.ContainsFunc(field.Children, func(entry document.Node) bool {
		name := setting.PlainName(entry.Key)
		return kubelet.ByFlag(name) != kubelet.None || kubelet.NearestFlag(name, kubelet.AnyRelease) != kubelet.None
	})
}

// readIfAlike reads a file as a spec if it is an empty map, or has no kind and a key that is nearly a spec's
// or is a flag. It also takes one that is too long, for its reader to say so.
func readIfAlike(site installer.Site, t source.Text) installer.Findings {
	isOurs := func(field document.Node) bool {
		return isNearKey(field.Key) || installer.IsKubeletFlag(setting.PlainName(field.Key))
	}
	_, root, err := t.Parse()
	if err != nil {
		root = t.Outline()
	}
	isEmpty := err == nil && root.Kind == document.Map && len(root.Children) == 0
	isAlike := isEmpty || slices.ContainsFunc(root.Children, isOurs) || len(t.Content) > kubeletargs.MaxText
	if !isAlike || installer.Has(root, "kind") {
		return installer.Findings{}
	}
	b := setting.Masked(t.Mask())
	b.AddSpecFile(t.At(1).File, []byte(t.AsSaved()))
	return installer.Findings{Places: placeOf(site, t, b.Finish())}
}

// Format is the [installer.Place.Format] of a spec.
const Format = "spec"

func placeOf(site installer.Site, t source.Text, set setting.Set) []installer.Place {
	return []installer.Place{{Site: site.Called("spec"), At: t.At(1), Under: set, Format: Format, IsWhole: true}}
}
