package kubespray

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// This file tells what a variable's name says: whose it is, and which one it was meant for.

// prefix starts the names of most variables for kubelet.
const prefix = "kubelet_"

// names holds the name of each variable that is read.
var names = func() []string {
	all := []string{extraFields, customFlags, enforced, gates, sharedGates, unusedFolder}
	for _, v := range flagVariables {
		all = append(all, v.name)
	}
	for _, v := range variables {
		all = append(all, v.name)
	}
	return all
}()

// retired holds the variables for only the workers or the control plane that kubespray's templates had up
// to 2.26, each with the one that took its place.
var retired = map[string]string{
	"kubelet_node_config_extra_args":           extraFields,
	"kubelet_node_custom_flags":                customFlags,
	"kube_master_cpu_reserved":                 "kube_cpu_reserved",
	"kube_master_ephemeral_storage_reserved":   "kube_ephemeral_storage_reserved",
	"kube_master_memory_reserved":              "kube_memory_reserved",
	"kube_master_pid_reserved":                 "kube_pid_reserved",
	"system_master_cpu_reserved":               "system_cpu_reserved",
	"system_master_ephemeral_storage_reserved": "system_ephemeral_storage_reserved",
	"system_master_memory_reserved":            "system_memory_reserved",
	"system_master_pid_reserved":               "system_pid_reserved",
	"eviction_hard_control_plane":              "eviction_hard",
}

// signs returns the words of which each map that [isKubesprays] takes has one.
func signs() []string {
	all := []string{version, prefix + "*"}
	for _, name := range slices.AppendSeq(slices.Clone(names), maps.Keys(retired)) {
		if isTypicalName(name) && !strings.HasPrefix(name, prefix) {
			all = append(all, name)
		}
	}
	return all
}

// isTypicalName reports whether a name is that of a variable that is read or retired. Those for TLS are any server's.
func isTypicalName(name string) bool {
	_, isRetired := retired[name]
	return isRetired || slices.Contains(names, name) && !strings.HasPrefix(name, "tls_")
}

// isOwnName reports whether a name alone shows that a variable is meant for kubespray.
func isOwnName(name string) bool {
	if strings.HasPrefix(name, prefix) {
		return meantBy(name) != ""
	}
	return strings.Contains(name, "kube") && isTypicalName(name)
}

// meantBy returns the variable that is read which a name is, misspells or is the forerunner of, or "".
func meantBy(name string) string {
	const maxSlips = 2 // kubespray's other variables are further from these, as kubeadm_feature_gates is
	if successor, isRetired := retired[name]; isRetired {
		return successor
	}
	nearest := report.Nearest(name, slices.Values(names))
	if nearest == "" || report.Slips(name, nearest) > maxSlips {
		return ""
	}
	return nearest
}

// checkNames warns of each variable with a value that is meant for one that is read, and has another name.
// That is no error, since the release of kubespray is not known, and a user may have variables of any name.
func checkNames(vars document.Node) (found installer.Findings) {
	for _, child := range vars.Children {
		meant := meantBy(child.Key)
		isEmpty := child.Kind == document.Null || child.Text == "" && len(child.Children) == 0
		if meant == "" || meant == child.Key || isEmpty {
			continue
		}
		n := vars.Get(child.Key)
		p := kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true, Source: n.Source, Fix: meant}
		p.Cause = "kubespray has no variable of this name, and passes over it"
		if _, isRetired := retired[n.Key]; isRetired {
			cause := "from 2.27 on, kubespray passes over this variable, and it was not judged; set " + meant + " for the group"
			p = report.NotJudged(n.Source, cause)
		}
		found.Problems = append(found.Problems, p)
		found.Passed = append(found.Passed, n)
	}
	return found
}
