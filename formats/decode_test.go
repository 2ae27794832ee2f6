package formats_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/installer/all"
)

// A finding is a problem's code and place.
type finding struct {
	Code    kubeletargs.Code
	Line    int
	Warning bool
}

func errorAt(code kubeletargs.Code, line int) []finding { return []finding{{Code: code, Line: line}} }

func warningAt(code kubeletargs.Code, line int) []finding {
	return []finding{{Code: code, Line: line, Warning: true}}
}

func findings(problems kubeletargs.Problems) []finding {
	var all []finding
	for _, p := range problems {
		all = append(all, finding{Code: p.Code, Line: p.Line, Warning: p.Warning})
	}
	return all
}

const (
	initConfig   = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: InitConfiguration\nnodeRegistration:\n  name: a\n  kubeletExtraArgs:\n    v: '2'\n  taints: []\n"
	joinConfig   = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: JoinConfiguration\nnodeRegistration:\n  kubeletExtraArgs:\n  - {name: v, value: '3'}\n"
	extraArgs    = "nodeRegistration:\n  kubeletExtraArgs:\n"
	nodeConfig   = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n"
	withOurTaint = "--register-with-taints=a=:NoExecute,node-role.kubernetes.io/control-plane=:NoSchedule"
)

// object returns one of Cluster API's objects, with a join's extra arguments on line 3.
func object(version, kind, path, args string) string {
	spec := "{joinConfiguration: {nodeRegistration: {kubeletExtraArgs: " + args + "}}}"
	for _, key := range strings.Fields(path) {
		spec = "{" + key + ": " + spec + "}"
	}
	return fmt.Sprintf("apiVersion: bootstrap.cluster.x-k8s.io/%s\nkind: %s\nspec: %s\n", version, kind, spec)
}

