// Package realkubelet runs real kubelets, each in private namespaces.
package realkubelet

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/util/cert"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
)

//go:embed sandbox.sh
var sandbox string

// Files maps names under /run, which is also kubelet's folder, to their contents.
// Those under etc lie over the machine's /etc too.
type Files map[string]string

// One certificate serves every run, since making one takes longer than the rest of a run.
var baseFiles = sync.OnceValues(func() (Files, error) {
	crt, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	return Files{
		"pki/kubelet.crt": string(crt),
		"pki/kubelet.key": string(key),
		"while":           "0.1",
		"tokens.csv":      "test-token,admin,1,system:masters\n",
		"kubeconfig": `{"apiVersion": "v1", "kind": "Config", "current-context": "c",
			"clusters": [{"name": "c", "cluster": {"server": "https://127.0.0.1:6443", "certificate-authority": "/run/pki/kubelet.crt"}}],
			"users": [{"name": "u", "user": {"token": "test-token"}}],
			"contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}]}`,
		"containerd.toml": `version = 2
			root = "/run/containerd-root"
			state = "/run/containerd-state"
			disabled_plugins = ["io.containerd.internal.v1.opt"]
			grpc.address = "/run/cri.sock"
			[plugins."io.containerd.grpc.v1.cri"]
			containerd.snapshotter = "native"
			cni.conf_dir = "/run/cni"
			cni.bin_dir = "/run/cni"`,
	}, err
})

// WithClusterCA returns the files, and a certificate at the path at which kubeadm has its cluster's.
func WithClusterCA(files Files) Files {
	base, _ := baseFiles() // each run reports the error
	all := Files{"etc/kubernetes/pki/ca.crt": base["pki/kubelet.crt"]}
	maps.Copy(all, files)
	return all
}

// A Result is what came of one run.
type Result struct {
	OK     bool // kubelet got as far as was asked
	Log    string
	Output string // the metrics, or the Node
}

// Reason returns the line of the log that best says why kubelet stopped.
func (r Result) Reason() string {
	if line := regexp.MustCompile(`(?m)^(panic:|Error:|F\d{4} |.*command failed).*`).FindString(r.Log); line != "" {
		return line
	}
	log := strings.TrimSpace(r.Log)
	return log[strings.LastIndexByte(log, '\n')+1:]
}

// Flags returns the value of each flag, as kubelet logs them at --v=1 and above.
func (r Result) Flags() map[string]string {
	flags := map[string]string{}
	for _, m := range regexp.MustCompile(`(?m)FLAG: --([^=]+)=(".*")$`).FindAllStringSubmatch(r.Log, -1) {
		if value, err := strconv.Unquote(m[2]); err == nil {
			flags[m[1]] = value
		}
	}
	return flags
}

// Config returns the effective configuration, as the JSON or YAML that kubelet logs at --v=5.
func (r Result) Config() string {
	if m := regexp.MustCompile(`(?s)KubeletConfiguration" config\w*=<\n(.*?)\n >`).FindStringSubmatch(r.Log); m != nil {
		return strings.ReplaceAll("\n"+m[1], "\n\t", "\n")
	}
	return ""
}

// Path returns the path of a release's kubelet.
func Path(r programs.Release) (string, error) { return programs.Find(r.String() + "/bin/kubelet") }

// Host returns the flags that let a release pass its validation on any host.
func Host(r programs.Release) []string {
	if r.Minor >= 35 {
		return []string{"--fail-cgroupv1=false"}
	}
	return nil
}

// Sandbox returns the flags that a release needs in order to run in [Start] or [Register].
func Sandbox(r programs.Release) []string {
	return append(Host(r), "--kubeconfig=/run/kubeconfig", "--container-runtime-endpoint=unix:///run/cri.sock",
		"--hostname-override=node-a", "--cgroups-per-qos=false", "--enforce-node-allocatable=", "--fail-swap-on=false",
		"--make-iptables-util-chains=false", "--local-storage-capacity-isolation=false", "--resolv-conf=",
		"--feature-gates=KubeletInUserNamespace=true")
}

// Parse has kubelet parse and validate its flags and files, and then stop at a
// kubeconfig that does not exist.
func Parse(r programs.Release, files Files, argv ...string) (Result, error) {
	result, err := runKubelet("parse", r, files, slices.Concat([]string{"--kubeconfig=/run/absent"}, argv))
	result.OK = strings.Contains(result.Log, "stat /run/absent: no such file")
	return result, err
}

// Start has kubelet start all its parts beside a real containerd, which reaches
// the checks that it makes late, and stay up for a while. Its API server never answers.
func Start(r programs.Release, while time.Duration, files Files, argv ...string) (Result, error) {
	all := Files{"while": fmt.Sprint(while.Seconds())}
	maps.Copy(all, files)
	return runKubelet("start", r, all, argv)
}

// Metrics starts kubelet and returns its metrics as the Output.
func Metrics(r programs.Release) (Result, error) { return runKubelet("metrics", r, nil, Sandbox(r)) }

// Configz starts kubelet and returns what it serves at /configz as the Output. The flags must let anyone read that.
func Configz(r programs.Release, files Files, argv ...string) (Result, error) {
	return runKubelet("configz", r, files, argv)
}

// Register runs a command that starts a kubelet, beside a real API server, etcd
// and containerd. The Output is the Node named node-a, as JSON.
func Register(command ...string) (Result, error) { return run("register", nil, command) }

// Client runs a command whose kubectl reaches a real API server. The Output is the command's.
func Client(files Files, command ...string) (Result, error) { return run("client", files, command) }

func runKubelet(mode string, r programs.Release, files Files, argv []string) (Result, error) {
	kubelet, err := Path(r)
	if err != nil {
		return Result{}, err
	}
	return run(mode, files, append([]string{kubelet}, argv...))
}

func run(mode string, files Files, command []string) (Result, error) {
	dir, err := writeFiles(files)
	defer os.RemoveAll(dir)
	if err != nil {
		return Result{}, err
	}
	path := os.Getenv("PATH")
	for _, name := range []string{"containerd/usr/bin/containerd", "control-plane/bin/kube-apiserver"} {
		program, err := programs.Find(name)
		if err != nil {
			return Result{}, err
		}
		path = filepath.Dir(program) + ":" + path
	}

	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	unshare := []string{"-Urnmpfui", "--kill-child", "--mount-proc", "bash", "-c", sandbox, "sandbox", mode}
	cmd := exec.CommandContext(ctx, "unshare", append(unshare, command...)...)
	// Without the last variable, 1.29 refuses --config-dir.
	cmd.Env = []string{"PATH=" + path, "HOME=/run", "FILES=" + dir, "KUBELET_CONFIG_DROPIN_DIR_ALPHA=1"}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err = cmd.Run()
	result := Result{OK: err == nil, Log: stderr.String(), Output: stdout.String()}
	if exit := (*exec.ExitError)(nil); ctx.Err() != nil || err != nil && !errors.As(err, &exit) {
		return result, fmt.Errorf("running %q: %w\n%s", command, errors.Join(ctx.Err(), err), result.Log)
	}
	return result, nil
}

func writeFiles(extra Files) (dir string, err error) {
	base, err := baseFiles()
	if err != nil {
		return "", err
	}
	if dir, err = os.MkdirTemp("", "kubelet"); err != nil {
		return "", err
	}
	files := maps.Clone(base)
	maps.Copy(files, extra)
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			return dir, err
		}
	}
	return dir, nil
}
