package realconfig

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// kubeadmWrites returns a reader of the files that a real kubeadm writes for its kubelet.
func kubeadmWrites(t *testing.T, r programs.Release) func(name string) []byte {
	t.Helper()
	api := "apiVersion: kubeadm.k8s.io/v1beta4\n"
	if r.Minor < 31 {
		api = "apiVersion: kubeadm.k8s.io/v1beta3\n"
	}
	dir := t.TempDir()
	input := api + "kind: ClusterConfiguration\nkubernetesVersion: v" + r.Version + "\n---\n" +
		api + "kind: InitConfiguration\nlocalAPIEndpoint: {advertiseAddress: 192.0.2.1}\n" +
		"nodeRegistration: {name: node-a, criSocket: 'unix:///run/cri.sock'}\n---\n" + header
	if err := os.WriteFile(filepath.Join(dir, "in.yaml"), []byte(input), 0o600); err != nil {
		t.Fatal(err)
	}
	const script = `for d in /run /var/lib; do mount -t tmpfs t $d; done
		KUBEADM_INIT_DRYRUN_DIR=$PWD "$0" init phase kubelet-start --dry-run --config in.yaml`
	cmd := exec.Command("unshare", "-Urnmpf", "--kill-child", "sh", "-ec", script, programs.Path(t, r.String()+"/bin/kubeadm"))
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("kubeadm: %v\n%s", err, out)
	}
	return func(name string) []byte {
		deeper, _ := filepath.Glob(filepath.Join(dir, "tmp", "*", name)) // before 1.32
		data, err := os.ReadFile(append(deeper, filepath.Join(dir, name))[0])
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
}

func TestKubeadmsOwnFilesAreQuiet(t *testing.T) {
	for _, r := range programs.Releases(kubelet.Oldest)[:6] { // those that come with kubeadm
		t.Run(r.String(), func(t *testing.T) {
			t.Parallel()
			read := kubeadmWrites(t, r)
			file, _ := config.Parse("config.yaml", read("config.yaml"))
			set, _ := formats.KubeadmEnv.Decode("kubeadm-flags.env", read("kubeadm-flags.env"))
			unit, _ := flags.Parse(strings.Fields("--kubeconfig=/etc/kubernetes/kubelet.conf --config=/var/lib/kubelet/config.yaml"))
			for _, p := range flags.Merge(file, unit, set).Check(flags.Target{Version: r.Version}) {
				if p.Code != kubeletargs.GoingAway {
					t.Error(p)
				}
			}
		})
	}
}