var decodeCases = []struct {
	name     string
	format   formats.Format
	in       string
	flags    string // if there is no error
	problems []finding
	says     string
}{
	{name: "a misspelt format", format: "shel", in: "--v=2", problems: errorAt(kubeletargs.InvalidTarget, 0), says: `did you mean "shell"?`},

	{name: "a whole command", format: formats.Shell, in: "/usr/bin/kubelet --v 2 \\\n  --node-labels=\"a=b\" # ours\n", flags: "--node-labels=a=b --v=2"},
	{name: "behind launchers", format: formats.Shell, in: "exec sudo -u root nice -n 5 taskset 0x3 /opt/kubelet-v1.34.3 --v=2", flags: "--v=2"},
	{name: "behind a script", format: formats.Shell, in: "start.sh kubelet --v=2", problems: append(errorAt(kubeletargs.StrayWord, 1), errorAt(kubeletargs.StrayWord, 1)...)},
	{name: "a later line", format: formats.Shell, in: "--v=2 \\\n--max-pods=x", problems: errorAt(kubeletargs.InvalidValue, 2)},
	{name: "a variable", format: formats.Shell, in: "--v=$V", problems: errorAt(kubeletargs.Unresolved, 1)},
	{name: "as Windows saves it", format: formats.Argv, in: "\uFEFF[\"--v\", \"2\"]\r\n", flags: "--v=2"},
	{name: "a number", format: formats.Argv, in: `["--v=1", 2]`, problems: errorAt(kubeletargs.InvalidValue, 1), says: "[1]"},
	{name: "a map", format: formats.Argv, in: `{}`, problems: errorAt(kubeletargs.Syntax, 1)},
	{name: "no dashes", format: formats.Argv, in: `["root-dir=/var/lib/kubelet"]`, problems: errorAt(kubeletargs.StrayWord, 1)},
	{name: "a process", format: formats.NUL, in: "kubelet\x00--v=2", flags: "--v=2"},
	{name: "an empty argument", format: formats.NUL, in: "--v=2\x00\x00", problems: errorAt(kubeletargs.StrayWord, 0)},
	{name: "an array", format: formats.PowerShell, in: "@(\r\n  '--v=2',\r\n  \"--windows-service\"\r\n)\r\n", flags: "--v=2 --windows-service=true"},
	{name: "a quoted program", format: formats.Windows, in: "\"C:\\Program Files\\KUBELET.EXE\" --v=2\r\n", flags: "--v=2"},
	{name: "behind the log runner", format: formats.Windows, in: `C:\k\kube-log-runner.exe --log-file=C:\k.log C:\k\kubelet.exe --v=2`, flags: "--v=2"},
	{name: "a script", format: formats.Windows, in: `powershell.exe -File C:\k\start.ps1`, problems: errorAt(kubeletargs.Unresolved, 1)},

	{name: "behind env", format: formats.ExecStart, in: "[Service]\r\nExecStart=/usr/bin/env A=b kubelet --v=2\r\n", flags: "--v=2"},
	{name: "behind nice", format: formats.ExecStart, in: "ExecStart=/usr/bin/nice -n 5 /usr/bin/kubelet --v=2", flags: "--v=2"},
	{name: "a script", format: formats.ExecStart, in: "[Service]\nExecStart=/opt/start-kubelet.sh --v=2", problems: errorAt(kubeletargs.Unresolved, 2)},
	{name: "behind chroot", format: formats.ExecStart, in: "ExecStart=/usr/sbin/chroot /host /usr/bin/kubelet --v=2", flags: "--v=2"},
	{name: "a program behind an option", format: formats.ExecStart, in: "ExecStart=/usr/bin/sudo -E wrapper kubelet", problems: errorAt(kubeletargs.Unresolved, 1)},
	{name: "a script behind nice", format: formats.ExecStart, in: "ExecStart=/usr/bin/nice -5 /opt/start.sh kubelet", problems: errorAt(kubeletargs.Unresolved, 1)},
	{name: "a named program", format: formats.ExecStart.With("/opt/fork"), in: "ExecStart=/opt/fork --v=2", flags: "--v=2"},
	{name: "a named variable", format: formats.EnvFile.With("ARGS"), in: "# ours\r\nARGS=--v=2 --max-pods=3\r\n", flags: "--max-pods=3 --v=2"},
	{name: "export", format: formats.EnvFile, in: "export KUBELET_EXTRA_ARGS=--v=2", problems: errorAt(kubeletargs.Dropped, 1)},
	{name: "another variable", format: formats.EnvFile, in: "KUBELET_EXTRA_ARGS=\nA=b\nKUBELET_ARGS=--v=x", problems: warningAt(kubeletargs.Unresolved, 3)},
	{name: "another variable", format: formats.DropIn, in: "Environment=KUBELET_EXTRA_ARGS=\nEnvironment=B=--v=x", problems: warningAt(kubeletargs.Unresolved, 2)},
	{name: "a command too", format: formats.DropIn, in: "Environment=KUBELET_EXTRA_ARGS=\nExecStart=\nExecStart=/kubelet --v=x", problems: warningAt(kubeletargs.Unresolved, 3)},
	{name: "no Node", format: formats.KubeadmEnv, in: "KUBELET_KUBEADM_ARGS=--register-node=false", flags: "--register-node=false", problems: warningAt(kubeletargs.Conflict, 1)},

	{name: "a whole file", format: formats.Kubeadm, in: "kind: ClusterConfiguration\n---\n" + initConfig, flags: "--register-with-taints= --v=2"},
	{name: "one phase", format: formats.Kubeadm.With("join"), in: initConfig + "---\n" + joinConfig, flags: "--v=3"},
	{name: "phases that differ", format: formats.Kubeadm, in: initConfig + "---\n" + joinConfig, problems: errorAt(kubeletargs.Unresolved, 9), says: "kubeadm=init"},
	{name: "no registration", format: formats.Kubeadm, in: "kind: JoinConfiguration\n"},
	{name: "no configuration", format: formats.Kubeadm, in: "labels: {}", problems: errorAt(kubeletargs.Unresolved, 0)},
	{name: "init keeps its taint", format: formats.Kubeadm, in: "kind: InitConfiguration\n" + extraArgs + "    register-with-taints: a:NoExecute", flags: withOurTaint},
	{name: "init keeps its field", format: formats.Kubeadm, in: "kind: InitConfiguration\n" + extraArgs + "    register-with-taints: a:NoExecute\n  taints: [{key: b, effect: NoExecute}]", flags: "--register-with-taints=a=:NoExecute,b=:NoExecute"},
	{name: "a worker has no taint", format: formats.Kubeadm, in: "kind: JoinConfiguration\n" + extraArgs + "    register-with-taints: a:NoExecute", flags: "--register-with-taints=a=:NoExecute"},
	{name: "a worker loses its field", format: formats.Kubeadm, in: extraArgs + "    register-with-taints: a:NoSchedule\n  taints: [{key: b, effect: NoSchedule}]", problems: errorAt(kubeletargs.Dropped, 3)},
	{name: "a taint as Go writes it", format: formats.Kubeadm, in: "nodeRegistration: {taints: [{key: a, effect: NoExecute, timeAdded: null}]}", flags: "--register-with-taints=a=:NoExecute"},
	{name: "a bad taint", format: formats.Kubeadm, in: "nodeRegistration:\n  taints:\n  - {key: a, effect: NoSchedule}\n  - {key: b, effect: Never}", problems: errorAt(kubeletargs.InvalidValue, 4), says: "nodeRegistration.taints[1]"},
	{name: "harmless repeats", format: formats.Kubeadm, in: extraArgs + "  - {name: node-labels, value: b=1}\n  - {name: node-labels, value: a=1}\n  - {name: resolv-conf}", flags: "--node-labels=a=1,b=1 --resolv-conf="},
	{name: "repeats that are sorted", format: formats.Kubeadm, in: extraArgs + "  - {name: v, value: '9'}\n  - {name: v, value: '2'}", problems: errorAt(kubeletargs.Dropped, 4)},
	{name: "a space", format: formats.Kubeadm, in: extraArgs + "    node-labels: foo= bar", problems: errorAt(kubeletargs.CannotCarry, 3), says: "kubeletExtraArgs[node-labels]"},
	{name: "quotes that systemd removes", format: formats.Kubeadm, in: extraArgs + "    provider-id: a:///'b'", flags: "--provider-id=a:///b"},
	{name: "a lone quote", format: formats.Kubeadm, in: extraArgs + "    provider-id: it's", problems: errorAt(kubeletargs.CannotCarry, 3)},
	{name: "a number", format: formats.Kubeadm, in: extraArgs + "    max-pods: 110", problems: errorAt(kubeletargs.InvalidValue, 3)},
	{name: "an old boolean", format: formats.Kubeadm, in: extraArgs + "    fail-swap-on: no", problems: errorAt(kubeletargs.InvalidValue, 3)},
	{name: "dashes", format: formats.Kubeadm, in: extraArgs + "    --v: '2'", problems: errorAt(kubeletargs.Syntax, 3), says: `did you mean "v"?`},
	{name: "a comma in braces", format: formats.Kubeadm, in: extraArgs + "  - {name: node-labels, value: a=1,b=2}", problems: errorAt(kubeletargs.Dropped, 3)},
	{name: "a misspelt field", format: formats.Kubeadm, in: "nodeRegistration:\n  kubeletExtraArg: {}", problems: errorAt(kubeletargs.InvalidKey, 2)},
	{name: "arguments too high", format: formats.Kubeadm, in: "kind: JoinConfiguration\nkubeletExtraArgs: {}", problems: errorAt(kubeletargs.Dropped, 2)},
	{name: "a misspelt registration", format: formats.Kubeadm, in: "kind: JoinConfiguration\nnodeRegistraton: {}", problems: errorAt(kubeletargs.Dropped, 2)},
	{name: "a registration too deep", format: formats.Kubeadm, in: "kind: JoinConfiguration\ndiscovery:\n  nodeRegistration: {}", problems: errorAt(kubeletargs.Dropped, 2)},
	{name: "a registration in the wrong kind", format: formats.Kubeadm, in: "kind: ClusterConfiguration\nnodeRegistration: {}\n---\n" + joinConfig, problems: errorAt(kubeletargs.Dropped, 2)},
	{name: "a map in v1beta4", format: formats.Kubeadm, in: strings.Replace(initConfig, "v1beta3", "v1beta4", 1), problems: errorAt(kubeletargs.Syntax, 5)},
	{name: "an unknown version", format: formats.Kubeadm, in: strings.Replace(initConfig, "v1beta3", "v1", 1), problems: errorAt(kubeletargs.InvalidValue, 1)},
	{name: "no Node", format: formats.Kubeadm, in: extraArgs + "    register-node: 'false'", flags: "--register-node=false", problems: warningAt(kubeletargs.Conflict, 3)},
	{name: "a name that becomes a flag", format: formats.Kubeadm, in: "nodeRegistration:\n  name: a_b", problems: errorAt(kubeletargs.InvalidValue, 2), says: "--hostname-override"},
	{name: "a name from cloud-init", format: formats.Kubeadm, in: "nodeRegistration:\n  name: '{{ local_hostname }}'"},
	{name: "a patch folder", format: formats.Kubeadm, in: joinConfig + "patches:\n  directory: /p", flags: "--v=3", problems: warningAt(kubeletargs.Unresolved, 7)},
	{name: "a config file too", format: formats.Kubeadm, in: joinConfig + "---\nkind: KubeletConfiguration", flags: "--v=3",
		problems: []finding{{Code: kubeletargs.Dropped, Line: 7, Warning: true}}},

	{name: "a list of objects", format: formats.ClusterAPI.With("join"), in: "items: [{spec: {joinConfiguration: {}, initConfiguration: {nodeRegistration: {taints: []}}}}]"},
	{name: "a map in v1beta1", format: formats.ClusterAPI, in: object("v1beta1", "KubeadmConfigTemplate", "spec template", "{v: '2'}"), flags: "--v=2"},
	{name: "a list in v1beta1", format: formats.ClusterAPI, in: object("v1beta1", "KubeadmConfig", "", "[{name: v, value: '2'}]"), problems: errorAt(kubeletargs.Syntax, 3)},
	{name: "a map in v1beta2", format: formats.ClusterAPI, in: object("v1beta2", "KubeadmConfig", "", "{v: '2'}"), problems: errorAt(kubeletargs.Syntax, 3)},
	{name: "no value in v1beta2", format: formats.ClusterAPI, in: object("v1beta2", "KubeadmConfig", "", "[{name: resolv-conf}]"), problems: errorAt(kubeletargs.Syntax, 3)},
	{name: "a join at the wrong depth", format: formats.ClusterAPI, in: object("v1beta1", "KubeadmConfigTemplate", "", "{v: '2'}") + "---\n" + joinConfig, problems: errorAt(kubeletargs.Dropped, 3)},
	{name: "a control plane's join keeps its taint", format: formats.ClusterAPI, in: object("v1beta1", "KubeadmControlPlane", "kubeadmConfigSpec", "{register-with-taints: 'a:NoExecute'}"), flags: withOurTaint},
	{name: "a worker loses Cluster API's taint", format: formats.ClusterAPI, in: object("v1beta1", "KubeadmConfig", "", "{register-with-taints: 'a:NoExecute'}"), flags: "--register-with-taints=a=:NoExecute", problems: warningAt(kubeletargs.Dropped, 3)},
	{name: "a repeated name", format: formats.ClusterAPI, in: extraArgs + "  - {name: v, value: '2'}\n  - {name: v, value: '2'}", problems: errorAt(kubeletargs.CannotCarry, 4)},
	{name: "a variable of clusterctl's", format: formats.ClusterAPI, in: extraArgs + "    provider-id: ${ID}", problems: errorAt(kubeletargs.CannotCarry, 3)},

	{name: "a whole call", format: formats.EKSBootstrap, in: `/etc/eks/bootstrap.sh prod --kubelet-extra-args '--node-labels="a=b" --v=2' --use-max-pods false`, flags: "--node-labels=a=b --v=2"},
	{name: "a later line", format: formats.EKSBootstrap, in: "bootstrap.sh prod \\\n --kubelet-extra-args '--v=2 \\\n--max-pods=x'", problems: errorAt(kubeletargs.InvalidValue, 3)},
	{name: "a flag after the word", format: formats.EKSBootstrap, in: "bootstrap.sh prod --kubelet-extra-args --v=2 --fail-swap-on", problems: errorAt(kubeletargs.Dropped, 1)},
	{name: "a flag before the option", format: formats.EKSBootstrap, in: "bootstrap.sh prod --max-pods=3 --kubelet-extra-args --v=2", problems: errorAt(kubeletargs.Dropped, 1)},
	{name: "the option twice", format: formats.EKSBootstrap, in: "--kubelet-extra-args --v=1 --kubelet-extra-args --v=2", problems: errorAt(kubeletargs.Dropped, 1)},
	{name: "a specifier", format: formats.EKSBootstrap, in: "'--provider-id=a%20b'", problems: errorAt(kubeletargs.Syntax, 1)},
	{name: "two words", format: formats.EKSBootstrap, in: "--v=2 --max-pods=3", problems: errorAt(kubeletargs.Syntax, 0)},

	{name: "one string", format: formats.EKSWindows, in: `'--v 2 "--root-dir=C:\a b"'`, flags: `--root-dir=C:\a b --v=2`},
	{name: "a variable", format: formats.EKSWindows, in: `"--v=$V"`, problems: errorAt(kubeletargs.Unresolved, 1)},

	{name: "a NodeConfig", format: formats.Nodeadm, in: nodeConfig + "spec: {kubelet: {flags: ['--v 2', '--node-labels=\"a=b\"']}}", flags: "--node-labels=a=b --v=2"},
	{name: "a second document", format: formats.Nodeadm, in: nodeConfig + "---\n" + nodeConfig + "spec: {kubelet: {flags: [--v=2]}}", problems: errorAt(kubeletargs.Dropped, 4)},
	{name: "another version", format: formats.Nodeadm, in: strings.Replace(nodeConfig, "v1alpha1", "v1", 1), problems: errorAt(kubeletargs.InvalidValue, 1)},
	{name: "no version", format: formats.Nodeadm, in: "kind: NodeConfig", problems: errorAt(kubeletargs.InvalidValue, 1)},
	{name: "nothing", format: formats.Nodeadm, in: "# none", problems: errorAt(kubeletargs.Unresolved, 0)},
	{name: "flags too high", format: formats.Nodeadm, in: nodeConfig + "spec: {flags: [--v=2]}", problems: errorAt(kubeletargs.Dropped, 3)},
	{name: "flags too deep", format: formats.Nodeadm, in: nodeConfig + "spec: {cluster: {kubelet: {flags: [--v=2]}}}", problems: errorAt(kubeletargs.Dropped, 3)},
	{name: "a capital", format: formats.Nodeadm, in: nodeConfig + "spec: {Kubelet: {flags: [--v=2]}}", problems: errorAt(kubeletargs.Dropped, 3)},
	{name: "a misspelt field", format: formats.Nodeadm, in: "flag: []", problems: errorAt(kubeletargs.InvalidKey, 1)},
	{name: "config fields", format: formats.Nodeadm, in: "flags: []\nconfig: {maxPods: 3}"},
	{name: "MIME", format: formats.Nodeadm, in: "Content-Type: application/node.eks.aws\n\n" + nodeConfig + "spec: {kubelet: {flags: [--v=2]}}", flags: "--v=2"},
	{name: "MIME with no NodeConfig", format: formats.Nodeadm, in: "MIME-Version: 1.0\n", problems: errorAt(kubeletargs.Unresolved, 0)},
	{name: "a space", format: formats.Nodeadm, in: "flags:\n- --v=2\n- --root-dir=/a b", problems: errorAt(kubeletargs.StrayWord, 3)},
	{name: "a lone quote", format: formats.Nodeadm, in: "flags:\n- --root-dir='a", problems: errorAt(kubeletargs.Dropped, 2)},

	{name: "appends and prepends", format: formats.K3s, in: "token: x\nnode-label: a=1\nkubelet-arg: [node-labels+=b=2, cluster-dns=10.0.0.2, cluster-dns-=10.0.0.1, 'cluster-dns-=::1 ', --fail-swap-on]", flags: "--cluster-dns=::1,10.0.0.1,10.0.0.2 --fail-swap-on=true --node-labels=a=1,b=2"},
	{name: "no kubelet settings", format: formats.K3s, in: "etcd-s3-bucket: b\nkube-proxy-arg: [v=2]\nkubelet-path: /k"},
	{name: "another program's file", format: formats.K3s, in: "replicas: 3", problems: errorAt(kubeletargs.InvalidKey, 1)},
	{name: "a misspelt key", format: formats.K3s, in: "token: x\nkublet-arg: [v=2]", problems: errorAt(kubeletargs.Dropped, 2), says: `did you mean "kubelet-arg"?`},
	{name: "a plural", format: formats.K3s, in: "node-labels: [a=1]", problems: errorAt(kubeletargs.Dropped, 1), says: `did you mean "node-label"?`},
	{name: "a flag as a key", format: formats.K3s, in: "token: x\nmax-pods: 3", problems: errorAt(kubeletargs.Dropped, 2)},
	{name: "labels that discard", format: formats.K3s, in: "node-label: [a=1]\nkubelet-arg: [node-labels=b=2]", problems: errorAt(kubeletargs.Dropped, 2)},
	{name: "a map as an entry", format: formats.K3s, in: "kubelet-arg:\n- max-pods: 3", problems: errorAt(kubeletargs.Syntax, 2)},
	{name: "a bare entry before another", format: formats.K3s, in: "kubelet-arg:\n- fail-swap-on\n- v=2", problems: errorAt(kubeletargs.Dropped, 2), says: "fail-swap-on=true"},
	{name: "a bad label", format: formats.K3s, in: "node-label:\n- a=1\n- b=/", problems: errorAt(kubeletargs.InvalidValue, 3)},
	{name: "a label twice", format: formats.K3s, in: "node-label:\n- a=1\n- a=2", problems: errorAt(kubeletargs.Duplicate, 3)},
	{name: "a blank label", format: formats.K3s, in: "node-label:\n- \"\"", problems: errorAt(kubeletargs.InvalidValue, 2)},
	{name: "two taints in an item", format: formats.K3s, in: "node-taint:\n- a:NoExecute,b:NoExecute", problems: errorAt(kubeletargs.Syntax, 2)},
	{name: "RKE2's own log flag", format: formats.K3s, in: "kubelet-arg: [alsologtostderr=true, v=2]", flags: "--v=2", problems: warningAt(kubeletargs.Unresolved, 1)},
	{name: "RKE2's AWS provider", format: formats.K3s, in: "cloud-provider-name: aws", problems: warningAt(kubeletargs.Unresolved, 1)},
	{name: "RKE2's bundled provider", format: formats.K3s, in: "cloud-provider-name: harvester"},
	{name: "a provider that kubelet lost", format: formats.K3s, in: "cloud-provider-name: gce", problems: errorAt(kubeletargs.InvalidValue, 1), says: "cloud-provider-name"},
	{name: "an address that becomes a flag", format: formats.K3s, in: "node-ip: [10.0.0.1, x]", problems: errorAt(kubeletargs.InvalidValue, 1)},
}

