package upstream

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/kubelet/config/v1beta1"
	"k8s.io/kubernetes/pkg/kubelet/apis/config/scheme"
	"k8s.io/kubernetes/pkg/kubelet/kubeletconfig/util/codec"
	"sigs.k8s.io/yaml"

	"github.com/kubeletargs/kubeletargs/flags"
)

// fieldsWithFlags sets each default that differs between a file and flags, and fields
// of many types whose flags have other names.
const fieldsWithFlags = `apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {anonymous: {enabled: false}, webhook: {enabled: true, cacheTTL: 1m}, x509: {clientCAFile: /ca.crt}}
authorization: {mode: Webhook, webhook: {cacheAuthorizedTTL: 7m}}
readOnlyPort: 10256
evictionHard: {memory.available: 5%}
staticPodPath: /manifests
staticPodURLHeader: {X-Pool: [b, a]}
serverTLSBootstrap: true
registryPullQPS: 0
eventRecordQPS: 7
imageMinimumGCAge: 90s
imageGCHighThresholdPercent: 90
podPidsLimit: 4096
resolvConf: ""
cpuCFSQuota: false
clusterDNS: [10.0.0.11, 10.0.0.10]
kubeReserved: {cpu: 100m}
registerWithTaints: [{key: a, value: b, effect: NoSchedule}]
reservedMemory: [{numaNode: 0, limits: {memory: 1Gi}}]
logging: {verbosity: 3, flushFrequency: 7s, vmodule: [{filePattern: a*, verbosity: 4}]}
`

func TestFlagsFromFieldsMeanWhatTheFileMeans(t *testing.T) {
	var fields v1beta1.KubeletConfiguration
	if err := yaml.UnmarshalStrict([]byte(fieldsWithFlags), &fields); err != nil {
		t.Fatal(err)
	}
	set, _ := flags.FromFields(fields) // Argv returns its error
	set, _ = set.With("kubeconfig", "/kubeconfig")
	argv, err := set.Argv(newest)
	if err != nil {
		t.Fatal(err)
	}
	server, err := Parse(argv)
	if err != nil {
		t.Fatal(err)
	}
	_, codecs, err := scheme.NewSchemeAndCodecs()
	if err != nil {
		t.Fatal(err)
	}
	want, err := codec.DecodeKubeletConfiguration(t.Context(), codecs, []byte(fieldsWithFlags))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, &server.KubeletConfiguration); diff != "" {
		t.Errorf("%q:\n%s", argv, diff)
	}
}
