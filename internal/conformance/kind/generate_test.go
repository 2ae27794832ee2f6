package kind

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
)

// A choice holds pieces of YAML that are right alone, and some that are not.
type choice struct{ good, bad []string }

var (
	arguments = choice{
		good: []string{
			`max-pods: "50"`, `max-pods: "60"`, `max-pods: null`, `node-labels: "ingress-ready=true"`,
			`node-labels: "tier=web,x=y"`, `node-labels: null`, `image-gc-low-threshold: "90"`, `provider-id: mine`,
			`image-gc-high-threshold: "70"`, `eviction-hard: "memory.available<1Gi"`, `fail-swap-on: "true"`,
			`feature-gates: "GracefulNodeShutdown=false"`, `system-reserved: "memory=1Gi"`, `cgroup-root: /other`,
			`runtime-cgroups: /mine`, `register-with-taints: "a=b:NoSchedule"`, `cluster-domain: example.com`,
		},
		bad: []string{`max-pods: 50`, `planted: x`, `node-labels: "a=b c"`, `cgroups-per-qos: "false"`},
	}
	fields = choice{
		good: []string{
			`maxPods: 20`, `maxPods: null`, `imageGCLowThresholdPercent: 90`, `imageGCHighThresholdPercent: 95`,
			`imageGCHighThresholdPercent: null`, `evictionHard: {memory.available: 200Mi}`, `evictionHard: {}`,
			`evictionHard: {nodefs.available: null}`, `evictionHard: null`, `evictionHard: {imagefs.available: 5%}`,
			`failSwapOn: null`, `cgroupRoot: null`, `cgroupDriver: cgroupfs`, `cgroupDriver: null`, `address: 127.0.0.1`,
			`featureGates: {GracefulNodeShutdown: true}`, `featureGates: null`, `shutdownGracePeriod: 30s`,
			`serializeImagePulls: no`, `metadata: {name: config}`, `rotateCertificates: false`, `clusterDNS: [192.0.2.53]`,
		},
		bad: []string{`maxPods: -1`, `maxPods: "20"`, `shutdownGracePeriodCriticalPods: 1m`, `cgroupsPerQOS: false`},
	}
	fieldOperations = choice{
		good: []string{
			`{op: add, path: /maxPods, value: 30}`, `{op: remove, path: /evictionHard/nodefs.inodesFree}`,
			`{op: replace, path: /imageGCHighThresholdPercent, value: 99}`, `{op: remove, path: /failSwapOn}`,
			`{op: add, path: /evictionHard/memory.available, value: 1Gi}`,
		},
		bad: []string{`{op: replace, path: /podsPerCore, value: 1}`, `{op: add, path: /kubeReserved/cpu, value: "1"}`},
	}
	mapOperations = choice{
		good: []string{
			`{op: add, path: /nodeRegistration/kubeletExtraArgs/max-pods, value: "70"}`,
			`{op: replace, path: /nodeRegistration/kubeletExtraArgs/node-labels, value: c=d}`,
			`{op: remove, path: /nodeRegistration/kubeletExtraArgs/provider-id}`,
			`{op: add, path: /nodeRegistration/taints, value: []}`,
		},
		bad: []string{`{op: add, path: /nodeRegistration/kubeletExtraArgs/v, value: 2}`},
	}
	listOperations = choice{
		good: []string{
			`{op: add, path: /nodeRegistration/kubeletExtraArgs/-, value: {name: pods-per-core, value: "7"}}`,
			`{op: add, path: /nodeRegistration/kubeletExtraArgs/0, value: {name: node-labels, value: e=f}}`,
			`{op: replace, path: /nodeRegistration/kubeletExtraArgs/2/value, value: c=d}`,
			`{op: remove, path: /nodeRegistration/kubeletExtraArgs/-1}`,
		},
		bad: []string{`{op: add, path: /nodeRegistration/kubeletExtraArgs/v, value: "2"}`},
	}
	nodeLabels = choice{
		good: []string{`{tier: web}`, `{tier: web, number: 1.10, empty: ~}`, `{node.kubernetes.io/a: true}`},
		bad:  []string{`{node-role.kubernetes.io/a: ""}`, `{a: " b"}`},
	}
	gates = choice{
		good: []string{`{GracefulNodeShutdown: false}`, `{MemoryQoS: true, GracefulNodeShutdown: yes}`},
		bad:  []string{`{Planted: true}`},
	}
	// settings are the cluster's others that reach kubelet.
	settings = choice{good: []string{
		`networking: {ipFamily: ipv6}`, `networking: {ipFamily: dual}`, `networking: {serviceSubnet: 10.200.0.0/16}`,
	}}
	clusterFields = choice{good: []string{
		`networking: {dnsDomain: example.org}`, `networking: {serviceSubnet: 10.100.0.0/16}`,
	}}
)

