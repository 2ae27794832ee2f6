package clusterapi

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/internal/installer"
)

// machineKind returns a kind that names the release for the bootstrap object that it refers to.
func machineKind(name string) installer.Kind {
	return installer.Kind{Group: coreGroup, Name: name, IsShared: true, Signs: installer.NoSigns, Fills: Clusterctl}
}

// A reference names an object. Cluster API looks for it in the namespace of the one that refers to it.
type reference struct{ namespace, kind, name string }

func referenceFrom(o installer.Object, kind, name string) reference {
	namespace := o.Root.Peek("metadata", "namespace").Text
	return reference{namespace: o.Text.Show(namespace), kind: kind, name: o.Text.Show(name)}
}

// forEachMachine returns each bootstrap object once for the release of each machine that
// refers to it. Pools that share a template have different ones during an upgrade.
func forEachMachine(objects []installer.Object) []installer.Object {
	const most = 10 // releases for one object; each is a pass over it
	releases := map[reference][]string{}
	for _, o := range objects {
		if o.Group() != coreGroup || o.IsPinned {
			continue
		}
		spec := o.Root.Peek("spec")
		if installer.Has(spec, "template") {
			spec = spec.Peek("template", "spec")
		}
		target := spec.Peek("bootstrap", "configRef")
		ref := referenceFrom(o, target.Peek("kind").Text, target.Peek("name").Text)
		release := installer.Site{}.For(spec.Peek("version").Text).Release
		if known := releases[ref]; ref.kind != "" && release != "" && !slices.Contains(known, release) && len(known) < most {
			releases[ref] = append(known, release)
		}
	}
	if len(releases) == 0 {
		return objects
	}

	var related []installer.Object
	for _, o := range objects {
		own := releases[referenceFrom(o, o.Kind(), o.Root.Peek("metadata", "name").Text)]
		if own == nil {
			related = append(related, o)
		}
		for _, o.Release = range own {
			related = append(related, o)
		}
	}
	return related
}
