package main

import (
	"k8s.io/apimachinery/pkg/util/validation/field"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

// admit validates a KubeadmConfig's kubelet arguments and taints, as a webhook
// does. If they are fine, it rewrites them in canonical form.
func admit(config *bootstrapv1.KubeadmConfig, version string) (warnings []string, errs field.ErrorList) {
	target := flags.Target{Version: version}
	for _, phase := range []struct {
		name    string
		options *bootstrapv1.NodeRegistrationOptions
	}{
		{"initConfiguration", &config.Spec.InitConfiguration.NodeRegistration},
		{"joinConfiguration", &config.Spec.JoinConfiguration.NodeRegistration},
	} {
		problems := canonicalize(phase.options, target)
		warnings = append(warnings, problems.Warnings()...)
		errs = append(errs, problems.ErrorList(field.NewPath("spec", phase.name, "nodeRegistration"))...)
	}
	return warnings, errs
}

func canonicalize(options *bootstrapv1.NodeRegistrationOptions, target flags.Target) kubeletargs.Problems {
	written := formats.NodeRegistration{Taints: options.Taints}
	for _, arg := range options.KubeletExtraArgs {
		pair := flags.Pair{Name: arg.Name}
		if arg.Value != nil {
			pair.Value = *arg.Value
		}
		written.KubeletExtraArgs = append(written.KubeletExtraArgs, pair)
	}

	template, _ := written.Template() // Registration returns this error too, among the others
	// Render has kubeadm's own warnings beside kubelet's. Its error would also be
	// for what clusterctl replaces in text, which these values never pass through.
	_, warnings, _ := template.Render(formats.ClusterAPI, target)
	canonical, err := template.Registration(formats.ClusterAPI, target)
	if err != nil {
		return append(kubeletargs.ProblemsOf(err), warnings...)
	}

	options.Taints, options.KubeletExtraArgs = canonical.Taints, nil
	for _, pair := range canonical.KubeletExtraArgs {
		options.KubeletExtraArgs = append(options.KubeletExtraArgs, bootstrapv1.Arg{Name: pair.Name, Value: &pair.Value})
	}
	return warnings
}
