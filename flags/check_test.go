package flags_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

// verdict returns the codes of a check, with "?" after that of a warning. The
// target is a version, and then "windows" or "partial".
func verdict(t *testing.T, target, line string) string {
	version, _, _ := strings.Cut(target, " ")
	var codes []string
	for _, p := range mustParse(t, line).Check(flags.Target{Version: version, Windows: strings.Contains(target, "windows"), Partial: strings.Contains(target, "partial")}) {
		if codes = append(codes, string(p.Code)); p.Warning {
			codes[len(codes)-1] += "?"
		}
	}
	return strings.Join(codes, " ")
}

func TestCheck(t *testing.T) {
	const static, memory = "--cpu-manager-policy=static --reserved-cpus=0 --cpu-manager-policy-options=", "--memory-manager-policy=Static --reserved-memory=0:memory=3Mi "
	for _, c := range [][3]string{
		// Flags and gates come and go.
		{"1.30", "--fail-cgroupv1", "unknown-flag"},
		{"v1.31.2-eks-1", "--fail-cgroupv1", ""},
		{"1.34", "--pod-infra-container-image=x", "going-away?"},
		{"1.35", "--pod-infra-container-image=x", "removed-flag"},
		{"", "--register-schedulable", "going-away?"},
		{"", "--keep-terminated-pod-volumes --fail-cgroupv1", "removed-flag"},
		{"", "--network-plugin=cni", "removed-flag"},
		{"", "--brand-new", "unknown-flag"},
		{"1.99", "--brand-new --feature-gates=BrandNew=true", "invalid-target? unknown-flag? unknown-gate?"},
		{"1.99", "--register-schedulable --max-pods=-1", "invalid-target? invalid-value removed-flag"},
		{"1.26", "--container-runtime=remote", "invalid-target? removed-flag?"},
		{"1.33", "--feature-gates=CPUManager=true", "removed-gate"},
		{"1.32", "--feature-gates=CPUManager=false", "locked-gate"},
		{"1.32", "--feature-gates=CPUManager=true", "going-away?"},
		{"1.31", "--feature-gates=KubeletCrashLoopBackOffMax=false", "unknown-gate"},
		{"1.37", "--feature-gates=PodLevelResourceManagers=true,PodLevelResources=false,InPlacePodLevelResourcesVerticalScaling=false,PodLevelResourcesFixDefaulting=false,PodLevelResourcesFixKubeletQOSClass=false", "needs-gate"},
		{"1.34", "--feature-gates=KubeletCrashLoopBackOffMax=true", "conflict"},
		{"1.34", "--feature-gates=KubeletCrashLoopBackOffMax=true --config=/c", "unresolved?"},
		{"1.3", "", "invalid-target"},
		{"latest", "", "invalid-target"},

		// Values.
		{"1.34", "--port=0 --oom-score-adj=1001 --container-log-max-files=1", "invalid-value invalid-value invalid-value"},
		{"1.34", "--port=65535 --oom-score-adj=-1000 --read-only-port=0 --tls-min-version=", ""},
		{"1.34", "--hairpin-mode=veth --tls-cipher-suites=TLS_X,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 --sync-frequency=0s --root-dir=", "invalid-value invalid-value invalid-value invalid-value"},
		{"1.34", "--kube-reserved=gpu=1 --eviction-minimum-reclaim=memory=1", "invalid-key invalid-key"},
		{"1.34", "--node-ip=10.0.0.1,10.0.0.2 --hostname-override=a_b --container-runtime-endpoint=tcp://a", "invalid-value invalid-value invalid-value"},
		{"1.34", "--node-ip=10.0.0.1,fd00::1 --hostname-override=Node-A --container-runtime-endpoint=/run/a.sock", ""},
		{"1.34", "--help --version=raw --runonce --cloud-provider=aws", "invalid-value invalid-value invalid-value invalid-value"},
		{"1.31", "--runonce --version=v1.31.4-ours", ""},
		{"1.34", "--root-dir=/a␣--v=2", "dropped?"},
		{"1.36", "--allowed-unsafe-sysctls=user.*,net*,kernel.shm*", "not-namespaced not-namespaced"},
		{"1.37", "--allowed-unsafe-sysctls=user.*,kernel.domainname", ""},
		{"1.34", "--node-labels=a.node.kubernetes.io/b=,kubernetes.io/os=x,notk8s.io/a=", ""},
		{"1.34", "--node-labels=xnode.kubernetes.io/a=", "reserved-label"},

		// Rules across flags, and what may mend them out of sight.
		{"1.34", "--image-gc-high-threshold=80", "conflict"},
		{"1.34", "--image-gc-high-threshold=81", ""},
		{"1.34 partial", "--image-gc-high-threshold=80", "conflict?"},
		{"1.34", "--image-gc-high-threshold=80 --config=/c", "unresolved? conflict?"},
		{"1.34 partial", "--image-gc-high-threshold=80 --image-gc-low-threshold=80", "conflict"},
		{"1.34", "--authorization-mode=Webhook --config=/c", "unresolved? conflict"},
		{"1.34 partial", "--authorization-mode=Webhook", "conflict?"},
		{"1.34", "--eviction-soft=pid.available<1 --eviction-soft-grace-period=memory.available=1s --config=/c", "unresolved? conflict"},
		{"1.34 partial", "--eviction-soft=pid.available<1 --eviction-soft-grace-period=memory.available=1s", "conflict?"},
		{"1.34", "--eviction-soft=pid.available<0%", ""},
		{"1.34", "--eviction-hard=memory.available<1Gi", "defaults-changed?"},
		{"1.34", "--cpu-cfs-quota-period=5ms", "needs-gate"},
		{"1.34", "--cpu-cfs-quota-period=5ms --feature-gates=CustomCPUCFSQuotaPeriod=true", ""},
		{"1.31", "--cpu-cfs-quota-period=5ms --feature-gates=AllAlpha=true", ""},
		{"1.34", "--cpu-cfs-quota-period=5ms --config=/c", "unresolved? needs-gate?"},
		{"1.34", "--cgroups-per-qos=false", "conflict"},
		{"1.30", "--cgroups-per-qos=false --enforce-node-allocatable=none", "conflict"},
		{"1.31", "--cgroups-per-qos=false --enforce-node-allocatable=none", ""},
		{"1.34", "--enforce-node-allocatable=pods,pods,kube-reserved", "duplicate conflict"},
		{"1.34", "--logging-format=json --vmodule=a=1 --log-json-split-stream", "conflict needs-gate"},
		{"1.34", "--tls-cert-file=/a --port=10255 --exit-on-lock-contention --system-cgroups=/s", "conflict conflict conflict conflict"},
		{"1.34", "--reserved-cpus=0 --kube-reserved-cgroup=/k", "conflict"},
		{"1.34", "--rotate-server-certificates --feature-gates=RotateKubeletServerCertificate=false", "needs-gate"},
		{"1.34", "--cpu-manager-policy=static", "conflict"},
		{"1.34", "--cpu-manager-policy=static --system-reserved=cpu=1m", ""},
		{"1.34", "--cpu-manager-policy-options=full-pcpus-only=true", "conflict"},
		{"1.32", static + "strict-cpu-reservation=true", "needs-gate"},
		{"1.33", static + "strict-cpu-reservation=true", ""},
		{"1.31", static + "strict-cpu-reservation=true", "invalid-key"},
		{"1.36", static + "distribute-cpus-across-numa=1 --cpu-manager-policy-options=prefer-align-cpus-by-uncorecache=1", "conflict"},
		{"1.34", "--topology-manager-policy-options=a=b", "unused?"},
		{"1.30", "--topology-manager-policy-options=", "invalid-value"},
		{"1.30", "--topology-manager-policy=restricted --topology-manager-policy-options=prefer-closest-numa-nodes=true,", "invalid-value"},
		{"1.31", "--topology-manager-policy=restricted --topology-manager-policy-options=prefer-closest-numa-nodes=true,", ""},
		{"1.34", "--max-open-files=0 --global-housekeeping-interval=0s --pod-manifest-path=/a --file-check-frequency=0s", "going-away? invalid-value invalid-value conflict"},
		{"1.34", "--topology-manager-policy=restricted --topology-manager-policy-options=max-allowable-numa-nodes=7", "invalid-value"},
		{"1.34", memory + "--kube-reserved=memory=2Mi --system-reserved=memory=1Mi", ""},
		{"1.34", memory + "--kube-reserved=memory=2Mi", "conflict"},

		// Windows.
		{"1.34", "--windows-service", "unknown-flag"},
		{"1.34 windows", "--windows-service --container-runtime-endpoint=npipe://./pipe/c --cpu-manager-policy=static", ""},
		{"1.34 windows", "--housekeeping-interval=1s --windows-priorityclass=HIGH", "unknown-flag invalid-value"},
		{"1.34 windows", "--memory-manager-policy=Static --feature-gates=WindowsCPUAndMemoryAffinity=true", "invalid-value"},
	} {
		if got := verdict(t, c[0], c[1]); got != c[2] {
			t.Errorf("%s for %q: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestCheckNamesTheWayOut(t *testing.T) {
	for line, want := range map[string]string{
		"--register-schedulable":                        "removed in kubelet 1.34; use --register-with-taints",
		"--cni-bin-dir=/a":                              "removed before kubelet 1.29",
		"--clusterDNS=10.0.0.1":                         `did you mean "--cluster-dns=10.0.0.1"?`,
		"--staticPodPath=/a":                            `did you mean "--pod-manifest-path=/a"?`,
		"--max-pod=many":                                "the nearest is --max-pods",
		"--feature-gates=NodeSwop=true":                 `did you mean "NodeSwap=true"?`,
		"--feature-gates=PodLevelResourceManagers=true": "added in 1.36",
		"--eviction-hard=memory.availible<1Gi":          `did you mean "memory.available<1Gi"?`,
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

func TestWaiverCoversOnlyItsCode(t *testing.T) {
	_, err := mustParse(t, "--node-labels=node-role.kubernetes.io/worker= --max-pods=-1").Argv(flags.Target{Waive: []kubeletargs.Code{kubeletargs.ReservedLabel}})
	if errors.Is(err, kubeletargs.ReservedLabel) || !errors.Is(err, kubeletargs.InvalidValue) {
		t.Errorf("got %v", err)
	}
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
	word := func(text string, line int) kubeletargs.Word {
		return kubeletargs.Word{Text: text, Source: kubeletargs.Source{File: "f", Line: line}}
	}
	set, _ := flags.ParseWords([]kubeletargs.Word{word("--node-labels=a=b,k8s.io/x=", 1), word("--node-labels=c=k8s.io", 2)})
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
