package config_test

import (
	"errors"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

func decode(t *testing.T, f formats.Format, text string) flags.Set {
	t.Helper()
	set, err := f.Decode("f", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestDiffComparesWhatAnInstallerMakesOfItsOtherKeys(t *testing.T) {
	partial := flags.Target{Version: "1.34", Partial: true}
	from := config.Resolve(decode(t, formats.K3s, "node-ip: 10.0.0.1\nnode-name: a\ncluster-domain: x.local"), partial)
	to := config.Resolve(decode(t, formats.K3s, "node-ip: 10.0.0.2\nkubelet-arg: [cluster-domain=x.local]"), partial)
	const want = "- --hostname-override=a\n~ --node-ip: 10.0.0.1 -> 10.0.0.2\n"
	if got := config.Diff(from, to).String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAnInstallersFieldsCountOnlyOnTheWayBackToIt(t *testing.T) {
	set := decode(t, formats.Nodeadm, "flags: [--reserved-cpus=0]")
	if _, err := formats.Nodeadm.Encode(set, target); !errors.Is(err, kubeletargs.Conflict) {
		t.Errorf("nodeadm's reserved cgroups do not count: %v", err)
	}
	for _, other := range []formats.Format{formats.Shell, formats.Kubeadm} {
		if _, err := other.Encode(set, target); err != nil {
			t.Errorf("they count for %s: %v", other, err)
		}
	}
}

func TestDropInsOfSeveralNodeConfigsLieOverOneFile(t *testing.T) {
	first := decode(t, formats.Nodeadm, "config: {kubeReservedCgroup: ''}")
	second := decode(t, formats.Nodeadm, "config: {systemReservedCgroup: ''}\nflags: [--reserved-cpus=0]")
	if _, err := formats.Nodeadm.Encode(second, target); !errors.Is(err, kubeletargs.Conflict) {
		t.Errorf("with one cgroup cleared: %v", err)
	}
	if _, err := formats.Nodeadm.Encode(flags.Merge(first, second), target); err != nil {
		t.Errorf("with both cleared: %v", err)
	}
}

func TestADecodedSetKnowsOfItsInstallersConfigFile(t *testing.T) {
	set := decode(t, formats.Kubeadm, "nodeRegistration: {kubeletExtraArgs: {feature-gates: KubeletCrashLoopBackOffMax=true}}")
	if problems := set.Check(flags.Target{Version: "1.34", Partial: true}); problems != nil {
		t.Errorf("beside kubeadm's flags: %v", problems)
	}
	if _, err := set.Argv(flags.Target{Version: "1.34"}); !errors.Is(err, kubeletargs.Conflict) {
		t.Errorf("as a whole command line, which has no --config: %v", err)
	}
}
