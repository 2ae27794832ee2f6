package kubeadm

import (
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// This file finds the config file that a phase's kubelet reads: kubeadm's, or one that an extra argument names.

// addConfig gives the reading of the phase's registration its config file, and all that kubeadm sets itself.
func (p Phase) addConfig(o installer.Object, n Registration, reading *installer.Reading) installer.Findings {
	var r report.Report
	flag, hasFlag := n.argument("config")
	hasOwnFile := hasFlag && path.Clean(flag.Value) != configPath
	own, isOwnSeen := p.fileAt(o, flag.Value)

	patched := p.readPatches(o, own, &r)
	rows := slices.Concat(fields, fieldsOfCluster(p.Cluster, n.Mask), preset.Rows{resolver})
	if patched.fields.Kind == document.Null {
		reading.Config = p.Config
		reading.Preset.Config = under(p.Config, append(rows, n.socketRows(p.Config)...))
	} else {
		reading.Config = withoutNulls(patched.fields)
		reading.Preset.Config = underPatches(patched.fields, append(rows, n.socketRows(patched.fields)...))
	}
	// On Windows a script of the user's starts kubelet, with flags of its own.
	if p.IsWhole && patched.areSeen && !o.Windows && !reading.Windows {
		reading.Preset.Flags, reading.Preset.Complete = flags, true
	}

	found := patched.found
	if hasOwnFile && (isOwnSeen || !n.Mask.Hides(flag.Value)) {
		if reading.Config.Kind != document.Null {
			const cause = "kubelet then reads none of the fields that kubeadm writes to " + configPath
			lost := installer.Ignored(flag.Source, cause)
			lost.Flag = "config"
			r.Add(lost)
		}
		reading.Config, reading.Preset.Config = document.Node{}, nil
		_, root, err := own.Text.Fill(o.Fills).Parse()
		if isOwnSeen && err == nil && root.Peek("kind").Text == configfile.Kind {
			reading.Config = root
			found.Used = append(found.Used, own.Node)
		}
		n.dropSocket(reading, &r)
	}
	reading.Problems = append(reading.Problems, r.Problems()...)
	return found
}

// fileAt returns the last of the phase's files with a path, and whether there is one whose content is known.
func (p Phase) fileAt(o installer.Object, name string) (installer.NodeFile, bool) {
	for _, file := range slices.Backward(p.Files) {
		if name != "" && o.Text.Show(file.Text.Name) == o.Text.Show(name) {
			return file, file.Text.Unseen == "" && file.Loss == nil
		}
	}
	return installer.NodeFile{Text: o.Text.In(document.Node{})}, false
}

// dropSocket takes the criSocket from the reading of a kubelet with a config file of its own, in
// the releases in which only kubeadm's file holds it. It reports that if the two would differ.
func (n Registration) dropSocket(reading *installer.Reading, r *report.Report) {
	isSocket := func(w kubeletargs.Word) bool { return strings.HasPrefix(w.Text, "--"+endpointFlag+"=") }
	i := slices.IndexFunc(reading.Preset.Derived, isSocket)
	_, hasArgument := n.argument(endpointFlag)
	_, hasDropIns := n.argument("config-dir")
	if i < 0 || n.Release < socketInFileSince || hasArgument {
		return
	}
	at := reading.Preset.Derived[i].Source
	reading.Preset.Derived = slices.DeleteFunc(slices.Clone(reading.Preset.Derived), isSocket)

	socket, _ := n.socket()
	inFile := fieldIn(reading.Config, kubelet.ContainerRuntimeEndpoint).Text
	isSure := reading.Config.Kind != document.Null && !hasDropIns && !n.Mask.Hides(socket) && !reading.Windows
	if isSure && inFile == "" && plainSocket(socket) != defaultSocket {
		r.Add(installer.Ignored(at, "from 1.34 on kubeadm writes the socket to its own config file, which "+
			"--config replaces; give containerRuntimeEndpoint in that file"))
	}
}

// withoutNulls returns the fields that are left when those that are null have been deleted.
func withoutNulls(fields document.Node) document.Node {
	return source.Without(fields, func(parent, child document.Node) bool {
		return parent.Kind == document.Map && child.Kind == document.Null && !child.Open
	})
}
