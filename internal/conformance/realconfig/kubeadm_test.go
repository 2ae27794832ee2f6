package realconfig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/scan"
	"github.com/kubeletargs/kubeletargs/systemd"
)

const kubeadmEnv = "kubeadm-flags.env"

// kubeadmInit returns the files that a real kubeadm writes for its kubelet, or why it refuses its own.
func kubeadmInit(t *testing.T, r programs.Release, input string) (realkubelet.Files, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "in.yaml"), []byte(input), 0o600); err != nil {
		t.Fatal(err)
	}
	const script = `for d in /run /var/lib; do mount -t tmpfs t $d; done
		KUBEADM_INIT_DRYRUN_DIR=$PWD "$0" init phase kubelet-start --dry-run --config in.yaml`
	kubeadm := programs.Path(t, r.String()+"/bin/kubeadm")
	cmd := exec.Command("unshare", "-Urnmpf", "--kill-child", "sh", "-ec", script, kubeadm)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("kubeadm: %w\n%s", err, out)
	}
	files := realkubelet.WithClusterCA(nil)
	for _, name := range []string{mainFile, kubeadmEnv} {
		deeper, _ := filepath.Glob(filepath.Join(dir, "tmp", "*", name)) // before 1.32
		data, err := os.ReadFile(append(deeper, filepath.Join(dir, name))[0])
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(data)
	}
	return files, nil
}

// kubeadmFile returns a file for kubeadm init, with more keys for its ClusterConfiguration and its nodeRegistration.
func kubeadmFile(r programs.Release, cluster, registration string) string {
	api := "apiVersion: kubeadm.k8s.io/v1beta4\n"
	if r.Minor < 31 {
		api = "apiVersion: kubeadm.k8s.io/v1beta3\n"
	}
	return api + "kind: ClusterConfiguration\nkubernetesVersion: v" + r.Version + "\n" + cluster + "---\n" +
		api + "kind: InitConfiguration\nlocalAPIEndpoint: {advertiseAddress: 192.0.2.1}\n" +
		"nodeRegistration:\n  name: node-a\n" + registration
}

func TestKubeadmsOwnFilesAreQuiet(t *testing.T) {
	for _, r := range programs.Releases(kubelet.Oldest) {
		t.Run(r.String(), func(t *testing.T) {
			t.Parallel()
			files, err := kubeadmInit(t, r, kubeadmFile(r, "", "  criSocket: unix:///run/cri.sock\n"))
			if err != nil {
				t.Fatal(err)
			}
			file, _ := config.Parse(mainFile, []byte(files[mainFile]))
			set, _ := formats.KubeadmEnv.Decode(kubeadmEnv, []byte(files[kubeadmEnv]))
			unit, _ := flags.Parse([]string{"--kubeconfig=/etc/kubernetes/kubelet.conf", "--config=/var/lib/kubelet/config.yaml"})
			for _, p := range flags.Merge(file, unit, set).Check(flags.Target{Version: r.Version}) {
				if p.Code != kubeletargs.GoingAway {
					t.Error(p)
				}
			}
		})
	}
}

// setByKubeadm holds the settings that kubeadm gives, or that its way of writing a file changes.
var setByKubeadm = []kubelet.Setting{
	kubelet.CgroupDriver, kubelet.ClientCAFile, kubelet.ClusterDNS, kubelet.ClusterDomain,
	kubelet.ContainerRuntimeEndpoint, kubelet.EnforceNodeAllocatable, kubelet.EvictionHard, kubelet.HealthzBindAddress,
	kubelet.HealthzPort, kubelet.PodManifestPath, kubelet.RegisterWithTaints, kubelet.RotateCertificates,
}

// newKubeadmFile returns a seeded file for kubeadm init.
func newKubeadmFile(r programs.Release, seed int) string {
	g := newGenerator(r, seed)
	first := g.IntN(len(setByKubeadm))
	g.settings = slices.Concat(g.settings[:4], setByKubeadm[first:min(first+3, len(setByKubeadm))])
	slices.Sort(g.settings)
	g.settings = slices.Compact(g.settings)

	cluster := pick(g, []string{
		"", "", "certificatesDir: /run/etc/kubernetes/pki/\n",
		"networking: {dnsDomain: example.org, serviceSubnet: 172.20.0.7/16}\n",
		"networking: {serviceSubnet: 'fd00:1::/112,10.1.0.0/24'}\n",
	})
	registration := pick(g, []string{"  criSocket: unix:///run/cri.sock\n", "  criSocket: /run/other.sock\n"}) +
		pick(g, []string{"", "  taints: []\n", "  taints: [{key: own, effect: NoExecute}]\n"})
	file := kubeadmFile(r, cluster, registration+g.extraArgs())
	if !g.oneIn(5) {
		file += "---\n" + g.fields()
	}
	return file
}

