package formats_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

func mustParse(t testing.TB, argv ...string) flags.Set {
	t.Helper()
	set, err := flags.Parse(argv)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func flat(s flags.Set) string { return strings.ReplaceAll(s.String(), "\n", " ") }

var (
	pool = []string{"--node-labels=tier=web,example.com/gpu,v=1.10", "--register-with-taints=b:NoExecute,a=010:NoSchedule",
		"--allowed-unsafe-sysctls=net.*", "--eviction-hard=memory.available<5%", "--fail-swap-on=false", "--resolv-conf=", "--provider-id=x://é$a#`"}
	awkward = []string{`--root-dir=/a b/it's 100%\${c}`}
	quoted  = []string{`--provider-id=a"b`}
	empties = []string{"--node-labels=", "--register-with-taints="}
)

// TestGolden guards the promise of stable bytes.
func TestGolden(t *testing.T) {
	for _, f := range append(formats.All(), formats.Kubeadm.With("v1beta3")) {
		var all strings.Builder
		for _, argv := range [][]string{pool, awkward, quoted, empties, nil} {
			set := mustParse(t, argv...)
			text, err := f.Encode(set, flags.Target{})
			if errors.Is(err, kubeletargs.CannotCarry) {
				text = "cannot carry --" + kubeletargs.ProblemsOf(err)[0].Flag
			} else if back, backErr := f.Decode("", []byte(text)); err != nil || backErr != nil || !back.Equal(set) {
				t.Errorf("%s: %q, %v reads back as %s, %v", f, text, err, flat(back), backErr)
			}
			all.WriteString(strings.ReplaceAll(text, "\x00", "␀") + "∎\n")
		}
		tc.Golden(t, "testdata/to-"+string(f)+".txt", all.String())
	}
}

var waiveUnknown = flags.Target{Waive: []kubeletargs.Code{kubeletargs.UnknownFlag}}

func TestEncodeRefusesWhatARouteWouldChange(t *testing.T) {
	options := []string{"--cpu-manager-policy-options=full-pcpus-only=true", "--cpu-manager-policy-options=strict-cpu-reservation=true"}
	var many []string
	for i := range 101 {
		many = append(many, "--fork"+strconv.Itoa(i)+"=a")
	}
	for _, c := range []struct {
		format formats.Format
		argv   []string
		want   string
	}{
		{formats.Shell, []string{"--max-pods=-1"}, "--max-pods"},
		{formats.Shell, []string{"--eviction-soft=pid.available<1"}, "grace"},
		{formats.Kubeadm, []string{"--root-dir=/a\u00a0b"}, "--root-dir: kubeadm does not quote values, so systemd would split or change this one at U+00A0"},
		{formats.Kubeadm, []string{"--provider-id={{ x }}"}, "Jinja"},
		{formats.Kubeadm, []string{"--fork"}, `would add "="`},
		{formats.Kubeadm, []string{"--fork=b", "--fork=a"}, "would sort"},
		{formats.Kubeadm.With("v1beta3"), options, "each name once"},
		{formats.ClusterAPI, options, "each name once"},
		{formats.ClusterAPI, []string{"--root-dir=" + strings.Repeat("é", 1025)}, "1024 characters"},
		{formats.ClusterAPI, many, "100 extra arguments"},
		{formats.Nodeadm, []string{"--root-dir=" + strings.Repeat("a", 70000), "--cert-dir=" + strings.Repeat("a", 70000)}, "131"},
		{formats.K3s, []string{"--fork"}, `"=true"`},
		{formats.K3s, []string{"--fork-=a"}, "prepend"},
		{formats.EnvFile.With("1X"), nil, "1X"},
		{"shel", nil, `did you mean "shell"?`},
		{formats.Shell.With("x"), nil, "does not take"},
		{formats.Kubeadm.With("v2"), nil, "v1beta3 or v1beta4"},
	} {
		text, err := c.format.Encode(mustParse(t, c.argv...), waiveUnknown)
		if tc.Mentions(t, err, c.want); text != "" {
			t.Errorf("%s gives %q with its error", c.format, text)
		}
	}
}

func TestFormatsAdjustTheTarget(t *testing.T) {
	for f, argv := range map[formats.Format]string{formats.DropIn: "--eviction-soft=pid.available<1", formats.Windows: "--windows-service"} {
		if _, err := f.Encode(mustParse(t, argv), flags.Target{}); err != nil {
			t.Errorf("%s: %v", f, err)
		}
	}
	for version, want := range map[string]string{"1.30": `v: "2"`, "1.31": `- name: "v"`} {
		if text, _ := formats.Kubeadm.Encode(mustParse(t, "--v=2"), flags.Target{Version: version}); !strings.Contains(text, want) {
			t.Errorf("%s:\n%s", version, text)
		}
	}
}

type decodeCase struct {
	format   formats.Format
	in, want string
}

const (
	initConfig = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: InitConfiguration\nnodeRegistration:\n  name: a\n  kubeletExtraArgs:\n    v: '2'\n  taints: []\n"
	joinConfig = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: JoinConfiguration\nnodeRegistration:\n  kubeletExtraArgs:\n  - {name: v, value: '3'}\n"
	extraArgs  = "nodeRegistration:\n  kubeletExtraArgs:\n"
)

var readable = []decodeCase{
	{formats.Shell, "/usr/bin/kubelet --v 2 \\\n  --node-labels=\"a=b\" # ours\n", "--node-labels=a=b --v=2"},
	{formats.Argv, "\uFEFF[\"--v\", \"2\"]\r\n", "--v=2"},
	{formats.NUL, "kubelet\x00--v=2", "--v=2"},
	{formats.ExecStart, "[Service]\r\nExecStart=/usr/bin/env A=b kubelet --v=2\r\n", "--v=2"},
	{formats.EnvFile.With("ARGS"), "# ours\r\nARGS=--v=2 --max-pods=3\r\n", "--max-pods=3 --v=2"},
	{formats.Kubeadm, "kind: ClusterConfiguration\n---\n" + initConfig, "--register-with-taints= --v=2"},
	{formats.Kubeadm.With("join"), initConfig + "---\n" + joinConfig, "--v=3"},
	{formats.Kubeadm, "kind: JoinConfiguration\n", ""},
	{formats.Kubeadm, "kind: InitConfiguration\n" + extraArgs + "    register-with-taints: a:NoExecute", "--register-with-taints=a=:NoExecute,node-role.kubernetes.io/control-plane=:NoSchedule"},
	{formats.Kubeadm, "kind: JoinConfiguration\n" + extraArgs + "    register-with-taints: a:NoExecute", "--register-with-taints=a=:NoExecute"},
	{formats.ClusterAPI.With("join"), "items: [{spec: {joinConfiguration: {}, initConfiguration: {nodeRegistration: {taints: []}}}}]", ""},
	{formats.Kubeadm, "nodeRegistration: {taints: [{key: a, effect: NoExecute, timeAdded: null}]}", "--register-with-taints=a=:NoExecute"},
	{formats.Kubeadm, extraArgs + "  - {name: node-labels, value: b=1}\n  - {name: node-labels, value: a=1}\n  - {name: resolv-conf}", "--node-labels=a=1,b=1 --resolv-conf="},
	{formats.ClusterAPI, "kind: KubeadmConfigTemplate\nspec: {template: {spec: {joinConfiguration: {nodeRegistration: {taints: [{key: a, effect: NoExecute}]}}}}}", "--register-with-taints=a=:NoExecute"},
	{formats.EKSBootstrap, `/etc/eks/bootstrap.sh prod --kubelet-extra-args '--node-labels="a=b" --v=2' --use-max-pods false`, "--node-labels=a=b --v=2"},
	{formats.Nodeadm, "kind: NodeConfig\nspec: {kubelet: {flags: ['--v 2', '--node-labels=\"a=b\"']}}\n---\nkind: NodeConfig\nspec: {cluster: {}}", "--node-labels=a=b --v=2"},
	{formats.K3s, "token: x\nnode-label: a=1\nkubelet-arg: [--fail-swap-on, node-labels+=b=2, cluster-dns=10.0.0.2, cluster-dns-=10.0.0.1, cluster-dns-=::1]", "--cluster-dns=::1,10.0.0.1,10.0.0.2 --fail-swap-on=true --node-labels=a=1,b=2"},
	{formats.PowerShell, "@(\r\n  '--v=2',\r\n  \"--windows-service\"\r\n)\r\n", "--v=2 --windows-service=true"},
	{formats.Windows, "\"C:\\Program Files\\kubelet.exe\" --v=2\r\n", "--v=2"},
}

func TestDecodeReadsFilesAsPeopleWriteThem(t *testing.T) {
	for _, c := range readable {
		if set, err := c.format.Decode("f", []byte(c.in)); err != nil || flat(set) != c.want {
			t.Errorf("%s %q:\n got %s, %v\nwant %s", c.format, c.in, flat(set), err, c.want)
		}
	}
}

var unreadable = []decodeCase{
	{"shel", "--v=2", `did you mean "shell"?`},
	{formats.Shell, "--v=2 \\\n--max-pods=x", "f:2: --max-pods"},
	{formats.Shell, "--v=$V", "f:1:"},
	{formats.Argv, `["--v", 2]`, "[1]: the value is read as a number"},
	{formats.Argv, `{}`, "expected a list"},
	{formats.NUL, "--v=2\x00\x00", "empty"},
	{formats.EnvFile, "export KUBELET_EXTRA_ARGS=--v=2", "export"},
	{formats.Kubeadm, extraArgs + "    node-labels: foo= bar", `f:3: nodeRegistration.kubeletExtraArgs[node-labels]: --node-labels: kubeadm does not quote`},
	{formats.Kubeadm, extraArgs + "    max-pods: 110", "quote it"},
	{formats.Kubeadm, extraArgs + "    fail-swap-on: no", "quote it"},
	{formats.Kubeadm, extraArgs + "    --v: '2'", `did you mean "v"?`},
	{formats.Kubeadm, extraArgs + "  - {name: v, value: '9'}\n  - {name: v, value: '2'}", "f:4: nodeRegistration.kubeletExtraArgs[1]: --v: kubeadm up to 1.34 sorts"},
	{formats.Kubeadm, extraArgs + "    register-with-taints: a:NoSchedule\n  taints: [{key: b, effect: NoSchedule}]", "discard the taints"},
	{formats.Kubeadm, "nodeRegistration:\n  taints:\n  - {key: a, effect: NoSchedule}\n  - {key: b, effect: Never}", "f:4: nodeRegistration.taints[1]"},
	{formats.Kubeadm, "nodeRegistration:\n  kubeletExtraArg: {}", `did you mean "kubeletExtraArgs"?`},
	{formats.Kubeadm, "kind: JoinConfiguration\nkubeletExtraArgs: {}", "belong under nodeRegistration"},
	{formats.Kubeadm, strings.Replace(initConfig, "v1beta3", "v1beta4", 1), "expected a list"},
	{formats.Kubeadm, initConfig + "---\n" + joinConfig, "kubeadm=init"},
	{formats.Kubeadm, "kind: JoinConfiguration\nnodeRegistraton: {}", "belong under nodeRegistration"},
	{formats.Kubeadm, "kind: JoinConfiguration\ndiscovery:\n  nodeRegistration: {}", "belong under nodeRegistration"},
	{formats.Kubeadm, extraArgs + "  - {name: node-labels, value: a=1,b=2}", "quote the whole value"},
	{formats.EKSBootstrap, "bootstrap.sh prod --kubelet-extra-args --v=2 --fail-swap-on", "quote them together"},
	{formats.Nodeadm, "kind: NodeConfig\nspec: {flags: [--v=2]}", "spec.kubelet.flags"},
	{formats.Nodeadm, "kind: NodeConfig\nspec: {Kubelet: {flags: [--v=2]}}", "spec.kubelet.flags"},
	{formats.Nodeadm, "MIME-Version: 1.0\n", "NodeConfig part"},
	{formats.Kubeadm, "labels: {}", "no nodeRegistration"},
	{formats.ClusterAPI, extraArgs + "  - {name: v, value: '2'}\n  - {name: v, value: '2'}", "each name once"},
	{formats.EKSBootstrap, "bootstrap.sh prod --kubelet-extra-args --v=2 --max-pods=3", "quote them together"},
	{formats.EKSBootstrap, "'--provider-id=a%20b'", "%2"},
	{formats.EKSBootstrap, "--v=2 --max-pods=3", "one shell word"},
	{formats.Nodeadm, "flags:\n- --v=2\n- --root-dir=/a b", `f:3: flags[1]: --root-dir: "b" follows`},
	{formats.Nodeadm, "flags:\n- --root-dir='a", "f:2:"},
	{formats.Nodeadm, "flag: []", `did you mean "flags"?`},
	{formats.K3s, "node-label: [a=1]\nkubelet-arg: [node-labels=b=2]", "discard node-label"},
	{formats.K3s, "node-labels: [a=1]", `did you mean "node-label"?`},
	{formats.K3s, "kubelet-arg:\n- max-pods: 3", "found a map"},
}

func TestDecodeNamesThePlace(t *testing.T) {
	for _, c := range unreadable {
		t.Run(string(c.format)+" "+c.in, func(t *testing.T) {
			set, err := c.format.Decode("f", []byte(c.in))
			if tc.Mentions(t, err, c.want); set.Err() == nil {
				t.Error("the set has forgotten its error")
			}
		})
	}
}

func TestDecodeShowsNoSecret(t *testing.T) {
	for _, c := range []decodeCase{
		{format: formats.Shell, in: "--manifest-url-header=A:hunter2 $X"},
		{format: formats.DropIn, in: "Environment=KUBELET_EXTRA_ARGS=--manifest-url-header=A:hunter2%2"},
		{format: formats.ExecStart, in: "Environment=H=A:hunter2%2\nExecStart=/kubelet --manifest-url-header=${H}"},
		{format: formats.Kubeadm, in: extraArgs + "    manifest-url-header: 'A: hunter2'"},
		{format: formats.Kubeadm, in: extraArgs + "  - name: manifest-url-header=A:hunter2"},
		{format: formats.Kubeadm, in: extraArgs + "  - {name: manifest-url-header, value: A:b,X:hunter2}"},
		{format: formats.Kubeadm, in: extraArgs + "    {manifest-url-header=A:hunter2}"},
		{format: formats.DropIn, in: "Environment=X=--manifest-url-header=A:Basic hunter2=="},
		{format: formats.K3s, in: "kubelet-arg: [manifest-url-header, 'A:hunter2']"},
		{format: formats.K3s, in: "kubelet-arg: [manifest-url-header=hunter2]"},
		{format: formats.Nodeadm, in: "flags: ['--manifest-url-header=A: hunter2']"},
	} {
		_, err := c.format.Decode("f", []byte(c.in))
		for _, p := range tc.WellFormed(t, err) {
			if shown := p.Error() + p.Text; strings.Contains(shown, "hunter2") {
				t.Errorf("%s: %s", c.format, shown)
			}
		}
	}
}

func TestReadNode(t *testing.T) {
	for _, node := range tc.Nodes(t) {
		t.Run(node.Why, func(t *testing.T) {
			root := fstest.MapFS{}
			for name, text := range node.Files {
				root[name] = &fstest.MapFile{Data: []byte(text)}
			}
			got, err := formats.ReadNode(root)
			if node.Report != nil {
				tc.Mentions(t, err, node.Report...)
			} else if diff := cmp.Diff(mustParse(t, node.Argv...), got.Flags); diff != "" || err != nil {
				t.Error(diff, err)
			}
		})
	}
}

func TestWhatCannotBeKnownIsSaidOnce(t *testing.T) {
	for _, command := range []string{"/kubelet --hostname-override=%H", "/bin/bash -ec 'exec kubelet --v=2'"} {
		node, _ := formats.ReadNode(fstest.MapFS{"etc/systemd/system/kubelet.service": {Data: []byte("[Service]\nExecStart=" + command)}})
		if problems := node.Flags.Check(flags.Target{}); len(problems) != 1 || !errors.Is(problems.Err(), kubeletargs.Unresolved) {
			t.Errorf("%s: %v", command, problems)
		}
	}
}

func TestReadNodeShowsNoSecret(t *testing.T) {
	node, _ := formats.ReadNode(fstest.MapFS{"etc/systemd/system/kubelet.service": {Data: []byte(
		"[Service]\nExecStart=/kubelet --manifest-url-header=A:hunter2 hunter2 --v=2 --storage-driver-password hunter2 $UNSET")}})
	var shown []string
	for _, w := range node.Words {
		shown = append(shown, w.Text)
	}
	want := []string{"--manifest-url-header=(hidden)", "(hidden)", "--v=2", "--storage-driver-password", "(hidden)"}
	if diff := cmp.Diff(want, shown); diff != "" || len(node.Warnings) != 1 || node.Warnings[0].Text != "" {
		t.Error(diff, node.Warnings)
	}
}

func TestEdit(t *testing.T) {
	set := mustParse(t, "--v=2", "--node-labels=a=1,b=2", "--port=1")
	for in, want := range map[string]string{
		"A=1": "A=1\nKUBELET_EXTRA_ARGS=\"--node-labels=a=1,b=2 --port=1 --v=2\"\n",
		"KUBELET_EXTRA_ARGS=-v 2   --port=1 --node_labels=b=2,a=1":                            "KUBELET_EXTRA_ARGS=-v 2   --port=1 --node_labels=b=2,a=1",
		"KUBELET_EXTRA_ARGS='--node-labels a=1 --max-pods 3 -v 2 --node-labels=c=3'\r\n# end": "KUBELET_EXTRA_ARGS=\"--node-labels=a=1,b=2 -v 2 --port=1\"\r\n# end",
	} {
		if got, err := formats.EnvFile.Edit([]byte(in), set, flags.Target{}); err != nil || string(got) != want {
			t.Errorf("%q:\n got %q, %v\nwant %q", in, got, err, want)
		}
	}
	_, err := formats.EnvFile.Edit([]byte("KUBELET_EXTRA_ARGS=stray"), set, flags.Target{})
	tc.Mentions(t, err, "stray")
	_, err = formats.K3s.Edit(nil, set, flags.Target{})
	tc.Mentions(t, err, "can be edited")
}

func FuzzEncode(f *testing.F) {
	for _, argv := range [][]string{pool, awkward, quoted, empties, {"--fork", "--fork=a"}} {
		f.Add(strings.Join(argv, "\n"))
	}
	f.Fuzz(func(t *testing.T, lines string) {
		set, err := flags.Parse(strings.Split(lines, "\n"))
		if err != nil {
			return
		}
		for _, format := range formats.All() {
			text, err := format.Encode(set, waiveUnknown)
			if err != nil {
				tc.WellFormed(t, err)
			} else if back, err := format.Decode("", []byte(text)); err != nil || !back.Equal(set) {
				t.Errorf("%s: %q reads back as %q, %v", format, text, flat(back), err)
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	for _, c := range append(readable, unreadable...) {
		f.Add(string(c.format), c.in)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		format := formats.Format(name)
		set, err := format.Decode("f", []byte(text))
		if err != nil {
			tc.WellFormed(t, err)
			return
		}
		if again, err := format.Encode(set, waiveUnknown); err == nil {
			if back, err := format.Decode("", []byte(again)); err != nil || !back.Equal(set) {
				t.Errorf("%q is written as %q, which reads as %q, %v", text, again, flat(back), err)
			}
		}
	})
}
