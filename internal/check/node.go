package check

import (
	"net/netip"
	"slices"
	"strings"

	netutils "k8s.io/utils/net"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// This file holds the rules for what kubelet writes into its Node.

// checkLabels refuses the labels that ValidateKubeletFlags keeps from kubelet.
func (c *checker) checkLabels(a answer) {
	refuse := func(key string) {
		c.broken(a, kubeletargs.Problem{Code: kubeletargs.ReservedLabel, Key: key,
			Cause: "kubelet may not set the label " + report.Quote(key) +
				" on its own Node; apply it through the API, or use a prefix of your own"})
	}
	for key := range a.given.Keys {
		if !c.Full() && list.IsReserved(key) {
			refuse(key)
		}
	}
	for piece := range a.given.OpenKeys {
		head := piece.Key.Head()
		mayBeAllowed := slices.ContainsFunc(list.KubeletLabels[:], func(key string) bool { return strings.HasPrefix(key, head) })
		if list.IsReserved(head) && !mayBeAllowed || strings.Contains(piece.Key.Tail(), ".k8s.io/") {
			refuse(piece.Key.String())
		}
	}
}

// checkHostname refuses a blank name, at which kubelet exits (nodeutil.GetHostname),
// and one that the API server would refuse in its Node (ValidateNode).
func (c *checker) checkHostname(a answer) {
	written := a.written()
	name := strings.ToLower(strings.TrimSpace(written.Literals()))
	switch {
	case a.open && !written.Fits(` *([A-Za-z\d][-.A-Za-z\d]*)? *`):
		c.useless(a, "name %s cannot be a DNS name, whatever is filled in", report.Quote(written.String()))
		return
	case a.open || a.isEmpty():
	case name == "":
		c.invalid(a, "the name is only spaces")
	default:
		if f := list.Domain(name); f != nil {
			fix := f.Problem(name, list.Domain).Fix
			c.broken(a, kubeletargs.Problem{Code: kubeletargs.InvalidValue, Strict: true, Cause: f.Cause, Fix: fix})
			return
		}
	}
	if len(name) > list.MaxName && c.registers() && !c.mayHaveLabel("kubernetes.io/hostname") {
		c.useless(a, "the name has %d characters, and the Node would never register, "+
			"since its label kubernetes.io/hostname holds at most %d", len(name), list.MaxName)
	}
}

// registers reports whether kubelet creates its Node, as far as the settings show.
func (c *checker) registers() bool { return c.get(kubelet.RegisterNode).is("true") }

func (c *checker) mayHaveLabel(key string) bool {
	labels := c.get(kubelet.NodeLabels)
	_, has := labels.lookup(key)
	return has || labels.open
}

// checkNodeIPs refuses a pair at which kubelet exits (nodeutil.ParseNodeIPArgument), and
// an address that it refuses at each update of its Node's status (validateNodeIP).
func (c *checker) checkNodeIPs(a answer) {
	var addresses []netip.Addr
	for it := range a.items {
		addresses = append(addresses, parseIP(it.Key))
	}
	if len(addresses) > 1 && !isDualStack(addresses) && c.minor >= 20 {
		c.invalid(a, "give one address, or one IPv4 and one IPv6 address, neither of them 0.0.0.0 or ::")
		return
	}
	for _, ip := range addresses {
		if ip.IsLoopback() || ip.IsMulticast() || ip.IsLinkLocalUnicast() {
			c.useless(a, "%s is a loopback, multicast or link-local address, so the Node would be left with no address at all", ip)
		}
	}
}

func isDualStack(ips []netip.Addr) bool {
	return len(ips) == 2 && ips[0].Is6() != ips[1].Is6() && !slices.ContainsFunc(ips, netip.Addr.IsUnspecified)
}

// parseIP reads an address as kubelet does. The result is not valid if the text is none.
func parseIP(text string) netip.Addr {
	ip, _ := netip.AddrFromSlice(netutils.ParseIPSloppy(text))
	return ip.Unmap()
}

// builtInProviders holds the last release that has each built-in cloud provider.
var builtInProviders = [...]struct {
	name  string
	until int
}{
	{name: "openstack", until: 25},
	{name: "aws", until: 26},
	{name: "azure", until: 29},
	{name: "vsphere", until: 29},
	{name: "gce", until: 30},
}

// checkCloudProvider refuses a provider that NewMainKubelet lacks or has switched off.
func (c *checker) checkCloudProvider() {
	provider := c.get(kubelet.CloudProvider)
	if !provider.isFilled() {
		return
	}
	known := []string{"external"}
	for _, p := range builtInProviders {
		if c.minor <= p.until {
			known = append(known, p.name)
		}
	}
	nodeIPs := c.get(kubelet.NodeIP)
	isPair := strings.Contains(nodeIPs.written().Literals(), ",")
	switch {
	case oneOf(provider, known...) != nil:
		c.broken(provider, kubeletargs.Problem{Code: kubeletargs.InvalidValue, Fix: "external",
			Cause: "kubelet " + kubelet.ReleaseName(min(c.minor, c.release)) +
				" has no built-in provider " + report.Quote(provider.written().String())})
	case provider.open:
	case provider.is("external"):
		if isPair {
			c.needsGate(nodeIPs, "", "a pair of addresses with an external cloud provider", "CloudDualStackNodeIPs")
		}
		c.checkUninitializedTaint()
	case isPair:
		c.conflict(nodeIPs, "", "a built-in cloud provider takes only one address")
	default:
		if disabled := c.gate("DisableCloudProviders"); disabled.is("true") {
			c.broken(provider, kubeletargs.Problem{Code: kubeletargs.NeedsGate,
				Cause: "a built-in provider needs the feature gate DisableCloudProviders=false"}, disabled)
		}
	}
}

// checkUninitializedTaint refuses the taint that kubelet adds itself for an external
// provider (initialNode). The API server refuses a Node that has it twice.
func (c *checker) checkUninitializedTaint() {
	own := list.Item{Key: "node.cloudprovider.kubernetes.io/uninitialized", Effect: "NoSchedule"}
	taints := c.get(kubelet.RegisterWithTaints)
	if _, has := list.Taints.Find(taints.text, own); has && c.registers() {
		c.broken(taints, kubeletargs.Problem{Code: kubeletargs.Conflict, Strict: true, Key: own.Key,
			Cause: "with an external cloud provider kubelet adds the taint " + own.Key +
				" itself, and a Node that has it twice never registers; leave it out"})
	}
}
