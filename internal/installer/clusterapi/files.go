package clusterapi

import (
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/kubeadm"
)

// scripts are the texts by which a spec may change the node: its commands, and the paths and contents of its files.
type scripts []string

// scriptsOf leaves out the patches for kubelet's config file, which are read with the phases.
func scriptsOf(o installer.Object, spec document.Node, files []installer.NodeFile) (all scripts) {
	for _, key := range commandKeys {
		for _, command := range spec.Peek(key).Children {
			all = append(all, o.Text.Show(command.Text))
		}
	}
	for _, file := range files {
		if !kubeadm.IsPatch(file.Text.Name) {
			all = append(all, file.Text.Name, o.Text.Show(file.Text.Content))
		}
	}
	return append(all, spec.Peek("ignition", "containerLinuxConfig", "additionalConfig").Text)
}

// mayHave reports whether a script has one of the words.
func (all scripts) mayHave(words ...string) bool {
	return slices.ContainsFunc(all, func(script string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(script, word) })
	})
}

// unappliedPatches warns of each of the files that is evidently meant as a patch, if no phase names a folder of patches
// that may hold it. It is no error, since a ClusterClass may add that.
func unappliedPatches(files []installer.NodeFile, phases []kubeadm.Phase) (problems kubeletargs.Problems) {
	for _, file := range files {
		mayApply := func(phase kubeadm.Phase) bool {
			folder := phase.Node.Peek("patches", "directory").Text
			isOpen := phase.Node.Open || file.Text.Mask().Hides(folder+file.Text.Name)
			return isOpen || folder != "" && strings.HasPrefix(path.Clean(file.Text.Name), path.Clean(folder)+"/")
		}
		isPatch := kubeadm.IsPatch(file.Text.Name) && strings.Contains(path.Dir(file.Text.Name), "patch")
		if isPatch && !slices.ContainsFunc(phases, mayApply) {
			const cause = "kubeadm never applies this patch, since no patches.directory names its folder"
			p := kubeletargs.Problem{Code: kubeletargs.Dropped, Warning: true, Source: file.At(), Cause: cause}
			problems = append(problems, p)
		}
	}
	return problems
}
