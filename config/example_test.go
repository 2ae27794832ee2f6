package config_test

import (
	"fmt"
	"testing/fstest"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
)

const header = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"

var target = flags.Target{Version: "1.34"}

func ExampleParse() {
	file, _ := config.Parse("config.yaml", []byte(header+"MaxPods: 30\nregisterWithTaints: [{key: gpu, effect: NoSchedule}]\n"))
	set, _ := flags.Parse([]string{"--register-with-taints=spot=true:NoSchedule"})
	for _, p := range flags.Merge(file, set).Check(target) {
		fmt.Println(p)
	}
	// Output:
	// config.yaml:3: MaxPods: key "MaxPods" has the wrong letter case, so kubelet ignores it; did you mean "maxPods"?
	// --register-with-taints: the flag replaces all of registerWithTaints, so kubelet would drop the taint "gpu=:NoSchedule" in config.yaml:4; did you mean "gpu=:NoSchedule,spot=true:NoSchedule"?
}

func ExampleParseDropIn() {
	file, _ := config.Parse("config.yaml", []byte(header+"kubeReserved: {cpu: 100m, memory: 1Gi}\n"))
	dropIn, _ := config.ParseDropIn("10-memory.conf", []byte(header+"kubeReserved: {memory: 2Gi}\n"))
	fmt.Println(config.Resolve(flags.Merge(file, dropIn), target).Configuration()["kubeReserved"])
	// Output: map[cpu:100m memory:2Gi]
}

func ExampleRead() {
	root := fstest.MapFS{
		"etc/kubelet.yaml":      {Data: []byte(header)},
		"etc/kubelet.d/10.conf": {Data: []byte(header)},
	}
	set, _ := flags.Parse([]string{"--config=/etc/kubelet.yaml", "--config-dir=/etc/kubelet.d"})
	fmt.Println(config.Names(config.Read(root, set)))
	// Output: [etc/kubelet.yaml etc/kubelet.d/10.conf]
}

func ExampleResolve() {
	file, _ := config.Parse("config.yaml", []byte(header+"maxPods: 200\n"))
	set, _ := flags.Parse([]string{"--max-pods=50"})
	for _, s := range config.Resolve(flags.Merge(file, set), target).Settings() {
		lost := s.Overrode[0]
		fmt.Printf("%s is %s, and overrode %s from %s:%d\n", s.Name(), s.Values[0].Text, lost.Text, lost.File, lost.Line)
	}
	// Output: --max-pods is 50, and overrode 200 from config.yaml:3
}

func ExampleDiff() {
	empty, _ := config.Parse("a.yaml", []byte(header))
	set, _ := flags.Parse([]string{"--max-pods=50"})
	file, _ := config.Parse("b.yaml", []byte(header+"maxPods: 50\npodsPerCore: 4\n"))
	fmt.Print(config.Diff(config.Resolve(flags.Merge(empty, set), target), config.Resolve(file, target)))
	// Output: ~ podsPerCore: 0 -> 4
}

// To move flags into an existing file, merge the file in and split the result.
func ExampleParse_moveFlagsIn() {
	file, _ := config.Parse("config.yaml", []byte(header+"maxPods: 200 # raised for batch jobs\n"))
	set, _ := flags.Parse([]string{"--max-pods=60", "--cluster-domain=cluster.local", "--node-labels=tier=web"})
	moved, _ := flags.Merge(file, set).SplitConfig(target, "")
	fmt.Printf("%s%v\n", moved.File, moved.Flags)
	// Output:
	// apiVersion: kubelet.config.k8s.io/v1beta1
	// kind: KubeletConfiguration
	// maxPods: 60 # raised for batch jobs
	// clusterDomain: "cluster.local"
	// --node-labels=tier=web
}

func ExampleAt() {
	file, _ := config.Parse("config.yaml", []byte(header+"staticPodPath: manifests\n"))
	moved, _ := config.At(file, "/etc/kubernetes/config.yaml").SplitConfig(target, "/var/lib/kubelet/config.yaml")
	fmt.Printf("%s", moved.File)
	// Output:
	// apiVersion: kubelet.config.k8s.io/v1beta1
	// kind: KubeletConfiguration
	// staticPodPath: "/etc/kubernetes/manifests"
}

func ExampleEmbed() {
	set, _ := flags.Parse([]string{"--max-pods=60", "--anonymous-auth=false", "--enforce-node-allocatable="})
	embedded, _ := config.Embed(set, target, config.InDropIn)
	fmt.Println(embedded.Fields)
	fmt.Println(embedded.Flags)
	// Output:
	// map[authentication:map[anonymous:map[enabled:false]] maxPods:60]
	// --enforce-node-allocatable=
}

func ExampleUpgrade() {
	file, _ := config.Parse("config.yaml", []byte(header+"featureGates:\n  DisableCloudProviders: true\n  MemoryQoS: true\n"))
	upgraded, _ := config.Upgrade(file, target)
	fmt.Printf("%v%s", upgraded.Dropped, upgraded.Files["config.yaml"])
	// Output:
	// - featureGates DisableCloudProviders=true
	// apiVersion: kubelet.config.k8s.io/v1beta1
	// kind: KubeletConfiguration
	// featureGates:
	//   MemoryQoS: true
}
