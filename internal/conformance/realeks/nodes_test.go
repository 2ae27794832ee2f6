package realeks

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
)

// This file writes a node's files as the installers' source does. It shares nothing with the presets.
// The paths that kubelet opens lie under /run, and what depends on the machine is that of an m5.large.

type object = map[string]any

// settings are what a user gives kubelet.
type settings struct {
	flags  []string
	fields object // in a NodeConfig
	class  object // in an EC2NodeClass's spec.kubelet
}

// A node is a command line, with the files that it names.
type node struct {
	argv  []string
	files realkubelet.Files
}

func asJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func parsed(text string) object {
	var o object
	if err := yaml.Unmarshal([]byte(text), &o); err != nil {
		panic(err)
	}
	return o
}

// merged does as mergo does with WithOverride.
func merged(layers ...object) object {
	all := object{}
	for _, layer := range layers {
		for key, value := range layer {
			under, isMap := all[key].(object)
			if over, isMapToo := value.(object); isMap && isMapToo {
				value = merged(under, over)
			}
			all[key] = value
		}
	}
	return all
}

var header = object{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration"}

// bothFiles is what nodeadm's file and that of bootstrap.sh have in common.
const bothFiles = `
address: 0.0.0.0
authentication:
  anonymous: {enabled: false}
  webhook: {enabled: true, cacheTTL: 2m0s}
  x509: {clientCAFile: /run/pki/kubelet.crt}
authorization: {mode: Webhook, webhook: {cacheAuthorizedTTL: 5m0s, cacheUnauthorizedTTL: 30s}}
cgroupDriver: systemd
cgroupRoot: /
clusterDNS: [10.100.0.10]
clusterDomain: cluster.local
evictionHard: {memory.available: 100Mi, nodefs.available: 10%, nodefs.inodesFree: 5%}
featureGates: {RotateKubeletServerCertificate: true}
hairpinMode: hairpin-veth
kubeReserved: {cpu: 70m, ephemeral-storage: 1Gi, memory: 574Mi}
maxPods: 29
protectKernelDefaults: true
providerID: aws:///us-west-2a/i-0123
readOnlyPort: 0
serializeImagePulls: false
serverTLSBootstrap: true
`

var reservedCgroups = object{"systemReservedCgroup": "/system", "kubeReservedCgroup": "/runtime"}

func ciphers(names string) object {
	var suites []any
	for name := range strings.FieldsSeq(names) {
		suites = append(suites, "TLS_"+name)
	}
	return object{"tlsCipherSuites": suites}
}

// byNodeadm does as writeKubeletConfig and writeKubeletEnvironment do.
func byNodeadm(minor int, s settings) node {
	main := merged(header, parsed(bothFiles), reservedCgroups,
		parsed("{containerRuntimeEndpoint: 'unix:///run/containerd/containerd.sock', logging: {verbosity: 2}}"),
		ciphers(`ECDHE_ECDSA_WITH_AES_128_GCM_SHA256 ECDHE_ECDSA_WITH_AES_256_GCM_SHA384
			ECDHE_ECDSA_WITH_CHACHA20_POLY1305 ECDHE_RSA_WITH_AES_128_GCM_SHA256 ECDHE_RSA_WITH_AES_256_GCM_SHA384
			ECDHE_RSA_WITH_CHACHA20_POLY1305 RSA_WITH_AES_128_GCM_SHA256 RSA_WITH_AES_256_GCM_SHA384`))
	if minor >= 33 {
		main = merged(main, parsed("featureGates: {DynamicResourceAllocation: true}"))
	}
	if minor >= 34 {
		main = merged(main, parsed("featureGates: {MutableCSINodeAllocatableCount: true}"),
			object{"shutdownGracePeriod": "2m30s", "shutdownGracePeriodCriticalPods": "30s"})
	}
	n := node{files: realkubelet.Files{"config.json": asJSON(main)}, argv: []string{
		"--node-ip=10.0.0.5", "--cloud-provider=external", "--hostname-override=node-a",
		"--runtime-cgroups=/runtime.slice/containerd.service", "--config=/run/config.json",
	}}
	if len(s.fields) > 0 {
		n.files["config.json.d/40-nodeadm.conf"] = asJSON(merged(header, s.fields))
		n.argv = append(n.argv, "--config-dir=/run/config.json.d")
	}
	n.argv = append(n.argv, s.flags...)
	return n
}

// byBootstrap does as bootstrap.sh and kubelet-containerd.service do.
func byBootstrap(_ int, s settings) node {
	file := merged(header, parsed(bothFiles),
		ciphers(`ECDHE_ECDSA_WITH_AES_128_GCM_SHA256 ECDHE_RSA_WITH_AES_128_GCM_SHA256
			ECDHE_ECDSA_WITH_CHACHA20_POLY1305 ECDHE_RSA_WITH_AES_256_GCM_SHA384 ECDHE_RSA_WITH_CHACHA20_POLY1305
			ECDHE_ECDSA_WITH_AES_256_GCM_SHA384 RSA_WITH_AES_256_GCM_SHA384 RSA_WITH_AES_128_GCM_SHA256`))
	if !strings.Contains(strings.Join(s.flags, " "), "--reserved-cpus") {
		file = merged(file, reservedCgroups)
	}
	own := []string{
		"--config", "/run/config.json", "--container-runtime-endpoint", "unix:///run/containerd/containerd.sock",
		"--node-ip=10.0.0.5", "--pod-infra-container-image=example.com/eks/pause:3.5", "--v=2",
		"--hostname-override=node-a", "--cloud-provider=external",
	}
	return node{files: realkubelet.Files{"config.json": asJSON(file)}, argv: slices.Concat(own, s.flags)}
}

const poolLabels = "--node-labels=karpenter.sh/nodepool=default"

var poolsTaint = object{"key": "pool", "effect": "NoSchedule"}

// byKarpenterOnAL2023 does as Nodeadm.Script does, and then as nodeadm.
func byKarpenterOnAL2023(minor int, s settings) node {
	taints := []any{poolsTaint, object{"key": "karpenter.sh/unregistered", "effect": "NoExecute"}}
	own := merged(parsed("{maxPods: 17, clusterDNS: [172.20.0.10]}"), s.class, object{"registerWithTaints": taints})
	flags := slices.Concat(s.flags, []string{poolLabels})
	return byNodeadm(minor, settings{flags: flags, fields: merged(s.fields, own)})
}

// byKarpenterOnAL2 does as kubeletExtraArgs does, and then as bootstrap.sh.
func byKarpenterOnAL2(minor int, s settings) node {
	flags := []string{poolLabels, "--register-with-taints=pool:NoSchedule,karpenter.sh/unregistered:NoExecute"}
	class := merged(object{"maxPods": 17}, s.class)
	for _, f := range []struct{ field, flag, between string }{
		{"maxPods", "max-pods", ""}, {"podsPerCore", "pods-per-core", ""},
		{"systemReserved", "system-reserved", "="}, {"kubeReserved", "kube-reserved", "="},
		{"evictionHard", "eviction-hard", "<"}, {"evictionSoft", "eviction-soft", "<"},
		{"evictionSoftGracePeriod", "eviction-soft-grace-period", "="}, {"cpuCFSQuota", "cpu-cfs-quota", ""},
		{"imageGCHighThresholdPercent", "image-gc-high-threshold", ""},
		{"imageGCLowThresholdPercent", "image-gc-low-threshold", ""},
	} {
		value := class[f.field]
		if entries, isMap := value.(object); isMap {
			var items []string
			for _, key := range slices.Sorted(maps.Keys(entries)) {
				items = append(items, fmt.Sprint(key, f.between, entries[key]))
			}
			value = strings.Join(items, ",")
		}
		if value != nil {
			flags = append(flags, fmt.Sprint("--", f.flag, "=", value))
		}
	}
	return byBootstrap(minor, settings{flags: flags})
}