type generator struct {
	*rand.Rand
	release programs.Release
}

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g generator) among(texts ...string) string { return texts[g.IntN(len(texts))] }

func (g generator) pick(c choice) string {
	if c.bad != nil && g.oneIn(20) {
		return g.among(c.bad...)
	}
	return g.among(c.good...)
}

// newCluster returns the text of a cluster with one or two nodes.
func newCluster(r programs.Release, seed int) string {
	g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), uint64(r.Minor))), release: r}
	lines := []string{"kind: Cluster", "apiVersion: kind.x-k8s.io/v1alpha4"}
	if g.oneIn(3) {
		lines = append(lines, "featureGates: "+g.pick(gates))
	}
	if g.oneIn(4) {
		lines = append(lines, g.pick(settings))
	}
	lines = append(lines, g.patches("")...)

	roles := []string{"control-plane"}
	if r.Minor >= dryJoinSince && !g.oneIn(3) {
		roles = append(roles, g.among("worker", "worker", "control-plane"))
	}
	lines = append(lines, "nodes:")
	for i, role := range roles {
		lines = append(lines, "- role: "+role, "  image: kindest/node:v"+r.Version)
		if i == 0 || g.oneIn(2) {
			lines = append(lines, "  labels: "+g.pick(nodeLabels))
		}
		lines = append(lines, g.patches("  ")...)
	}
	return strings.Join(lines, "\n") + "\n"
}

// patches returns the lines of a cluster's or a node's patches.
func (g generator) patches(indent string) []string {
	lines := []string{"kubeadmConfigPatches:"}
	for range g.IntN(4) {
		lines = append(lines, "- |")
		for _, line := range g.mergePatch() {
			lines = append(lines, "  "+line)
		}
	}
	if g.oneIn(3) {
		lines = append(lines, "kubeadmConfigPatchesJSON6902:", "- "+g.jsonPatch())
	}
	for i := range lines {
		lines[i] = indent + lines[i]
	}
	return lines
}

func (g generator) mergePatch() []string {
	switch {
	case g.oneIn(12):
		return []string{"kind: ClusterConfiguration", g.pick(clusterFields)}
	case g.oneIn(2):
		const group = "apiVersion: kubelet.config.k8s.io"
		apiVersion := g.among("", "", group+"/v1beta1", group+"/v1beta1", group)
		return []string{"kind: KubeletConfiguration", apiVersion, g.pick(fields), g.pick(fields)}
	}
	lines := []string{"kind: " + g.phase(), "nodeRegistration:", "  kubeletExtraArgs:"}
	isList := g.release.Minor >= 36 && g.oneIn(2) || g.oneIn(30)
	for range 1 + g.IntN(2) {
		argument := g.pick(arguments)
		if name, value, _ := strings.Cut(argument, ": "); isList {
			argument = fmt.Sprintf("- {name: %s, value: %s}", name, value)
		}
		lines = append(lines, "    "+argument)
	}
	if g.oneIn(3) {
		lines = append(lines, "apiVersion: kubeadm.k8s.io"+g.among("", "/v1beta3", "/v1beta4"))
	}
	return lines
}

func (g generator) phase() string { return g.among("InitConfiguration", "JoinConfiguration") }

func (g generator) jsonPatch() string {
	const form = `{group: %s, version: %s, kind: %s, patch: '[%s]'}`
	switch g.IntN(3) {
	case 0:
		return fmt.Sprintf(form, "kubeadm.k8s.io", "v1beta3", g.phase(), g.pick(mapOperations))
	case 1:
		return fmt.Sprintf(form, "kubeadm.k8s.io", "v1beta4", g.phase(), g.pick(listOperations))
	}
	return fmt.Sprintf(form, "kubelet.config.k8s.io", "v1beta1", "KubeletConfiguration", g.pick(fieldOperations))
}
