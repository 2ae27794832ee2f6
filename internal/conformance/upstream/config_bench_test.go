package upstream

import (
	"context"
	"testing"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/kubernetes/pkg/kubelet/apis/config/scheme"
	"k8s.io/kubernetes/pkg/kubelet/apis/config/validation"
	"k8s.io/kubernetes/pkg/kubelet/kubeletconfig/util/codec"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
)

// configFile has 25 lines. The last lets upstream's validation pass on any machine.
const configFile = `apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication:
  anonymous:
    enabled: false
  x509:
    clientCAFile: /etc/kubernetes/pki/ca.crt
authorization:
  mode: Webhook
cgroupDriver: systemd
clusterDNS:
- 10.96.0.10
clusterDomain: cluster.local
evictionHard:
  memory.available: 200Mi
  nodefs.available: 10%
featureGates:
  RotateKubeletServerCertificate: true
kubeReserved:
  cpu: 100m
  memory: 1Gi
maxPods: 58
shutdownGracePeriod: 30s
staticPodPath: /etc/kubernetes/manifests
failCgroupV1: false
`

// BenchmarkConfig reads and judges one file. Upstream's codecs are built before the clock starts.
func BenchmarkConfig(b *testing.B) {
	data := []byte(configFile)
	_, codecs, err := scheme.NewSchemeAndCodecs(serializer.EnableStrict)
	if err != nil {
		b.Fatal(err)
	}
	run := func(name string, work func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := work(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("ours", func() error {
		set, _ := config.Parse("config.yaml", data) // the check lists its error
		return set.Check(flags.Target{Version: "1.37"}).Err()
	})
	run("upstream", func() error {
		kc, err := codec.DecodeKubeletConfiguration(context.Background(), codecs, data)
		if err != nil {
			return err
		}
		return validation.ValidateKubeletConfiguration(kc, utilfeature.DefaultFeatureGate)
	})
	run("yaml-alone", func() error { return yaml.Unmarshal(data, new(yaml.Node)) })
}
