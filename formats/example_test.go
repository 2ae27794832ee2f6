package formats_test

import (
	"fmt"
	"testing/fstest"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

func ExampleFormat_Encode() {
	set, _ := flags.Parse([]string{"--eviction-hard=memory.available<5%", "--root-dir=/my disk"})
	for _, f := range []formats.Format{formats.Shell, formats.ExecStart, formats.EnvFile.With("ARGS")} {
		text, _ := f.Encode(set, flags.Target{Version: "1.34"})
		fmt.Println(text)
	}
	// Output:
	// '--eviction-hard=memory.available<5%' '--root-dir=/my disk'
	// ExecStart=/usr/bin/kubelet --eviction-hard=memory.available<5%% "--root-dir=/my disk"
	// ARGS="--eviction-hard=memory.available<5% '--root-dir=/my disk'"
}

func ExampleFormat_Decode() {
	set, _ := formats.K3s.Decode("config.yaml", []byte("node-label: [tier=web]\nkubelet-arg: [max-pods=60]\n"))
	fmt.Println(set)
	// Output:
	// --max-pods=60
	// --node-labels=tier=web
}

func ExampleFormat_Registration() {
	set, _ := flags.Parse([]string{"--max-pods=60", "--register-with-taints="})
	n, _ := formats.ClusterAPI.Registration(set, flags.Target{Version: "1.34"})
	fmt.Println(n.KubeletExtraArgs, *n.Taints)
	// Output: [{max-pods 60}] []
}

func ExampleFormat_Edit() {
	file := []byte("# Ours.\nKUBELET_EXTRA_ARGS=--v 2\n")
	set, _ := formats.EnvFile.Decode("kubelet", file)
	set, _ = set.With("max-pods", "60")
	file, _ = formats.EnvFile.Edit(file, set, flags.Target{})
	fmt.Printf("%s", file)
	// Output:
	// # Ours.
	// KUBELET_EXTRA_ARGS="--v 2 --max-pods=60"
}

func ExampleReadNode() {
	root := fstest.MapFS{ // on a node, os.DirFS("/")
		"etc/systemd/system/kubelet.service": {Data: []byte("[Service]\nEnvironmentFile=/etc/default/kubelet\nExecStart=/usr/bin/kubelet $ARGS\n")},
		"etc/default/kubelet":                {Data: []byte("ARGS=--pod-infra-container-image=pause\n")},
	}
	node, _ := formats.ReadNode(root)
	fmt.Println(node.Flags.Check(flags.Target{Version: "1.35"}))
	// Output: etc/default/kubelet:1: --pod-infra-container-image: this flag was removed in kubelet 1.35; use the container runtime's own configuration
}

func ExampleNewTemplate() {
	template, _ := formats.NewTemplate([]flags.Pair{{Name: "node-labels", Value: "tier=web,example.com/id=${INSTANCE_ID}"}}, formats.Variables)
	fmt.Println(template.Encode(formats.EKSBootstrap, flags.Target{}))
	// Output: '--node-labels=example.com/id='"${INSTANCE_ID}"',tier=web' <nil>
}

func ExampleMergeTemplates() {
	spec, _ := formats.ParseSpecTemplate("pool.yaml", []byte("labels: {zone: '{{ zone }}'}"), formats.Jinja)
	argv, _ := formats.ParseTemplate([]string{"--max-pods", "{{ pods }}"}, formats.Jinja)
	fmt.Println(formats.MergeTemplates(spec, argv).Encode(formats.Shell, flags.Target{}))
	// Output: '--max-pods={{ pods }}' '--node-labels=zone={{ zone }}' <nil>
}