func TestDecode(t *testing.T) {
	for _, c := range decodeCases {
		t.Run(string(c.format)+"/"+c.name, func(t *testing.T) {
			set, err := c.format.Decode("f", []byte(c.in))
			problems := kubeletargs.ProblemsOf(err)
			if err == nil {
				row, _ := all.Installers.Format(string(c.format))
				problems = set.Check(flags.Target{Version: "1.34", Partial: row.Partial, Windows: row.Windows})
			}
			if diff := cmp.Diff(c.problems, findings(problems)); diff != "" || !strings.Contains(problems.Error(), c.says) {
				t.Errorf("-want +got:\n%s%v", diff, problems)
			}
			if (err == nil) != (set.Err() == nil) || err == nil && flat(set) != c.flags {
				t.Errorf("got %s, %v\nwant %s", flat(set), set.Err(), c.flags)
			}
		})
	}
}

func TestFlagsInAFileThatTheUnitDoesNotRead(t *testing.T) {
	const unit = "[Service]\nEnvironmentFile=-/etc/default/kubelet\nExecStart=/usr/bin/kubelet $KUBELET_EXTRA_ARGS\n"
	for _, c := range []struct {
		name, file, text string
		want             []finding
	}{
		{name: "the rpm's file", file: "etc/sysconfig/kubelet", text: "\nKUBELET_EXTRA_ARGS=--v=3", want: errorAt(kubeletargs.Dropped, 2)},
		{name: "the same flags", file: "etc/sysconfig/kubelet", text: "KUBELET_EXTRA_ARGS=--v=2"},
		{name: "no flags", file: "etc/sysconfig/kubelet", text: "KUBELET_EXTRA_ARGS="},
		{name: "kubeadm's file", file: "var/lib/kubelet/kubeadm-flags.env", text: "KUBELET_KUBEADM_ARGS=--v=3", want: warningAt(kubeletargs.Unused, 1)},
	} {
		t.Run(c.name, func(t *testing.T) {
			node, err := formats.ReadNode(fstest.MapFS{
				"etc/systemd/system/kubelet.service": {Data: []byte(unit)},
				"etc/default/kubelet":                {Data: []byte("KUBELET_EXTRA_ARGS=--v=2")},
				c.file:                               {Data: []byte(c.text)},
			})
			problems := append(kubeletargs.ProblemsOf(err), node.Warnings...)
			if diff := cmp.Diff(c.want, findings(problems)); diff != "" || len(problems) > 0 && problems[0].File != c.file {
				t.Errorf("-want +got:\n%s%v", diff, problems)
			}
		})
	}
}
