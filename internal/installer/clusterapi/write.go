package clusterapi

import (
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/kubeadm"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Format is the name of the format.
const Format = "cluster-api"

func write(o installer.Output) (string, error) {
	var r report.Report
	n := kubeadm.RegistrationOf(o, &r)
	CheckLimits(n, &r)
	CheckMarshalling(n, &r)
	for _, arg := range o.Set.Args() {
		checkClusterctl(arg.Name, forClusterctl(arg.Value, o.Kinds), &r)
	}
	shape := document.List
	if o.Option == mapVersion {
		shape = document.Map
	}
	registration := n.Field(shape, &r)
	if len(registration.Children) == 0 && o.Option != mapVersion {
		// The schema of v1beta2 refuses an empty nodeRegistration, and a server-side apply refuses a null one too.
		return "", r.Err()
	}
	return document.Object(registration).YAML(), r.Err()
}

// CheckLimits reports what the schema would refuse of a registration that is to be written.
func CheckLimits(n kubeadm.Registration, r *report.Report) { checkLimits(n.Unmasked(), r, r) }

// CheckMarshalling reports the Jinja in a masked registration that would not survive being marshalled.
func CheckMarshalling(n kubeadm.Registration, r *report.Report) {
	check := func(flag, masked string, keys ...string) {
		if p, altered := alteredByMarshalling(flag, n.Mask.Restore(masked), keys...); altered {
			r.Add(p)
		}
	}
	for _, arg := range n.Args {
		check(arg.Name, arg.Value, "value", arg.Name)
	}
	if n.Taints == nil {
		return
	}
	for _, t := range n.Taints.List {
		check(installer.TaintsFlag, t.Key, "key")
		check(installer.TaintsFlag, t.Value, "value")
		check(installer.TaintsFlag, t.Effect, "effect")
	}
}

// forClusterctl returns a value without the variables that clusterctl is meant to fill in. Each keeps
// its length and its dollar sign, which one before it would escape. Clusterctl knows nothing of
// Jinja, so that stays as it is, but for such variables within it.
func forClusterctl(value hole.Text, kinds hole.Kinds) string {
	return value.Spell(func(placeholder string) string {
		found, _ := (kinds & hole.Variables).Find(placeholder) // what is not a plain ${NAME} stays
		return found.Spell(func(variable string) string { return "$" + strings.Repeat("_", len(variable)-1) })
	})
}

// checkClusterctl reports a value that clusterctl would change. Its envsubst
// replaces ${NAME}, and turns $$ into $, before the YAML is parsed.
func checkClusterctl(flag, value string, r *report.Report) {
	for _, syntax := range [...]string{"${", "$$"} {
		if i := strings.Index(value, syntax); i >= 0 {
			p := installer.CannotCarry(flag, "clusterctl would replace the "+report.Quote(syntax)+" in the value, which only a template may hold")
			p.Offset = i
			r.Add(p)
			return
		}
	}
}
