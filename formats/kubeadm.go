package formats

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// In v1beta3 the extra arguments are a map, and from v1beta4 on a list.
const mapAPI, listAPI = "v1beta3", "v1beta4"

// In Cluster API's v1beta1 they are a map, and from v1beta2 on a list.
const clusterAPIMap, clusterAPIList = "v1beta1", "v1beta2"

// kubeadmAPI returns the config version to write: the one that the option names, if
// the target's kubeadm reads it, or else the newest that it reads.
func kubeadmAPI(option string, t flags.Target) (string, error) {
	if api, ok := installer.KubeadmAPI(option); ok {
		return option, api.CheckRelease(t.Version, kubeletargs.CannotCarry)
	}
	if api, _ := installer.KubeadmAPI(listAPI); api.CheckRelease(t.Version, kubeletargs.CannotCarry) == nil {
		return listAPI, nil
	}
	return mapAPI, nil
}

// phaseOf returns the phase that an option names, or "" if it names none.
func phaseOf(option string) string {
	if option == installer.Init || option == installer.Join {
		return option
	}
	return ""
}

func readKubeadm(text, option string) installer.Reading {
	return installer.ReadKubeadm(text, phaseOf(option))
}

func readClusterAPI(text, option string) installer.Reading {
	return installer.ReadClusterAPI(text, phaseOf(option))
}

// checkForKubeadm returns the warnings for a set that kubeadm starts kubelet with.
func checkForKubeadm(s flags.Set) kubeletargs.Problems {
	if g := opaque.Open(s).Get(kubelet.RegisterNode); g != nil && g.Value == "false" {
		return kubeletargs.Problems{installer.NeverRegisters(kubeletargs.Source{})}
	}
	return nil
}

func writeKubeadm(o output) (string, error) {
	var r report.Report
	text := o.registration(&r).yaml(o.option, &r)
	return text, r.Err()
}

func writeClusterAPI(o output) (string, error) {
	var r report.Report
	n := o.registration(&r)
	o.unmask(n).checkLimits(&r)
	o.checkMarshalling(n, &r)
	for _, arg := range o.set.Args() {
		written := installer.Arg{Name: arg.Name, Value: o.forClusterctl(arg.Value)}
		if p, altered := installer.AlteredByClusterctl(written); altered {
			r.Add(p)
		}
	}
	api := listAPI
	if o.option == clusterAPIMap {
		api = mapAPI
	}
	text := n.yaml(api, &r)
	return text, r.Err()
}

// forClusterctl returns a value without the variables that clusterctl is meant to fill in. Each keeps
// its length and its dollar sign, which one before it would escape. Clusterctl knows nothing of
// Jinja, so that stays as it is, but for such variables within it.
func (o output) forClusterctl(value hole.Text) string {
	return value.Spell(func(placeholder string) string {
		found, _ := hole.Kinds(o.kinds & Variables).Find(placeholder) // what is not a plain ${NAME} stays
		return found.Spell(func(variable string) string { return "$" + strings.Repeat("_", len(variable)-1) })
	})
}

func (n NodeRegistration) yaml(api string, r *report.Report) string {
	args := document.Node{Kind: document.List, Key: "kubeletExtraArgs"}
	for i, pair := range n.KubeletExtraArgs {
		arg := document.Object(document.String(pair.Name).Named("name"), document.String(pair.Value).Named("value"))
		if api == mapAPI {
			args.Kind = document.Map
			arg = document.String(pair.Value).Named(pair.Name)
			if i > 0 && n.KubeletExtraArgs[i-1].Name == pair.Name {
				r.Add(cannotCarry(pair.Name, "a map of extra arguments holds each name once, and this flag takes several arguments"))
			}
		}
		args.Children = append(args.Children, arg)
	}
	fields := document.Object().Named("nodeRegistration")
	if args.Children != nil {
		fields.Children = append(fields.Children, args)
	}
	if n.Taints != nil {
		all := document.Node{Kind: document.List, Key: "taints"}
		for _, t := range *n.Taints {
			all.Children = append(all.Children, document.Taint(list.Item{Key: t.Key, Value: t.Value, Effect: string(t.Effect)}))
		}
		fields.Children = append(fields.Children, all)
	}
	return document.Object(fields).YAML()
}