// extraArgs returns kubeletExtraArgs. Where they are a list, a flag may be repeated.
func (g generator) extraArgs() string {
	format, most := "  - {name: %s, value: %q}\n", 2
	if g.release < 31 {
		format, most = "    %s: %q\n", 1
	}
	text := "  kubeletExtraArgs:\n"
	for _, s := range g.settings {
		if s.Flag(g.release) == nil || s == kubelet.Vmodule || !g.oneIn(3) { // logConfig lies over that flag
			continue
		}
		for range 1 + g.IntN(most) {
			for _, arg := range g.flag(s) {
				name, value, _ := strings.Cut(arg[len("--"):], "=")
				text += fmt.Sprintf(format, name, value)
			}
		}
	}
	return text
}

func TestKubeadmNodes(t *testing.T) {
	var nodes, refused, compared atomic.Int32
	t.Cleanup(func() {
		t.Logf("%d nodes: %d refused; %d configurations compared", nodes.Load(), refused.Load(), compared.Load())
		if nodes.Load() >= 50 && (refused.Load() == 0 || compared.Load() < nodes.Load()/3) {
			t.Error("the nodes are too alike to show anything")
		}
	})
	for _, r := range programs.Releases(kubelet.Oldest) {
		for seed := *firstSeed; seed < *firstSeed+*perRelease/2; seed++ {
			t.Run(fmt.Sprint(r, "/", seed), func(t *testing.T) {
				t.Parallel()
				nodes.Add(1)
				if compareWithKubeadm(t, r, newKubeadmFile(r, seed)) {
					compared.Add(1)
				} else {
					refused.Add(1)
				}
			})
		}
	}
}

// compareWithKubeadm compares our verdict on a file with kubeadm's and its kubelet's. It reports
// whether we take the file, and then compares the configurations too.
func compareWithKubeadm(t *testing.T, r programs.Release, file string) bool {
	n := node{release: r}
	over, _ := flags.Parse(append(realkubelet.Host(r), logConfig))
	found := scan.CheckText("kubeadm.yaml", []byte(file), scan.Options{Target: n.target(), Over: over})
	ours := found.Err()

	var refusal error
	if n.files, refusal = kubeadmInit(t, r, file); refusal != nil {
		if ours == nil {
			t.Errorf("%s\nwe accept what kubeadm refuses: %v", file, refusal)
		}
		return false
	}
	words, err := systemd.ParseEnvironmentFile("KUBELET_KUBEADM_ARGS", n.files[kubeadmEnv])
	if err != nil {
		t.Fatal(err)
	}
	n.argv = []string{"--config=/run/" + mainFile}
	for _, word := range words {
		n.argv = append(n.argv, word.Text)
	}

	result := n.run(t)
	switch {
	case !result.OK && ours == nil:
		t.Errorf("%s\nwe accept what kubelet refuses: %s", file, result.Reason())
	case errors.Is(ours, kubeletargs.Dropped) && r.Minor < 35: // it starts, with repeats in another order
	case result.OK && ours != nil && n.read().Check(n.target()).Err() == nil: // TestNodes confirms the late refusals
		t.Errorf("%s\nwe refuse what kubelet starts with: %v", file, ours)
	}
	if ours != nil || !result.OK {
		return false
	}

	place := found.Places[0]
	got, err := realkubelet.ConfigurationOf(config.Resolve(place.Flags, place.Target).Configuration())
	if err != nil {
		t.Fatal(err)
	}
	want, have := result.Configuration().Fields(r.Minor), got.Fields(r.Minor)
	if have["resolvConf"] == nil { // it depends on the machine
		delete(want, "resolvConf")
	}
	// With the flag's taints we show those that kubeadm applies through the API.
	if strings.Contains(file, "register-with-taints") {
		delete(want, "registerWithTaints")
		delete(have, "registerWithTaints")
	}
	for field, value := range have { // a relative path starts at the file's folder, which is another here
		if text, isText := value.(string); isText && strings.HasPrefix(text, "/var/lib/kubelet/") {
			have[field] = "/run/" + strings.TrimPrefix(text, "/var/lib/kubelet/")
		}
	}
	if diff := cmp.Diff(asSets(want), asSets(have)); diff != "" {
		t.Errorf("%s\n-kubelet +we:\n%s", file, diff)
	}
	return true
}
