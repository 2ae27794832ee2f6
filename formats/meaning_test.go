package formats_test

import (
	"strings"
	"testing"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/labels"
)

// oneLine returns YAML with its quotes and line ends left out.
func oneLine(yaml string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(yaml, `"`, "")), " ")
}

func TestWhatAnInstallerAddsSurvivesAMergeAndAWrite(t *testing.T) {
	const (
		gpu          = "- key: gpu effect: NoSchedule"
		controlPlane = "- key: node-role.kubernetes.io/control-plane effect: NoSchedule"
		asArgument   = "nodeRegistration: {kubeletExtraArgs: [{name: register-with-taints, value: 'gpu:NoSchedule'}]}"
	)
	for _, c := range []struct {
		name   string
		format formats.Format
		in     string
		over   []string
		want   string
	}{
		{
			name: "a control plane with no taints keeps them unset", format: formats.Kubeadm,
			in: "kind: InitConfiguration", over: []string{"--v=2"},
			want: "nodeRegistration: kubeletExtraArgs: - name: v value: 2",
		},
		{
			name: "a taint over it keeps the control-plane taint", format: formats.Kubeadm,
			in: "kind: InitConfiguration", over: []string{"--register-with-taints=gpu:NoSchedule"},
			want: "nodeRegistration: taints: " + gpu + " " + controlPlane,
		},
		{
			name: "an empty list over it clears that", format: formats.Kubeadm,
			in: "kind: InitConfiguration", over: []string{"--register-with-taints="},
			want: "nodeRegistration: taints: []",
		},
		{
			name: "a fragment that is said to be for init", format: formats.Kubeadm.With("init"),
			in: "nodeRegistration: {}", over: []string{"--register-with-taints=gpu:NoSchedule"},
			want: "nodeRegistration: taints: " + gpu + " " + controlPlane,
		},
		{
			name: "a worker has none to keep", format: formats.Kubeadm,
			in: "kind: JoinConfiguration", over: []string{"--register-with-taints=gpu:NoSchedule"},
			want: "nodeRegistration: taints: " + gpu,
		},
		{
			name: "a control plane's extra argument", format: formats.Kubeadm,
			in:   "kind: JoinConfiguration\ncontrolPlane: {}\n" + asArgument,
			want: "nodeRegistration: taints: " + gpu + " " + controlPlane,
		},
		{
			name: "an extra argument of a Node whose role is not known", format: formats.Kubeadm,
			in:   asArgument,
			want: "nodeRegistration: kubeletExtraArgs: - name: register-with-taints value: gpu=:NoSchedule",
		},
		{
			name: "k3s's appending", format: formats.K3s,
			in: "kubelet-arg: [feature-gates+=NodeSwap=true]", over: []string{"--feature-gates=MemoryQoS=true"},
			want: "kubelet-arg: - feature-gates+=MemoryQoS=true,NodeSwap=true",
		},
		{
			name: "k3s's prepending", format: formats.K3s,
			in:   "kubelet-arg: [cluster-dns-=10.0.0.1]",
			want: "kubelet-arg: - cluster-dns-=10.0.0.1",
		},
		{
			name: "k3s's keys that add to earlier files", format: formats.K3s,
			in: "node-label+: [a=1]\nnode-taint+: ['b:NoExecute']\nkubelet-arg+: [v=1]", over: []string{"--v=2"},
			want: "node-label+: - a=1 node-taint+: - b=:NoExecute kubelet-arg+: - v=2",
		},
		{
			name: "k3s's appending after a replacement", format: formats.K3s,
			in:   "kubelet-arg: [cluster-dns=10.0.0.1, cluster-dns+=10.0.0.2]",
			want: "kubelet-arg: - cluster-dns=10.0.0.1,10.0.0.2",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			read, _ := c.format.Decode("f", []byte(c.in))
			text, err := c.format.Encode(flags.Merge(read, mustParse(t, c.over...)), flags.Target{Version: "1.34"})
			if got := oneLine(text); err != nil || got != c.want {
				t.Errorf("got %s, %v\nwant %s", got, err, c.want)
			}
		})
	}
}

func TestAnEditKeepsK3sAdding(t *testing.T) {
	set, _ := formats.K3s.Decode("f", []byte("node-label+: [a=1]\nkubelet-arg+: [max-pods=3]"))
	set, _ = set.WithLabels(labels.MustParseList("b=2")).With("max-pods", "4")
	if text, err := formats.K3s.Encode(set, flags.Target{}); oneLine(text) != "node-label+: - b=2 kubelet-arg+: - max-pods=4" {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestPhasesThatDifferOnlyInTheirTaints(t *testing.T) {
	_, err := formats.Kubeadm.Decode("f", []byte("kind: InitConfiguration\nnodeRegistration: {taints: []}\n---\n"+
		"kind: JoinConfiguration\nnodeRegistration: {taints: [{key: gpu, effect: NoSchedule}]}"))
	tc.Finds(t, ka.ProblemsOf(err), tc.Error(ka.Unresolved, ""))
}

func TestK3sRefusesToMoveItsOwnValue(t *testing.T) {
	set, _ := formats.K3s.Decode("f", []byte("kubelet-arg: [cluster-dns-=10.0.0.1, cluster-dns+=10.0.0.2]"))
	_, err := formats.K3s.Encode(set, flags.Target{})
	tc.Finds(t, ka.ProblemsOf(err), tc.Error(ka.CannotCarry, "cluster-dns"))
}

func TestAReadersErrorSurvivesAnEdit(t *testing.T) {
	set, _ := formats.DropIn.Decode("f", []byte("Environment=KUBELET_EXTRA_ARGS=--v=2 --register-with-taints=a:NoSchedule"))
	set, _ = set.With("v", "4")
	if argv, err := set.Without("register-with-taints").Argv(flags.Target{}); err == nil {
		t.Errorf("got %q", argv)
	}
}
