package flagstest

import (
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// An argument is one flag with its value.
type argument struct {
	setting kubelet.Setting
	value   string
}

// arguments returns a value for a setting's flag, together with the flags without which
// kubelet would refuse it or pass it over.
func (g generator) arguments(c *choices, s kubelet.Setting) []argument {
	own := argument{s, g.value(c, s)}
	with := func(other kubelet.Setting, value string) []argument { return []argument{own, {other, value}} }
	switch s {
	case kubelet.EvictionSoft:
		var periods []string
		for threshold := range grammar.Thresholds.Items.Items(own.value) {
			periods = append(periods, threshold.Key+"="+c.duration())
		}
		return with(kubelet.EvictionSoftGracePeriod, strings.Join(periods, ","))
	case kubelet.CPUManagerPolicy:
		return with(kubelet.KubeReserved, "cpu=100m")
	case kubelet.CPUManagerPolicyOptions: // which takes one option in each argument
		static := []argument{own, {kubelet.CPUManagerPolicy, "static"}, {kubelet.KubeReserved, "cpu=100m"}}
		return pick(c, static, append(static, argument{s, g.value(c, s)}))
	case kubelet.CgroupsPerQOS:
		return with(kubelet.EnforceNodeAllocatable, "")
	case kubelet.SystemCgroups:
		return with(kubelet.CgroupRoot, "/")
	case kubelet.ExitOnLockContention:
		return with(kubelet.LockFile, g.path(c))
	case kubelet.TLSCertFile:
		return with(kubelet.TLSPrivateKeyFile, g.path(c))
	case kubelet.ImageCredentialProviderConfig:
		return with(kubelet.ImageCredentialProviderBinDir, g.path(c))
	case kubelet.AuthorizationMode, kubelet.AuthenticationTokenWebhook:
		return with(kubelet.Kubeconfig, g.path(c))
	}
	return []argument{own}
}

// samples holds the values of the flags whose grammar says too little of what kubelet can use.
// The addresses are those that are set aside for documentation.
var samples = map[kubelet.Setting][]string{
	kubelet.CloudProvider:            {"", "external"},
	kubelet.ClusterDomain:            {"", "cluster.local", "cluster.local."},
	kubelet.ContainerRuntimeEndpoint: {"unix:///run/containerd/containerd.sock", "unix:///run/crio/crio.sock"},
	kubelet.CPUManagerPolicy:         {"none", "static"},
	kubelet.EnforceNodeAllocatable:   {"", "pods", "none"},
	kubelet.HostnameOverride:         {"", "node-1", "Node-1.example", "010", "true"},
	kubelet.ImageServiceEndpoint:     {"", "unix:///run/containerd/containerd.sock"},
	kubelet.KubeAPIBurst:             {"1", "100"}, // 0 is valid only until a writer adds --kubeconfig
	kubelet.KubeAPIContentType:       {"application/json", "application/vnd.kubernetes.protobuf"},
	kubelet.ManifestURL:              {"", "http://192.0.2.1/pods?node=a%20b&all=*#top"},
	kubelet.MaxOpenFiles:             {"65536", "1000000"},
	kubelet.NodeIP:                   {"", "192.0.2.1", "::", "2001:db8::1", "192.0.2.1,2001:db8::1"},
	kubelet.PodCIDR:                  {"", "192.0.2.0/24", "2001:db8::/64"},
	kubelet.PodInfraContainerImage:   {"registry.example:5000/pause:3.10"},
	kubelet.ReservedCPUs:             {"", "0", "0-1", "0,2-3"},
	kubelet.ReservedMemory:           {"", "0:memory=1Gi", "0:hugepages-2Mi=2Mi,memory=1Gi;1:memory=512Mi"},

	kubelet.TopologyManagerPolicyOptions: {"", "prefer-closest-numa-nodes=true"},
}

// value returns a value that is likely to suit a setting's flag.
func (g generator) value(c *choices, s kubelet.Setting) string {
	row := s.Row()
	switch {
	case samples[s] != nil:
		return pick(c, samples[s]...)
	case row.Choices != nil:
		return pick(c, row.Choices...)
	case row.Keys != nil:
		separator := string(s.Grammar().Items.Sep)
		return c.entries(c.oneOf(row.Keys.Names...), separator, c.amountsOf(s.Grammar()))
	case row.Options != nil:
		return pick(c, row.Options...) + "=" + c.boolean()
	case s == kubelet.TLSCipherSuites:
		return c.list(func() string { return pick(c, kubelet.Ciphers[:]...).Name })
	}
	return g.valueByGrammar(c, s)
}

func (g generator) valueByGrammar(c *choices, s kubelet.Setting) string {
	standard := s.Flag(g.release).Default
	switch s.Grammar() {
	case &grammar.Bool:
		return c.boolean()
	case &grammar.Int32, &grammar.Int64, &grammar.Level:
		return pick(c, standard, "0", "1", "10", "90", "-1")
	case &grammar.Duration:
		return pick(c, standard, c.duration())
	case &grammar.Quantity, &grammar.ByteCount:
		return pick(c, standard, "64Ki", "1M")
	case &grammar.Address:
		return pick(c, standard, "127.0.0.1", "::")
	case &grammar.Servers:
		return c.list(c.oneOf("192.0.2.10", "198.51.100.10", "2001:db8::a"))
	case &grammar.Labels:
		return c.labels()
	case &grammar.Taints:
		return c.taints()
	case &grammar.Sysctls:
		return c.sysctls()
	case &grammar.Gates:
		return c.entries(func() string { return g.gate(c) }, "=", c.boolean)
	case &grammar.Headers:
		return c.list(func() string { return pick(c, "Authorization:Bearer a", "X-Node:a") + c.text() })
	case &grammar.Verbosities:
		return c.list(c.oneOf("kubelet*=4", "pod_?orkers=2", "*=1"))
	case &grammar.Text:
		return g.text(c, s)
	}
	return standard
}

// text returns the value of a flag that kubelet takes as a plain string. Most of those are paths.
func (g generator) text(c *choices, s kubelet.Setting) string {
	standard := s.Flag(g.release).Default
	switch {
	case s == kubelet.ProviderID || s == kubelet.StorageDriverPassword: // kubelet only passes them on
		return pick(c, "", pick(c, notStrings...), c.text(), "aws:///"+c.text())
	case standard != "" && !strings.HasPrefix(standard, "/"): // a name, of which we know no others
		return standard
	case c.below(6) == 0:
		return ""
	}
	return g.path(c)
}

func (g generator) path(c *choices) string {
	if g.target.Windows {
		return `C:\k\a` + c.text()
	}
	return "/var/lib/a" + c.text()
}

// gate returns the name of a gate that the release has, and that can be switched.
func (g generator) gate(c *choices) string {
	for i := c.below(len(kubelet.Gates)); ; i++ {
		gate := &kubelet.Gates[i%len(kubelet.Gates)]
		if stage := gate.At(g.release); stage != kubelet.Absent && !stage.Locked() {
			return gate.Name
		}
	}
}

// amountsOf returns a function that gives the values of a map of signals or resources.
// They are small, since kubelet refuses to set aside more than its machine has.
func (c *choices) amountsOf(g *grammar.Grammar) func() string {
	switch g {
	case &grammar.GracePeriods:
		return c.duration
	case &grammar.Percentages:
		return c.oneOf("0%", "50%")
	case &grammar.Reservations:
		return c.oneOf("0", "1", "100m")
	}
	return c.oneOf("5%", "2.5%", "100Mi", "1k")
}

func (c *choices) boolean() string { return strconv.FormatBool(c.below(2) == 1) }

func (c *choices) duration() string { return pick(c, "30s", "1m30s", "2h0m0s", "500ms") }
