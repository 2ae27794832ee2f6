package flags_test

import (
	"fmt"

	"github.com/kubeletargs/kubeletargs/flags"
)

func ExampleParse() {
	set, _ := flags.Parse([]string{"--node-labels", "b=2", "-v", "2", "--node_labels=a=1", "--fail-swap-on"})
	fmt.Println(set.Argv(flags.Target{Version: "1.34"}))
	// Output: [--fail-swap-on=true --node-labels=a=1,b=2 --v=2] <nil>
}

func ExampleFromMap() {
	set, _ := flags.FromMap(map[string][]string{"cluster-dns": {"10.0.0.10", "fd00::a"}})
	set, _ = set.With("max-pods", "60")
	fmt.Println(set.Get("cluster-dns"))
	fmt.Println(set.Names())
	// Output:
	// 10.0.0.10,fd00::a true
	// [cluster-dns max-pods]
}

func ExampleFromPairs() {
	_, err := flags.FromPairs([]flags.Pair{{Name: "max-pods", Value: "010"}})
	fmt.Println(err)
	// Output: --max-pods: value "010" has a leading zero, so kubelet would read it as octal; did you mean "10"?
}

func ExampleParseSpec() {
	set, _ := flags.ParseSpec("pool.yaml", []byte("labels: {version: 1.10}\ntaints: []\n"))
	fmt.Println(set.Argv(flags.Target{}))
	// Output: [--node-labels=version=1.10 --register-with-taints=] <nil>
}

func ExampleSet_Check() {
	set, _ := flags.Parse([]string{"--register-schedulable=false", "--image-gc-high-threshold=70"})
	for _, p := range set.Check(flags.Target{Version: "1.34", Partial: true}) {
		fmt.Println(p.Code, p.Warning, p.Flag)
	}
	// Output:
	// removed-flag false register-schedulable
	// conflict true image-gc-high-threshold
}

func ExampleMerge() {
	defaults, _ := flags.Parse([]string{"--node-labels=tier=web,zone=a", "--kube-reserved=cpu=1,memory=1Gi"})
	user, _ := flags.Parse([]string{"--node-labels=zone=b", "--kube-reserved=cpu=2"})
	merged := flags.Merge(defaults, user.Replacing("kube-reserved"))
	fmt.Print(flags.Diff(defaults, merged))
	// Output:
	// ~ --kube-reserved cpu: 1 -> 2
	// - --kube-reserved memory=1Gi
	// ~ --node-labels zone: a -> b
}

func ExampleSet_Upgrade() {
	set, _ := flags.Parse([]string{"--pod-infra-container-image=pause", "--v=2"})
	set, dropped, _ := set.Upgrade(flags.Target{Version: "1.35"})
	fmt.Printf("%v%v", dropped, set)
	// Output:
	// - --pod-infra-container-image=pause
	// --v=2
}

func ExampleSet_SplitConfig() {
	set, _ := flags.Parse([]string{"--read-only-port=0", "--streaming-connection-idle-timeout=0s"})
	config, _ := set.SplitConfig(flags.Target{Version: "1.34"}, "/etc/kubelet.yaml")
	fmt.Printf("%s%s", config.File, config.Flags)
	// Output:
	// apiVersion: "kubelet.config.k8s.io/v1beta1"
	// kind: "KubeletConfiguration"
	// readOnlyPort: 0
	// --config=/etc/kubelet.yaml
	// --streaming-connection-idle-timeout=0s
}
