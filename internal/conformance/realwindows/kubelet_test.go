package realwindows

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// release is the one of which the install script builds a Windows kubelet.
const release = 37

// Most of these flags and fields are ones that the Windows kubelet treats in a way of its own.
// None is checked late, since under Wine kubelet has no container runtime to reach.
var (
	someFlags = []string{
		"--windows-priorityclass=ABOVE_NORMAL_PRIORITY_CLASS", "--windows-service=false", "--cgroups-per-qos=false",
		"--enforce-node-allocatable=", "--resolv-conf=", "--max-pods=50", "--max-pods=-1", "--containerd=x",
		"--housekeeping-interval=5s", "--eviction-hard=memory.available<5%,nodefs.available<10%",
		"--container-runtime-endpoint=npipe:////./pipe/containerd-containerd", `--volume-plugin-dir=C:\k\my plugins\`,
		`--provider-id=a "b" \"c`, "--node-labels=kubernetes.io/os=windows", "--node-labels=kubernetes.io/a=b",
		"--register-with-taints=os=windows:NoSchedule", "--system-cgroups=/system", "--fail-swap-on=false",
	}
	someFields = []string{
		"maxPods: 20", "singleProcessOOMKill: true", "userNamespaces: {idsPerPod: 65536}", `podLogsDir: C:\logs`,
		"podLogsDir: /var/log/pods", `podLogsDir: C:\logs\..\pods`, "podLogsDir: logs", "staticPodPath: manifests",
		"mergeDefaultEvictionSettings: true", "evictionHard: {imagefs.available: 5%}", "failCgroupV1: true",
	}
)

func pick(random *rand.Rand, from []string, most int) []string {
	picked := slices.Clone(from)
	random.Shuffle(len(picked), func(i, j int) { picked[i], picked[j] = picked[j], picked[i] })
	return picked[:random.IntN(most+1)]
}

func TestTheWindowsKubeletAgrees(t *testing.T) {
	const nodes = 40
	dir := t.TempDir()
	kubelet := programs.Path(t, fmt.Sprintf("1.%d/bin/kubelet.exe", release))
	if err := os.Symlink(kubelet, filepath.Join(dir, "kubelet.exe")); err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(21, 0))
	lines, files := make([]string, nodes), make([]string, nodes)
	for i := range nodes {
		name := fmt.Sprint(i, ".yaml")
		files[i] = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
		files[i] += strings.Join(pick(random, someFields, 2), "\n")
		always := []string{program, `--kubeconfig=C:\k\absent`, "--vmodule=server=5", `--config=C:\k\` + name}
		var err error
		if lines[i], err = windows.Join(slices.Concat(always, pick(random, someFlags, 4))); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(files[i]), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	compared := 0
	for i, log := range underWine[string](t, dir, "run", lines) {
		result := realkubelet.Result{Log: log, OK: strings.Contains(log, `absent: File not found`)}
		file, _ := config.Parse("config.yaml", []byte(files[i])) // a set keeps its errors
		line, _ := formats.Windows.Decode("", []byte(lines[i]))
		target := flags.Target{Version: fmt.Sprint("1.", release), Windows: true}
		target.Waive = []kubeletargs.Code{kubeletargs.Strictness}
		ours := config.Resolve(flags.Merge(file, line), target)
		if err := ours.Problems.Err(); result.OK != (err == nil) {
			t.Errorf("%s\n%s\nkubelet: %s\nwe: %v", lines[i], files[i], result.Reason(), err)
			continue
		}
		if !result.OK {
			continue
		}
		compared++
		got, err := realkubelet.ConfigurationOf(ours.Configuration())
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(result.Configuration().Fields(release), got.Fields(release)); diff != "" {
			t.Errorf("%s\n%s\n-kubelet +we:\n%s", lines[i], files[i], diff)
		}
	}
	t.Logf("of %d nodes, kubelet took %d, whose configurations were compared", nodes, compared)
	if compared < nodes/5 || compared > nodes*4/5 {
		t.Error("the nodes are too alike to show anything")
	}
}
