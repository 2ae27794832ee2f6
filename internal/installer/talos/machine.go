package talos

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// A machine is what the documents of one text say of a node. Each part may be null.
type machine struct {
	installer.Site // with the release of its kubelet's image

	config  document.Node // the machine config
	kubelet document.Node // its machine.kubelet, or a KubeletConfig
	fields  document.Node // the fields of kubelet's config file in that
	node    document.Node // a KubeNodeConfig
	network document.Node // cluster.network, or a KubeNetworkConfig
	// credentials is the config of kubelet's credential providers.
	credentials document.Node

	// newerKinds are the kinds of its documents beside the machine config.
	newerKinds []string

	mask *hole.Mask // that hid their placeholders
	role role
	// isWhole says that it is no patch, but all that the machine is given.
	isWhole bool
}

type role int

const (
	anyRole role = iota // a patch need not say
	worker
	controlPlane
)

// roles are the machine types of Talos's machine.ParseType.
var roles = map[string]role{"worker": worker, "join": worker, "controlplane": controlPlane, "init": controlPlane}

// machineOf returns the machine that an object is a part of. It passes the other parts, since each is read in its turn.
func machineOf(o installer.Object) (machine, installer.Findings) {
	m := machine{Site: o.Site, mask: o.Text.Mask()}
	m.add(o.Kind(), o.Root)
	var found installer.Findings
	for _, other := range o.With {
		m.add(other.Kind(), other.Text.FillValues(other.Root, source.BareVariables))
		found.Passed = append(found.Passed, other.Root)
	}
	m.Site = m.ForImage(m.kubelet.Peek("image").Text)
	m.role = roles[m.config.Peek("machine", "type").Text]
	isOpen := m.fields.Open || m.kubelet.Peek("extraArgs").Open
	m.isWhole = m.role != anyRole && installer.Has(m.config, "version") && !isOpen
	return m, found
}

func (m *machine) add(kind string, root document.Node) {
	root = withoutDeletions(root)
	switch kind {
	case kubeletKind:
		m.kubelet, m.fields = root, root.Get("config")
	case nodeKind:
		m.node = root
	case networkKind:
		m.network = root
	case credentialsKind:
		m.credentials = root.Get("configuration")
	default:
		m.addConfig(root)
		return
	}
	m.newerKinds = append(m.newerKinds, kind)
}

func (m *machine) addConfig(root document.Node) {
	m.config = root
	if options := root.Get("machine", "kubelet"); options.Line > 0 {
		m.kubelet, m.fields = options, options.Get("extraConfig")
		m.credentials = options.Get("credentialProviderConfig")
	}
	if network := root.Get("cluster", "network"); network.Line > 0 {
		m.network = network
	}
}

// withoutDeletions returns a patch without what it deletes with "$patch: delete".
func withoutDeletions(patch document.Node) document.Node {
	return source.Without(patch, func(_, n document.Node) bool { return n.Key == "$patch" || n.Find("$patch") >= 0 })
}

// talosReleases returns the releases of Talos that the machine may run, by their minor numbers. Talos
// 1.N runs Kubernetes 1.N+23 and the five before it, as its constant SupportedKubernetesVersions says.
func (m machine) talosReleases() kubelet.Span {
	const newestAhead, oldestAhead, newerDocumentsSince = 23, 18, 14
	releases := kubelet.Span{Until: 1 << 15}
	if minor, err := kubelet.ParseRelease(m.Release); err == nil {
		releases = kubelet.Span{Since: minor - newestAhead, Until: minor - oldestAhead}
	}
	if m.newerKinds != nil {
		releases.Since = max(releases.Since, newerDocumentsSince)
		releases.Until = max(releases.Until, releases.Since)
	}
	return releases
}

func (m machine) skipsRegistration() bool {
	const key = "skipNodeRegistration"
	return isTrue(m.kubelet.Peek(key)) || isTrue(m.node.Peek(key))
}

// isTrue reports whether one of Talos's own switches is on. For those, its decoder takes YAML 1.1's words too.
func isTrue(n document.Node) bool {
	return slices.Contains([]string{"true", "y", "yes", "on"}, strings.ToLower(n.Text))
}
