package formats_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

func ExampleFormat_Encode() {
	set, err := flags.Parse([]string{"--eviction-hard=memory.available<5%", "--root-dir=/my disk"})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range []formats.Format{formats.Shell, formats.ExecStart, formats.EnvFile.With("ARGS")} {
		text, err := f.Encode(set, flags.Target{Version: "1.34"})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(text)
	}
	// Output:
	// '--eviction-hard=memory.available<5%' '--root-dir=/my disk'
	// ExecStart=/usr/bin/kubelet --eviction-hard=memory.available<5%% "--root-dir=/my disk"
	// ARGS="--eviction-hard=memory.available<5% '--root-dir=/my disk'"
}

func ExampleFormat_Decode() {
	set, err := formats.K3s.Decode("config.yaml", []byte("node-label: [tier=web]\nkubelet-arg: [max-pods=60]\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set)
	// Output:
	// --max-pods=60
	// --node-labels=tier=web
}

func ExampleFormat_Registration() {
	set, err := flags.Parse([]string{"--max-pods=60", "--register-with-taints="})
	if err != nil {
		log.Fatal(err)
	}
	n, err := formats.ClusterAPI.Registration(set, flags.Target{Version: "1.34"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(n.KubeletExtraArgs, *n.Taints)
	// Output: [{max-pods 60}] []
}

func ExampleFormat_Edit() {
	file := []byte("# Ours.\nKUBELET_EXTRA_ARGS=--v 2\n")
	set, err := formats.EnvFile.Decode("kubelet", file)
	if err != nil {
		log.Fatal(err)
	}
	set, err = set.With("max-pods", "60")
	if err != nil {
		log.Fatal(err)
	}
	file, err = formats.EnvFile.Edit(file, set, flags.Target{})
	if err != nil {
		log.Fatal(err)
	}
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
	node, err := formats.ReadNode(root)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(node.Flags.Check(flags.Target{Version: "1.35"}))
	// Output: etc/default/kubelet:1: --pod-infra-container-image: this flag was removed in kubelet 1.35; use the container runtime's own configuration
}

func ExampleNewTemplate() {
	pairs := []flags.Pair{{Name: "node-labels", Value: "tier=web,example.com/id=${INSTANCE_ID}"}}
	template, err := formats.NewTemplate(pairs, formats.Variables)
	if err != nil {
		log.Fatal(err)
	}
	word, err := template.Encode(formats.EKSBootstrap, flags.Target{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(word)
	// Output: '--node-labels=example.com/id='"${INSTANCE_ID}"',tier=web'
}

func ExampleParseTemplate() {
	template, err := formats.ParseTemplate([]string{"--provider-id", "aws:///{{ v1.instance_id }}"}, formats.Jinja)
	if err != nil {
		log.Fatal(err)
	}
	text, warnings, err := template.Render(formats.K3s, flags.Target{Version: "1.34"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(warnings), "warnings")
	fmt.Print(text)
	// Output:
	// 0 warnings
	// kubelet-arg:
	// - "provider-id=aws:///{{ v1.instance_id }}"
}

func ExampleFormat_Render() {
	set, err := flags.Parse([]string{"--image-gc-high-threshold=70"})
	if err != nil {
		log.Fatal(err)
	}
	word, warnings, err := formats.EKSBootstrap.Render(set, flags.Target{Version: "1.34"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("bootstrap.sh --kubelet-extra-args", word)
	for _, warning := range warnings {
		fmt.Println("warning:", warning.Code, warning.Flag)
	}
	// Output:
	// bootstrap.sh --kubelet-extra-args --image-gc-high-threshold=70
	// warning: conflict image-gc-high-threshold
}

func ExampleNodeadmFlags() {
	set, err := flags.Parse([]string{"--max-pods=58", "--root-dir=/my disk"})
	if err != nil {
		log.Fatal(err)
	}
	entries, _, err := formats.NodeadmFlags(set, flags.Target{Version: "1.34"})
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range entries {
		fmt.Println(entry)
	}
	// Output:
	// --max-pods=58
	// "--root-dir=/my disk"
}

func ExampleParseNodeadmFlags() {
	set, err := formats.ParseNodeadmFlags([]string{`--node-labels="tier=web"`, "--max-pods 58"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set)
	// Output:
	// --max-pods=58
	// --node-labels=tier=web
}

func ExampleMergeTemplates() {
	spec, err := formats.ParseSpecTemplate("pool.yaml", []byte("labels: {zone: '{{ zone }}'}"), formats.Jinja)
	if err != nil {
		log.Fatal(err)
	}
	argv, err := formats.ParseTemplate([]string{"--max-pods", "{{ pods }}"}, formats.Jinja)
	if err != nil {
		log.Fatal(err)
	}
	line, err := formats.MergeTemplates(spec, argv).Encode(formats.Shell, flags.Target{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(line)
	// Output: '--max-pods={{ pods }}' '--node-labels=zone={{ zone }}'
}

func ExampleFormat_Render_warnings() {
	set, err := flags.Parse([]string{"--register-node=false"})
	if err != nil {
		log.Fatal(err)
	}
	target := flags.Target{Version: "1.34"}
	fmt.Println(len(set.Check(target)), "problems for kubelet itself")
	_, warnings, err := formats.Kubeadm.Render(set, target)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(warnings)
	// Output:
	// 0 problems for kubelet itself
	// --register-node: kubeadm waits for the Node, and times out unless something else creates it
}

func ExampleParseSpecTemplate() {
	spec := []byte("flags:\n  node-ip: '{{ ds.meta_data.local_ipv4 }}'\n")
	template, err := formats.ParseSpecTemplate("pool.yaml", spec, formats.Jinja)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(template)
	// Output: --node-ip={{ ds.meta_data.local_ipv4 }}
}
