package flags_test

import (
	"strings"
	"testing"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

func waiving(waivers ...ka.Code) flags.Target { return flags.Target{Version: "1.35", Waive: waivers} }

func TestAWaiverCoversOnlyWhatItNames(t *testing.T) {
	for _, c := range []struct {
		name   string
		waiver ka.Code
		line   string
		want   []tc.Finding
	}{
		{
			name: "a code", waiver: ka.ReservedLabel,
			line: "--node-labels=k8s.io/a=,k8s.io/b= --max-pods=-1",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "max-pods")},
		},
		{
			name: "a label", waiver: ka.ReservedLabel.For("k8s.io/a"),
			line: "--node-labels=k8s.io/a=,k8s.io/b=",
			want: []tc.Finding{tc.Error(ka.ReservedLabel, "node-labels", "k8s.io/b")},
		},
		{
			name: "a flag", waiver: ka.RemovedFlag.For("--cloud_config"),
			line: "--cloud-config=/c --register-schedulable",
			want: []tc.Finding{tc.Error(ka.RemovedFlag, "register-schedulable")},
		},
		{
			name: "a gate", waiver: ka.UnknownGate.For("Ours"),
			line: "--feature-gates=Ours=true,Theirs=true",
			want: []tc.Finding{tc.Error(ka.UnknownGate, "feature-gates", "Theirs")},
		},
		{
			name: "an empty name, as an unset variable leaves", waiver: ka.InvalidValue.For(""),
			line: "--max-pods=-1",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "max-pods")},
		},
		{
			name: "a misspelt flag", waiver: ka.RemovedFlag.For("cloud-confg"),
			want: []tc.Finding{tc.Error(ka.InvalidTarget, "", "cloud-confg")},
		},
		{
			name: "a gate in the wrong letter case", waiver: ka.RemovedGate.For("apparmor"),
			want: []tc.Finding{tc.Error(ka.InvalidTarget, "", "apparmor")},
		},
		{
			name: "a near name that may be a fork's", waiver: ka.UnknownGate.For("NodeSwap2"),
			want: []tc.Finding{tc.Warning(ka.InvalidTarget, "", "NodeSwap2")},
		},
		{name: "a fork's gate that is given", waiver: ka.UnknownGate.For("NodeSwap2"), line: "--feature-gates=NodeSwap2=true"},
		{name: "a fork's flag that is given", waiver: ka.UnknownFlag.For("max_pod"), line: "--max-pod=1"},
		{name: "a fork's flag that is not", waiver: ka.UnknownFlag.For("acme-mode")},
		{name: "a field", waiver: ka.InvalidValue.For("maxPods")},
		{
			name: "never what kubelet cannot parse", waiver: ka.InvalidValue,
			line: "--max-pods=many",
			want: []tc.Finding{tc.Error(ka.InvalidValue, "max-pods")},
		},
		{
			name: "strictness, and not a real fault beside it", waiver: ka.Strictness,
			line: "--node-labels=a=1,a=2,k8s.io/b=",
			want: []tc.Finding{tc.Warning(ka.Duplicate, "node-labels", "a"), tc.Error(ka.ReservedLabel, "node-labels", "k8s.io/b")},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			set, _ := parse(c.line)
			tc.Finds(t, set.Check(waiving(c.waiver)), c.want...)
		})
	}
}

func TestWaivedStrictnessGivesWhatKubeletMadeOfTheInput(t *testing.T) {
	for _, c := range []struct{ name, line, want string }{
		{name: "a key twice", line: "--node-labels=tier=web,tier=db", want: "--node-labels=tier=db"},
		{name: "a stray key", line: "--node-labels=zone=a,b", want: "--node-labels=b=,zone=a"},
		{name: "a taint to remove", line: "--register-with-taints=a:NoExecute,b:NoSchedule-", want: "--register-with-taints=a=:NoExecute"},
		{name: "a second taints flag", line: "--register-with-taints=a:NoExecute --register-with-taints=", want: "--register-with-taints="},
		{name: "quotes", line: `--provider-id="a"`, want: `--provider-id="a"`},
		{name: "a flag for a value", line: "--cluster-domain --v=2", want: "--cluster-domain=--v=2"},
		{name: "octal", line: "--max-pods=010", want: "--max-pods=010"},
		{name: "no address", line: "--cluster-dns=a,10.0.0.1", want: "--cluster-dns=10.0.0.1"},
		{name: "an overridden fault", line: "--node-labels=a=_ --node-labels=a=b", want: "--node-labels=a=b"},
		{name: "a driver", line: "--cgroup-driver=system", want: "--cgroup-driver=system"},
	} {
		t.Run(c.name, func(t *testing.T) {
			set, _ := parse(c.line)
			if _, err := set.Argv(waiving()); err == nil {
				t.Error("it is accepted with no waiver")
			}
			argv, err := set.Argv(waiving(ka.Strictness))
			if got := strings.Join(argv, " "); err != nil || got != c.want {
				t.Errorf("got %s, %v", got, err)
			}
			if set.Check(waiving(ka.Strictness)).Warnings() == nil {
				t.Error("there is no warning")
			}
		})
	}
}

func TestStrictnessDoesNotCoverWhatKubeletRefuses(t *testing.T) {
	for _, line := range []string{
		"--max-pods=08",
		"--max-pods --v=2",
		"--node-labels=a=b --node-labels=a=_",
		"--feature-gates=NodeSwap=x --feature-gates=NodeSwap=true",
		"--register-with-taints=_:NoSchedule-",
		"--register-with-taints=a:NoSchedule,a:NoSchedule",
		`--node-labels="a=b"`,
		`--cluster-dns=1"0`,
	} {
		set, _ := parse(line)
		if argv, err := set.Argv(waiving(ka.Strictness)); err == nil {
			t.Errorf("%s gives %q", line, argv)
		}
	}
}

func TestUpgradeKeepsWhatIsWaived(t *testing.T) {
	set := mustParse(t, "--cloud-config=/c --register-schedulable --feature-gates=CPUManager=true,AppArmor=true --max-pods=1")
	target := waiving(ka.RemovedFlag.For("cloud-config"), ka.RemovedGate.For("AppArmor"))
	upgraded, _, _ := set.Upgrade(target)
	argv, err := upgraded.Argv(target)
	if got := strings.Join(argv, " "); err != nil || got != "--cloud-config=/c --feature-gates=AppArmor=true --max-pods=1" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestUpgradeRefusesAMisspeltWaiver(t *testing.T) {
	_, _, err := mustParse(t, "--cloud-config=/c").Upgrade(waiving(ka.RemovedFlag.For("cloud-confg")))
	tc.Finds(t, ka.ProblemsOf(err), tc.Error(ka.InvalidTarget, "", "cloud-confg"))
}
