package flags_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

func TestCheckNamesTheWayOut(t *testing.T) {
	for line, want := range map[string]string{
		"--register-schedulable":                        "removed in kubelet 1.34; use --register-with-taints",
		"--cni-bin-dir=/a":                              "removed before kubelet 1.29",
		"--clusterDNS=10.0.0.1":                         `did you mean "--cluster-dns=10.0.0.1"?`,
		"--staticPodPath=/a":                            `did you mean "--pod-manifest-path=/a"?`,
		"--max-pod=many":                                "the nearest is --max-pods",
		"--feature-gates=NodeSwop=true":                 `did you mean "NodeSwap=true"?`,
		"--feature-gates=PodLevelResourceManagers=true": "added in 1.36",
		"--eviction-hard=memory.availible<1Gi":          `did you mean "memory.available"?`,
		"--cgroup-driver=Systemd":                       `did you mean "systemd"?`,
	} {
		_, err := mustParse(t, line).Argv(flags.Target{Version: "1.34"})
		tc.Mentions(t, err, want)
	}
}

func TestAGroupOfGatesCanBreakADependency(t *testing.T) {
	_, err := mustParse(t, "--feature-gates=AllAlpha=true,AllBeta=false").Argv(flags.Target{Version: "1.35"})
	tc.Mentions(t, err, "is on, and needs the gate")
}

func TestWarningsNeverCrowdOutAnError(t *testing.T) {
	line := "--v=1 --volume-plugin-dir=/a --windows-service"
	for i := range 200 {
		line += fmt.Sprint(" --a", i)
	}
	if problems := mustParse(t, line).Check(flags.Target{Version: "1.99"}); problems.Err() == nil || len(problems) != 52 {
		t.Errorf("got %d problems, with the error %v", len(problems), problems.Err())
	}
}

func TestLongestArgument(t *testing.T) {
	for size, want := range map[int]bool{131071: true, 131072: false} {
		set, _ := flags.Set{}.With("cert-dir", strings.Repeat("a", size-len("--cert-dir=")))
		if _, err := set.Argv(flags.Target{}); (err == nil) != want {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}

func TestCheckFindsTheLineOfAKey(t *testing.T) {
	set, _ := formats.Shell.Decode("f", []byte("--node-labels=a=b,k8s.io/x= \\\n--node-labels=c=k8s.io"))
	problems := flags.Merge(set, mustParse(t, "--node-labels=d=e")).Check(flags.Target{})
	if len(problems) != 1 || problems[0].Line != 1 || problems[0].Text[problems[0].Offset:] != "k8s.io/x=" {
		t.Errorf("got %#v", problems)
	}
}

func TestSetsAreSafeToShare(t *testing.T) {
	const line = "--feature-gates=CPUManager=true --node-labels=a=1 --register-with-taints=a=:NoSchedule"
	set := mustParse(t, line)
	var wg sync.WaitGroup
	for range 8 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			other, _ := set.Replacing("node-labels").WithLabels(set.Labels()).With("v", "bad")
			upgraded, _, _ := flags.Merge(set, other, set).Upgrade(flags.Target{Version: "1.34"})
			flags.Diff(set, upgraded.Without("v"))
			_ = set.Check(flags.Target{})
		}()
	}
	if wg.Wait(); flat(set) != line {
		t.Errorf("got %s", flat(set))
	}
}
