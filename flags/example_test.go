package flags_test

import (
	"fmt"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
)

func ExampleParse() {
	set, err := flags.Parse([]string{"--node-labels", "b=2", "-v", "2", "--node_labels=a=1", "--fail-swap-on"})
	if err != nil {
		log.Fatal(err)
	}
	argv, err := set.Argv(flags.Target{Version: "1.34"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(argv)
	// Output: [--fail-swap-on=true --node-labels=a=1,b=2 --v=2]
}

func ExampleFromMap() {
	var podsPerCore *int32 // nil, and so unset
	set, err := flags.FromMap(map[string]any{
		"max-pods":             60,
		"pods-per-core":        podsPerCore,
		"sync-frequency":       90 * time.Second,
		"cluster-dns":          []string{"10.0.0.10", "fd00::a"},
		"eviction-hard":        map[string]string{"memory.available": "5%"},
		"register-with-taints": []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set)
	// Output:
	// --cluster-dns=10.0.0.10,fd00::a
	// --eviction-hard=memory.available<5%
	// --max-pods=60
	// --register-with-taints=gpu=:NoSchedule
	// --sync-frequency=1m30s
}

func ExampleFromFields() {
	set, err := flags.FromFields(struct {
		PodPidsLimit int64           `json:"podPidsLimit,omitempty"`
		PodsPerCore  int32           `json:"podsPerCore,omitempty"` // zero, and so unset
		FeatureGates map[string]bool `json:"featureGates,omitempty"`
	}{PodPidsLimit: 4096, FeatureGates: map[string]bool{"MemoryQoS": true}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set)
	// Output:
	// --feature-gates=MemoryQoS=true
	// --pod-max-pids=4096
}

func ExampleFromPairs() {
	_, err := flags.FromPairs([]flags.Pair{{Name: "max-pods", Value: "010"}})
	fmt.Println(err)
	// Output: --max-pods: value "010" has a leading zero, so kubelet would read it as octal; did you mean "10"?
}

func ExampleParseSpec() {
	set, err := flags.ParseSpec("pool.yaml", []byte("labels: {version: 1.10}\ntaints: []\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set)
	// Output:
	// --node-labels=version=1.10
	// --register-with-taints=
}

func ExampleSet_With() {
	set, err := flags.Set{}.With("cluster-dns", "10.0.0.10", "fd00::a")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Get("cluster-dns"))
	// Output: 10.0.0.10,fd00::a true
}

func ExampleSet_WithoutEmpty() {
	set, err := flags.FromMap(map[string]any{"max-pods": 0, "eviction-hard": map[string]string{}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Names(), set.WithoutEmpty().Names())
	// Output: [eviction-hard max-pods] [max-pods]
}

func ExampleSet_Pairs() {
	set, err := flags.Parse([]string{"-v", "2", "--node-labels=b=2,a=1"})
	if err != nil {
		log.Fatal(err)
	}
	pairs, err := set.Pairs(flags.Target{Version: "1.34"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", pairs)
	// Output: [{Name:node-labels Value:a=1,b=2} {Name:v Value:2}]
}

func ExampleSet_Check() {
	set, err := flags.Parse([]string{"--register-schedulable=false", "--image-gc-high-threshold=70"})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range set.Check(flags.Target{Version: "1.34", Partial: true}) {
		fmt.Println(p.Code, p.Warning, p.Flag)
	}
	// Output:
	// removed-flag false register-schedulable
	// conflict true image-gc-high-threshold
}

func ExampleSet_Forgive() {
	target := flags.Target{Version: "1.34", Waive: []kubeletargs.Code{kubeletargs.Strictness}}
	set, err := flags.Parse([]string{"--node-labels=tier=web,tier=db"})
	if err != nil {
		set, err = set.Forgive(target)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Labels(), len(set.Check(target).Warnings()))
	// Output: tier=db 1
}

func ExampleSet_Forbid() {
	user, err := flags.Parse([]string{"--kubeconfig=/tmp/other", "--v=2"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(user.Forbid("kubeconfig", "config"))
	// Output: --kubeconfig: the flag may not be set here
}

func ExampleSet_Hash() {
	hashes := map[uint64]bool{}
	for _, value := range []string{"a=1,b=2", "b=2, a=1", "a=2,b=1"} {
		set, err := flags.Set{}.With("node-labels", value)
		if err != nil {
			log.Fatal(err)
		}
		hash, err := set.Hash()
		if err != nil {
			log.Fatal(err)
		}
		hashes[hash] = true
	}
	fmt.Println(len(hashes), "different sets")
	// Output: 2 different sets
}

func ExampleMerge() {
	defaults, err := flags.Parse([]string{"--node-labels=tier=web,zone=a", "--kube-reserved=cpu=1,memory=1Gi"})
	if err != nil {
		log.Fatal(err)
	}
	user, err := flags.Parse([]string{"--node-labels=zone=b", "--kube-reserved=cpu=2"})
	if err != nil {
		log.Fatal(err)
	}
	merged := flags.Merge(defaults, user.Replacing("kube-reserved"))
	fmt.Print(flags.Diff(defaults, merged))
	// Output:
	// ~ --kube-reserved cpu: 1 -> 2
	// - --kube-reserved memory=1Gi
	// ~ --node-labels zone: a -> b
}

func ExampleOverride() {
	defaults, err := flags.Parse([]string{"--node-labels=tier=web,zone=a", "--v=2"})
	if err != nil {
		log.Fatal(err)
	}
	user, err := flags.Parse([]string{"--node-labels=zone=b"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(flags.Override(defaults, user))
	// Output:
	// --node-labels=zone=b
	// --v=2
}

func ExampleSet_Upgrade() {
	set, err := flags.Parse([]string{"--pod-infra-container-image=pause", "--v=2"})
	if err != nil {
		log.Fatal(err)
	}
	set, dropped, err := set.Upgrade(flags.Target{Version: "1.35"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v%v", dropped, set)
	// Output:
	// - --pod-infra-container-image=pause
	// --v=2
}

func ExampleSet_SplitConfig() {
	set, err := flags.Parse([]string{"--read-only-port=0", "--streaming-connection-idle-timeout=0s"})
	if err != nil {
		log.Fatal(err)
	}
	config, err := set.SplitConfig(flags.Target{Version: "1.34"}, "/etc/kubelet.yaml")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s%s", config.File, config.Flags)
	// Output:
	// apiVersion: "kubelet.config.k8s.io/v1beta1"
	// kind: "KubeletConfiguration"
	// readOnlyPort: 0
	// --config=/etc/kubelet.yaml
	// --streaming-connection-idle-timeout=0s
}
