package kubeletargs_test

import (
	"encoding/json"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/selector"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

// Importers store hashes and name machine templates after them, so a hash that changes replaces
// their machines. The numbers in this file are those that releases have given. Add to them, but
// do not change them.

type hasher interface{ Hash() (uint64, error) }

type pinnedHash struct {
	name  string
	want  uint64
	value hasher
}

func checkHashes(t *testing.T, cases []pinnedHash) {
	t.Helper()
	for _, c := range cases {
		if got, err := c.value.Hash(); err != nil || got != c.want {
			t.Errorf("%s: the hash is %#016x, %v; it has always been %#016x", c.name, got, err, c.want)
		}
	}
}

// unchecked drops a constructor's error, which stays in the value and is returned by its Hash.
func unchecked[T any](value T, _ error) T { return value }

func setOfArgs(argv ...string) flags.Set { return unchecked(flags.Parse(argv)) }

func setOfSpec(text string) flags.Set { return unchecked(flags.ParseSpec("pool.yaml", []byte(text))) }

func setOfText(f formats.Format, text string) flags.Set {
	return unchecked(f.Decode("input", []byte(text)))
}

func TestListsAndSelectorsKeepTheirHashes(t *testing.T) {
	checkHashes(t, []pinnedHash{
		{"unset labels", 0, labels.List{}},
		{"no labels", 0xcbf29ce484222325, labels.MustParseList("")},
		{"labels", 0xe2b33f2094c43c4e, labels.MustParseList("tier=web,example.com/rack=7,spot=")},
		{"unset taints", 0, taints.List{}},
		{"no taints", 0xcbf29ce484222325, taints.MustParseList("")},
		{"taints", 0x4de8eaa8f318a341, taints.MustParseList("b=1:NoSchedule,a:PreferNoSchedule,a=:NoExecute")},
		{"unset sysctls", 0, sysctls.List{}},
		{"no sysctls", 0xcbf29ce484222325, sysctls.MustParseList("")},
		{"sysctls", 0xd856af81c7c61686, sysctls.MustParseList("net/core/somaxconn,kernel.shm*")},
		{"the zero selector", 0xd3e71421f50e8f06, selector.Selector{}},
		{"an empty selector", 0xcbf29ce484222325, selector.MustParse("")},
		{"each operator", 0x5398d87e8de020d8,
			selector.MustParse("z in (b,a), y notin (c), x==1, w!=2, !v, u, t>3, s<4")},
	})
}

func TestSetsKeepTheirHashes(t *testing.T) {
	base := setOfArgs("--node-labels=a=1,b=2", "--eviction-hard=memory.available<1Gi", "--v=2")
	lenient := flags.Target{Waive: []kubeletargs.Code{kubeletargs.Strictness}}
	checkHashes(t, []pinnedHash{
		{"the zero set", 0xcbf29ce484222325, flags.Set{}},
		{"scalars", 0xf0539dcb30773286,
			setOfArgs("-v", "2", "--max_pods=0x10", "--fail-swap-on=F", "--sync-frequency=90s")},
		{"maps", 0xfcc443f957ed5d70, setOfArgs(
			"--feature-gates=NodeSwap=1,MemoryQoS=false", "--kube-reserved=memory=1024Mi,cpu=0.5",
			"--eviction-soft=nodefs.available<10%,memory.available<1Gi", "--node-labels=b=2", "--node-labels=a=1")},
		{"lists", 0xfa17cafa45eec6af, setOfArgs(
			"--cluster-dns=10.0.0.2,10.0.0.1", "--register-with-taints=b:NoSchedule,a=1:NoExecute",
			"--allowed-unsafe-sysctls=net.*,kernel.shm*", "--enforce-node-allocatable=pods")},
		{"one argument for each item", 0x3a9003850b8e9041, setOfArgs("--reserved-memory=0:memory=1Gi;1:memory=2Gi")},
		{"a secret", 0x5bf5e6bdecad7f7b, setOfArgs("--manifest-url-header=B:2", "--manifest-url-header=A:1")},
		{"unknown flags", 0x368b0707b95e5118, setOfArgs("--fork-b=2", "--fork-b=1", "--fork-a")},
		{"an empty list", 0xec339ce349039f90, setOfArgs("--register-with-taints=")},
		{"an empty text", 0xc379241af8d83916, setOfArgs("--resolv-conf=")},
		{"a blank list", 0xd04238b4450fb6f2, setOfSpec(`flags: {register-with-taints: ""}`)},
		{"Replacing", 0x69901c476a7bf09b, base.Replacing("node-labels")},
		{"Merge", 0x54eef5a5df8a9197, flags.Merge(base, setOfArgs("--node-labels=b=3,c=4"))},
		{"Merge over a cleared list", 0x6c64b3f971123807,
			flags.Merge(base, setOfSpec("labels: {}"), setOfSpec("labels: {c: d}"))},
		{"Merge over a blank list", 0x6ce0fb9a13537081, flags.Merge(setOfSpec(`labels: ""`), base)},
		{"Override", 0x3459260dfb88819a, flags.Override(base, setOfArgs("--node-labels=c=4"))},
		{"WithTaints", 0xbad06808ca68b9cf, base.WithTaints(taints.MustParseList(""))},
		{"FromMap", 0xdb5d0d50e0301d8b, unchecked(flags.FromMap(map[string]any{"max-pods": 60, "node-labels": "a=1"}))},
		{"Forgive", 0x68629e97f32933da,
			unchecked(setOfArgs("--register-with-taints=a:NoSchedule,b-").Forgive(lenient))},
	})
}

func TestSpecsKeepTheirHashes(t *testing.T) {
	decode := func(unmarshal func([]byte, any) error, text string) (spec flags.Spec) {
		if err := unmarshal([]byte(text), &spec); err != nil {
			t.Fatal(err)
		}
		return spec
	}
	checkHashes(t, []pinnedHash{
		{"null", 0xcbf29ce484222325, flags.Spec{}},
		{"JSON", 0x6a9169b234477cc2,
			decode(json.Unmarshal, `{"labels": {"a": "1"}, "taints": [], "flags": {"max-pods": 60}}`)},
		{"YAML", 0x4d84cbad6433eb32,
			decode(yaml.Unmarshal, "labels: {a: 1.10}\ntaints: [a:NO_SCHEDULE]\nsysctls: [net.*]")},
		{"JSON with an error", 0x0aed348d5d29e1c1, decode(json.Unmarshal, `{"taints": 1,  "labels": {"a": " b"}}`)},
		{"YAML with an error", 0xbb5142d2cffc96b1, decode(yaml.Unmarshal, "taints: 1\nlabels: {a: ' b'}")},
	})
}

func TestTemplatesKeepTheirHashes(t *testing.T) {
	parse := func(kinds formats.Placeholders, argv ...string) formats.Template {
		return unchecked(formats.ParseTemplate(argv, kinds))
	}
	jinja := parse(formats.Jinja, "--provider-id=aws:///{{ ds.meta_data.instance_id }}", "--node-labels=b={{ b }},a=1")
	variables := parse(formats.Variables, "--node-labels=z=1,${MORE}", "--node-labels=a=1", "--max-pods=${MAX}")
	pairs := []flags.Pair{{Name: "hostname-override", Value: "${A}-{{ b }}"}}
	spec := []byte(`taints: ["pool={{ pool }}:NoSchedule"]`)
	checkHashes(t, []pinnedHash{
		{"the zero template", 0xcbf29ce484222325, formats.Template{}},
		{"Jinja", 0x3f6f8e635b9ac98c, jinja},
		{"Variables", 0x1e19fe23fa251a2b, variables},
		{"both kinds", 0xdd9d0033830c6c64, unchecked(formats.NewTemplate(pairs, formats.Jinja|formats.Variables))},
		{"one kind as plain text", 0x8b03378302f2ad54, unchecked(formats.NewTemplate(pairs, formats.Jinja))},
		{"ParseSpecTemplate", 0xde65b00b85b26485, unchecked(formats.ParseSpecTemplate("", spec, formats.Jinja))},
		{"MergeTemplates", 0x36c105b9e12c63bb, formats.MergeTemplates(jinja, variables)},
		{"Over", 0x0488b46be15aa75c, jinja.Over(setOfArgs("--node-labels=c=3", "--v=2"))},
	})
}

func TestSetsWithFilesKeepTheirHashes(t *testing.T) {
	const (
		header = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
		fields = header + "maxPods: 60 # a comment\nclusterDNS: [10.0.0.1]\nfailSwapOn: no\npodCIDR: null\n" +
			"evictionHard: {nodefs.available: 10%, memory.available: '1Gi'}\n"
		inJSON = `{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", "maxPods": 60}`
	)
	main := unchecked(config.Parse("config.yaml", []byte(fields)))
	first := unchecked(config.ParseDropIn("10.conf", []byte(header+"maxPods: 70\n")))
	second := unchecked(config.ParseDropIn("20.conf", []byte(inJSON)))
	root := fstest.MapFS{
		"etc/systemd/system/kubelet.service": {
			Data: []byte("[Service]\nExecStart=/usr/bin/kubelet --config=/k/config.yaml --config-dir=/k/d\n"),
		},
		"k/config.yaml": {Data: []byte(fields)},
		"k/d/10.conf":   {Data: []byte(inJSON)},
	}
	target := flags.Target{Version: "1.34"}
	gated := unchecked(config.Parse("", []byte(header+"featureGates: {KubeletTracing: true, CSIMigration: true}\n")))
	checkHashes(t, []pinnedHash{
		{"a main file", 0xb35601b0f3968fe4, main},
		{"a main file in JSON", 0x2156dc83439b77b5, unchecked(config.Parse("", []byte(inJSON)))},
		{"a main file with a place", 0xb35601b0f3968fe4, config.At(main, "/k/config.yaml")},
		{"a drop-in", 0x4cfc39a5a027b68d, first},
		{"flags and files", 0xae2b5aafd0c9d8c4, flags.Merge(main, first, second, setOfArgs("--v=2"))},
		{"drop-ins in the other order", 0x6a53ca0ef1269d88, flags.Merge(main, second, first, setOfArgs("--v=2"))},
		{"two main files", 0xa00da7d23e4a722c, flags.Merge(main, main)},
		{"config.Read", 0x3a4a23e7054bdfcf, config.Read(root, setOfArgs("--config=/k/config.yaml"))},
		{"ReadNode", 0x6e4ca7ffb50a7afe, unchecked(formats.ReadNode(root)).Flags},
		{"SplitConfig", 0xe27c916ee267a5ef,
			unchecked(flags.Merge(main, setOfArgs("--v=2")).SplitConfig(target, "/k/c.yaml")).Flags},
		{"config.Upgrade", 0x10165e4583cc8ff5, unchecked(config.Upgrade(gated, target)).Flags},
	})
}

func TestDecodedCommandLinesKeepTheirHashes(t *testing.T) {
	const want = 0xfade625be0877a1e // each of these formats gives kubelet the same flags, and nothing else
	var cases []pinnedHash
	for format, text := range map[formats.Format]string{
		formats.Shell:        `kubelet --v=2 '--node-labels=a=1'`,
		formats.Argv:         `["--v=2", "--node-labels=a=1"]`,
		formats.NUL:          "--v=2\x00--node-labels=a=1\x00",
		formats.ExecStart:    "ExecStart=/usr/bin/kubelet --v=2 --node-labels=a=1\n",
		formats.DropIn:       "[Service]\nEnvironment=\"KUBELET_EXTRA_ARGS=--v=2 --node-labels=a=1\"\n",
		formats.EnvFile:      "KUBELET_EXTRA_ARGS=--v=2 --node-labels=a=1\n",
		formats.KubeadmEnv:   "KUBELET_KUBEADM_ARGS=\"--v=2 --node-labels=a=1\"\n",
		formats.Kubeadm:      "nodeRegistration: {kubeletExtraArgs: {v: '2', node-labels: a=1}}\n",
		formats.ClusterAPI:   "nodeRegistration: {kubeletExtraArgs: {v: '2', node-labels: a=1}}\n",
		formats.EKSBootstrap: `/etc/eks/bootstrap.sh prod --kubelet-extra-args '--v=2 --node-labels=a=1'`,
		formats.EKSWindows:   `'--v=2 --node-labels=a=1'`,
		formats.Nodeadm:      "flags: [--v=2, --node-labels=a=1]\n",
		formats.K3s:          "kubelet-arg: [v=2]\nnode-label: [a=1]\n",
		formats.PowerShell:   `@('--v=2', '--node-labels=a=1')`,
		formats.Windows:      `C:\k\kubelet.exe --v=2 "--node-labels=a=1"`,
	} {
		cases = append(cases, pinnedHash{string(format), want, setOfText(format, text)})
	}
	checkHashes(t, cases)
}

func TestK3sSetsKeepTheirHashes(t *testing.T) {
	k3s := func(text string) flags.Set { return setOfText(formats.K3s, text) }
	appended := k3s("kubelet-arg: [eviction-hard+=memory.available<1Gi]")
	checkHashes(t, []pinnedHash{
		{"=", 0x80a136297b2af98a, k3s("kubelet-arg: [eviction-hard=memory.available<1Gi]")},
		{"+=", 0x144e41a288da8729, appended},
		{"-=", 0x1451a7a288dd6a52, k3s("kubelet-arg: [eviction-hard-=memory.available<1Gi]")},
		{"+= and -=", 0xf29fbee8190de6fc, k3s("kubelet-arg: [cluster-dns+=10.0.0.1, cluster-dns-=10.0.0.2]")},
		{"kubelet-arg+", 0x502b6c5953e402ef, k3s("kubelet-arg+: [max-pods=60]")},
		{"kubelet-arg+ and +=", 0x145bd9a288e613cd, k3s("kubelet-arg+: [eviction-hard+=memory.available<1Gi]")},
		{"node-label+ and node-taint+", 0xeee2a358aa40cae8, k3s("node-label+: [a=1]\nnode-taint+: [a:NoSchedule]")},
		{"labels appended to no key", 0xe813116712979c14, k3s("kubelet-arg: [node-labels+=b=2]")},
		{"labels appended to their key", 0xa4109b8f1a8ab7d4, k3s("node-label: [a=1]\nkubelet-arg: [node-labels+=b=2]")},
		{"empty keys", 0xce92a0d2d6956849, k3s("node-label: []\nnode-taint: []")},
		{"only keys of its own", 0xcbf29ce484222325,
			k3s("node-name: a\nnode-ip: 10.0.0.1\ncluster-dns: 10.0.0.2\ntoken: b")},
		{"keys of its own beside a flag", 0xe7ee77794f997ba0,
			k3s("node-name: a\ncluster-domain: b\nkubelet-arg: [v=2]")},
		{"a layer over a mark", 0x77b9e5cb64f7a181,
			flags.Merge(appended, setOfArgs("--eviction-hard=nodefs.available<5%"))},
		{"a mark over a layer", 0xad6f14237cfe4982,
			flags.Merge(setOfArgs("--eviction-hard=nodefs.available<5%"), appended)},
		{"With over a mark", 0x8fd8b0031e434588, unchecked(appended.With("eviction-hard", "nodefs.available<5%"))},
	})
}

func TestKubeadmSetsKeepTheirHashes(t *testing.T) {
	const (
		initial = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n"
		join    = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: JoinConfiguration\n"
		fields  = "---\napiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nmaxPods: 60\n"
		tainted = "nodeRegistration: {taints: [{key: a, effect: NoSchedule}]}\n"
		extra   = "nodeRegistration: {kubeletExtraArgs: {register-with-taints: 'a:NoSchedule'}}\n"
		object  = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: KubeadmConfig\nspec:\n"
		args    = "{nodeRegistration: {kubeletExtraArgs: [{name: v, value: '2'}]}}\n"
	)
	kubeadm := func(text string) flags.Set { return setOfText(formats.Kubeadm, text) }
	controlPlane := kubeadm(initial + "nodeRegistration: {}\n")
	registration := formats.NodeRegistration{
		KubeletExtraArgs: []flags.Pair{{Name: "register-with-taints", Value: "a:NoSchedule"}},
	}
	checkHashes(t, []pinnedHash{
		{"taints", 0x68629e97f32933da, kubeadm(tainted)},
		{"taints as an extra argument", 0xf1587f33b0090878, kubeadm(extra)},
		{"a worker", 0xcbf29ce484222325, kubeadm(join + "nodeRegistration: {}\n")},
		{"a worker's extra argument", 0x68629e97f32933da, kubeadm(join + extra)},
		{"a control plane", 0xa0c804a77b6def1d, controlPlane},
		{"a control plane that joins", 0xa0c804a77b6def1d, kubeadm(join + "controlPlane: {}\nnodeRegistration: {}\n")},
		{"a control plane's extra argument", 0x228260eb04defd57, kubeadm(join + "controlPlane: {}\n" + extra)},
		{"a control plane's taints", 0x68629e97f32933da, kubeadm(initial + tainted)},
		{"a control plane with no taints", 0xec339ce349039f90, kubeadm(initial + "nodeRegistration: {taints: []}\n")},
		{"a taint over a control plane", 0x228260eb04defd57,
			flags.Merge(controlPlane, setOfSpec("taints: [a:NoSchedule]"))},
		{"a flag over a control plane", 0x7da4d01a1bde3c3a, flags.Merge(controlPlane, setOfArgs("--v=2"))},
		{"a control plane without its taint", 0xcbf29ce484222325, controlPlane.Without("register-with-taints")},
		{"keys of its own", 0xcbf29ce484222325,
			kubeadm(join + "nodeRegistration: {name: a, criSocket: 'unix:///run/a.sock'}\n")},
		{"an embedded config", 0xa04398a3a32a1820, kubeadm(initial + tainted + fields)},
		{"Cluster API's init", 0x7da4d01a1bde3c3a, setOfText(formats.ClusterAPI, object+"  initConfiguration: "+args)},
		{"Cluster API's join", 0xe7ee77794f997ba0, setOfText(formats.ClusterAPI, object+"  joinConfiguration: "+args)},
		{"NodeRegistration.Flags", 0xf1587f33b0090878, unchecked(registration.Flags())},
		{"NodeRegistration.Template", 0xf1587f33b0090878, unchecked(registration.Template())},
	})
}

func TestNodeadmSetsKeepTheirHashes(t *testing.T) {
	nodeadm := func(kubelet string) flags.Set {
		const header = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n"
		return setOfText(formats.Nodeadm, header+"spec: {kubelet: "+kubelet+"}\n")
	}
	embedded := nodeadm("{flags: [--v=2], config: {maxPods: 60, evictionHard: {memory.available: 1Gi}}}")
	checkHashes(t, []pinnedHash{
		{"flags", 0xe7ee77794f997ba0, nodeadm("{flags: [--v=2]}")},
		{"an empty config", 0xe7ee77794f997ba0, nodeadm("{flags: [--v=2], config: {}}")},
		{"an embedded config", 0x433a364b36e39381, embedded},
		{"two embedded configs", 0x34792f9235efc062, flags.Merge(embedded, nodeadm("{config: {maxPods: 70}}"))},
		{"ParseNodeadmFlags", 0x0028f74cae60fd08,
			unchecked(formats.ParseNodeadmFlags([]string{"--v=2 --max-pods=60"}))},
	})
}
