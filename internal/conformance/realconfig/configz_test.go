package realconfig

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/systemd"
)

var runningPerRelease = flag.Int("running", 2, "the number of seeded nodes for each release whose /configz is read")

// openToAll lets the test read /configz with no API server to vouch for it.
var openToAll = []string{
	"--anonymous-auth=true", "--authentication-token-webhook=false", "--authorization-mode=AlwaysAllow",
	"--enable-server=true", "--enable-debugging-handlers=true", "--address=127.0.0.1", "--port=10250",
}

// awkwardNode has zeros that a file cannot say, values that kubelet changes as it starts, and a secret.
func awkwardNode(r programs.Release) node {
	files := realkubelet.Files{
		mainFile: header + "maxPods: 50\nstaticPodPath: manifests\nkubeReserved: {cpu: 100m, memory: 10Mi}\n" +
			"systemReserved: {memory: 10Mi}\nreservedSystemCPUs: \"0\"\nstaticPodURLHeader: {Authorization: [hunter2]}\n",
		dropInDir + "/10.conf": header + "registerWithTaints: [{key: a, effect: NoSchedule}]\n",
	}
	argv := []string{
		"--config=/run/" + mainFile, "--config-dir=/run/" + dropInDir, "--node-labels=tier=web", "--seccomp-default",
		"--eviction-hard=", "--streaming-connection-idle-timeout=0", "--image-gc-low-threshold=0", "--event-burst=0",
	}
	return node{release: r, files: files, argv: argv}
}

func TestConfigz(t *testing.T) {
	command := filepath.Join(t.TempDir(), "kubeletargs")
	build := exec.Command("go", "build", "-C", testcases.Root(), "-o", command, "./cmd/kubeletargs")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	var tried, compared atomic.Int32
	t.Cleanup(func() {
		t.Logf("%d of %d seeded nodes started, and were compared", compared.Load(), tried.Load())
		if compared.Load() < tried.Load()/2 {
			t.Error("too few start to show anything")
		}
	})
	for _, r := range programs.Releases(kubelet.Oldest) {
		t.Run(fmt.Sprint(r, "/awkward"), func(t *testing.T) {
			t.Parallel()
			n := awkwardNode(r).inSandbox()
			result := n.configz(t)
			if !result.OK {
				t.Fatal(result.Reason())
			}
			n.expectNoDifference(t, command, result.Output)
			if out, code := n.ask(t, command, result.Output, "explain", "-"); code != 0 || strings.Contains(out, "hunter2") {
				t.Errorf("explain exits with %d:\n%s", code, out)
			}
			if out, code := n.ask(t, command, result.Output, "diff", "-", "run/"+mainFile); code != 0 || out != "" {
				t.Errorf("against the main file alone, diff exits with %d:\n%s", code, out)
			}
			original := n.files[mainFile]
			for line, want := range map[string]string{"maxPods: 60": "~ maxPods: 50 -> 60\n", "": "~ maxPods: 50 -> 110\n"} {
				n.files[mainFile] = strings.Replace(original, "maxPods: 50", line, 1)
				if out, code := n.ask(t, command, result.Output, "diff", "-", "node:."); code != 1 || out != want {
					t.Errorf("against a file with %q, diff exits with %d:\n%s", line, code, out)
				}
			}
		})
		for _, n := range acceptedNodes(r) {
			t.Run(fmt.Sprint(r, "/seeded"), func(t *testing.T) {
				t.Parallel()
				tried.Add(1)
				result := n.configz(t)
				if !result.OK { // as for a cgroup or a device that the sandbox lacks
					t.Logf("%v\ndoes not start here: %s", n, result.Reason())
					return
				}
				compared.Add(1)
				n.expectNoDifference(t, command, result.Output)
			})
		}
	}
}

// acceptedNodes returns the first seeded nodes in which we find no error.
func acceptedNodes(r programs.Release) []node {
	var nodes []node
	for seed := *firstSeed; len(nodes) < *runningPerRelease; seed++ {
		n := newNode(r, seed).inSandbox()
		target := n.target()
		target.Waive = nil
		if n.read().Check(target).Err() == nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (n node) inSandbox() node {
	n.argv = slices.Concat(n.argv, realkubelet.Sandbox(n.release), openToAll)
	return n
}

func (n node) configz(t *testing.T) realkubelet.Result {
	t.Helper()
	result, err := realkubelet.Configz(n.release, n.files, n.argv...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (n node) expectNoDifference(t *testing.T, command, answer string) {
	t.Helper()
	version := "--kubelet-version=" + n.release.Version
	for _, args := range [][]string{{"diff", version, "-", "node:."}, {"diff", "node:.", "-"}} {
		if out, code := n.ask(t, command, answer, args...); code != 0 || out != "" {
			t.Errorf("%v\n%q exits with %d:\n%s", n, args, code, out)
		}
	}
	if out, code := n.ask(t, command, answer, "check", version, "-"); code != 0 {
		t.Errorf("%v\ncheck refuses what a running kubelet has:\n%s", n, out)
	}
}

// ask runs the command in a folder with the node's files and a unit for its flags. The answer is piped in.
func (n node) ask(t *testing.T, command, answer string, args ...string) (output string, code int) {
	t.Helper()
	line, err := systemd.ExecStart(append([]string{"/usr/bin/kubelet"}, n.argv...))
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	files := maps.Clone(n.files)
	files["../etc/systemd/system/kubelet.service"] = "[Service]\nEnvironment=KUBELET_CONFIG_DROPIN_DIR_ALPHA=1\n" + line + "\n"
	for name, text := range files {
		name = filepath.Join(root, "run", name)
		_ = os.MkdirAll(filepath.Dir(name), 0o700) // WriteFile reports it
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command(command, args...)
	cmd.Dir, cmd.Stdin = root, strings.NewReader(answer)
	out, _ := cmd.CombinedOutput() // the exit code says it
	return string(out), cmd.ProcessState.ExitCode()
}
