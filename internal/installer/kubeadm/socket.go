package kubeadm

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// Kubeadm always tells kubelet the container runtime's socket: the nodeRegistration's criSocket, or one that
// it finds. Up to 1.33 that is a flag. From then on the gate NodeLocalCRISocket makes it the last patch of
// the config file. Either way it beats the user's containerRuntimeEndpoint, and yields to an extra argument.

const (
	endpointFlag = "container-runtime-endpoint"
	// socketInFileSince is the first release in which the socket is no flag.
	socketInFileSince = 34
	// defaultSocket is kubelet's.
	defaultSocket = "unix:///run/containerd/containerd.sock"
)

// knownSockets are those that DetectCRISocket looks for.
var knownSockets = []string{defaultSocket, "unix:///run/crio/crio.sock", "unix:///run/cri-dockerd.sock"}

// IsNamedPipe reports whether a container runtime's endpoint is one of Windows's.
func IsNamedPipe(endpoint string) bool {
	return strings.HasPrefix(endpoint, "npipe:") || strings.HasPrefix(endpoint, `\\.\pipe`)
}

// withScheme returns a criSocket as SetNodeRegistrationDynamicDefaults leaves it.
func withScheme(socket string) string {
	if strings.HasPrefix(socket, "/") {
		return "unix://" + socket
	}
	return socket
}

// plainSocket returns one spelling for each socket. /var/run is a link to /run.
func plainSocket(socket string) string {
	return strings.Replace(withScheme(socket), "unix:///var/run/", "unix:///run/", 1)
}

// socketRows returns what kubeadm does to the containerRuntimeEndpoint of the user's fields.
func (n Registration) socketRows(config document.Node) preset.Rows {
	row := preset.Row{Setting: kubelet.ContainerRuntimeEndpoint, State: preset.Unknown}
	field := fieldIn(config, row.Setting)
	socket, hasSocket := n.socket()
	_, hasArgument := n.argument(endpointFlag)
	switch {
	case hasArgument:
		return nil
	case n.Mask.Hides(socket), n.Mask.Hides(field.Text):
	case hasSocket && (field.Text == "" || plainSocket(socket) == plainSocket(field.Text)):
		return nil // the flag that is derived from the criSocket says it all
	case hasSocket:
		row.State, row.Value, row.Rule = preset.Known, socket, preset.Overwrites
		row.Advice = "that is the nodeRegistration's criSocket"
	case !slices.Contains(knownSockets, plainSocket(field.Text)):
		// It is only a warning, since kubeadm's option --cri-socket may name the same.
		row.Rule, row.Mild, row.Advice = preset.Overwrites, true, "give the socket as the nodeRegistration's criSocket"
	}
	return preset.Rows{row}
}

// socket returns the criSocket, and whether there is one.
func (n Registration) socket() (string, bool) {
	for _, word := range n.Derived.Preset.Derived {
		if socket, isIt := strings.CutPrefix(word.Text, "--"+endpointFlag+"="); isIt {
			return socket, true
		}
	}
	return "", false
}
