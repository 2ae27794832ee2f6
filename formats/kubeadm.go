package formats

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// In v1beta3 the extra arguments are a map, and from v1beta4 on a list.
const mapAPI, listAPI = "v1beta3", "v1beta4"

// kubeadmAPI returns the config version for a release; v1beta4 came with 1.31.
func kubeadmAPI(t flags.Target) string {
	if minor, err := kubelet.ParseRelease(t.Version); err == nil && minor < 31 {
		return mapAPI
	}
	return listAPI
}

func checkOption(option string, choices ...string) error {
	if f := report.OneOf(kubeletargs.InvalidTarget, "the format's option", option, choices...); f != nil && option != "" {
		return report.Errorf(f.Code, "%s", f.Cause)
	}
	return nil
}

func writeKubeadm(argv []string, api string) (string, error) {
	var r report.Report
	r.AddErr(checkOption(api, mapAPI, listAPI), kubeletargs.Source{})
	return registrationOf(argv, false, &r).yaml(api, &r), r.Err()
}

func writeClusterAPI(argv []string, option string) (string, error) {
	var r report.Report
	r.AddErr(checkOption(option, "init", "join"), kubeletargs.Source{})
	n := registrationOf(argv, false, &r)
	n.checkLimits(&r, builtSources)
	return n.yaml(listAPI, &r), r.Err()
}

func (n NodeRegistration) yaml(api string, r *report.Report) string {
	args := document.Node{Kind: document.List, Key: "kubeletExtraArgs"}
	for i, pair := range n.KubeletExtraArgs {
		arg := document.Object(document.String(pair.Name).Named("name"), document.String(pair.Value).Named("value"))
		if api == mapAPI {
			args.Kind, arg = document.Map, document.String(pair.Value).Named(pair.Name)
			if i > 0 && n.KubeletExtraArgs[i-1].Name == pair.Name {
				r.Add(cannotCarry(pair.Name, "kubeadm's "+mapAPI+" holds each name once, and this flag takes several arguments"))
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
