package kubeletargs_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/selector"
)

// benchSpec returns the spec of a node with a dozen flags and n labels.
func benchSpec(n int) []byte {
	spec := `taints: ["dedicated=web:NoSchedule", {key: example.com/gpu, effect: NoExecute}]
sysctls: [net.*]
flags:
  max-pods: 110
  v: 2
  node-ip: 192.0.2.10
  cloud-provider: external
  cluster-dns: [10.96.0.10]
  kubeconfig: /etc/kubernetes/kubelet.conf
  eviction-hard: {memory.available: 200Mi, nodefs.available: 10%}
  kube-reserved: {cpu: 100m, memory: 1Gi}
  feature-gates: {RotateKubeletServerCertificate: true}
labels:
`
	for i := range n {
		spec += fmt.Sprintf("  example.com/key%d: value-%d\n", i*7919%n, i)
	}
	return []byte(spec)
}

// BenchmarkWork times what has no peer, for a node with 5 labels and one with 500.
func BenchmarkWork(b *testing.B) {
	target := flags.Target{Version: "1.34"}
	for _, n := range []int{5, 500} {
		run := func(name string, work func() error) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := work(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		text := benchSpec(n)
		set, _ := flags.ParseSpec("", text)
		other, _ := flags.ParseSpec("", benchSpec(n+1))
		list, picks := set.Labels(), selector.MustParse("example.com/key1,example.com/key2 notin (a,b),!spot")
		var spec flags.Spec
		_ = yaml.Unmarshal(text, &spec)
		specJSON, _ := json.Marshal(spec)
		listJSON, _ := json.Marshal(list)
		listYAML, _ := yaml.Marshal(list)
		env, _ := formats.EnvFile.Encode(set, target)
		root := fstest.MapFS{"etc/default/kubelet": {Data: []byte(env)},
			"usr/lib/systemd/system/kubelet.service": {Data: []byte("[Service]\nEnvironmentFile=/etc/default/kubelet\nExecStart=/usr/bin/kubelet $KUBELET_EXTRA_ARGS\n")}}
		options := map[string]string{}
		for i := range n {
			options[fmt.Sprint("option-", i)] = "true"
		}
		fields := map[string]any{"maxPods": 58, "kubeReserved": map[string]string{"cpu": "1"}, "cpuManagerPolicyOptions": options}
		bad := strings.Fields(strings.Repeat("--node-labels=a=_ --max-pod=1 ", n))

		run("spec-yaml", func() error { _, err := flags.ParseSpec("", text); return err })
		run("spec-json", func() error { _ = json.Unmarshal(specJSON, &spec); _, err := spec.Build(); return err })
		run("from-fields", func() error { _, err := flags.FromFields(fields); return err })
		run("labels-to-json", func() error { _, err := json.Marshal(list); return err })
		run("labels-from-json", func() error { return json.Unmarshal(listJSON, new(labels.List)) })
		run("labels-from-yaml", func() error { return yaml.Unmarshal(listYAML, new(labels.List)) })
		run("match", func() error { picks.Matches(list); return nil })
		run("merge", func() error { flags.Merge(set, other).Names(); return nil })
		run("diff", func() error { flags.Diff(set, other); return nil })
		run("check", func() error { return set.Check(target).Err() })
		run("split-config", func() error { _, err := set.SplitConfig(target, "/c"); return err })
		run("read-node", func() error { _, err := formats.ReadNode(root); return err })
		run("errors", func() error { set, _ := flags.Parse(bad); _ = set.Check(flags.Target{}); return nil })
		for _, name := range formats.All() {
			f, set := name, set
			if f == formats.Bottlerocket { // which has no setting for these
				set = set.Without("feature-gates", "kubeconfig")
			}
			if f == formats.DropIn {
				f = f.With("KUBELET_ARGS")
			}
			if text, err := f.Encode(set, target); err == nil { // Cluster API cannot carry the larger
				run("encode-"+string(name), func() error { _, err := f.Encode(set, target); return err })
				run("decode-"+string(name), func() error { _, err := f.Decode("", []byte(text)); return err })
			}
		}
	}
}
