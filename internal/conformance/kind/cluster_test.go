package kind

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/scan"
	"github.com/kubeletargs/kubeletargs/systemd"
)

var (
	firstSeed  = flag.Int("seed", 0, "the first seed")
	perRelease = flag.Int("clusters", 8, "the number of clusters for each release")
)

// dryJoinSince is the release from which kubeadm's dry run of a join needs no cluster.
const dryJoinSince = 32

func TestClusters(t *testing.T) {
	render := filepath.Join(t.TempDir(), "render")
	if out, err := exec.Command("go", "build", "-C", "render", "-o", render).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	var clusters, refused, compared atomic.Int32
	t.Cleanup(func() {
		t.Logf("%d clusters: %d refused; %d nodes compared", clusters.Load(), refused.Load(), compared.Load())
		if clusters.Load() >= 50 && (refused.Load() == 0 || compared.Load() == 0) {
			t.Error("the clusters are too alike to show anything")
		}
	})
	for _, r := range programs.Releases(kubelet.Oldest) {
		for seed := *firstSeed; seed < *firstSeed+*perRelease; seed++ {
			t.Run(fmt.Sprint(r, "/", seed), func(t *testing.T) {
				t.Parallel()
				clusters.Add(1)
				text := newCluster(r, seed)
				kubelets, refusal := boot(t, render, r, text)

				// This lets through what kubelet would start with, though it loses something.
				lenient := flags.Target{Waive: []kubeletargs.Code{kubeletargs.Strictness}}
				ours := scan.CheckText("kind.yaml", []byte(text), scan.Options{Target: lenient})
				switch err := ours.Err(); {
				case strings.HasPrefix(refusal, "kind: ") && slices.ContainsFunc(ours.Problems(), isUnused):
					refused.Add(1) // kind applies a patch even to a document that nobody reads, and says so if it fails
					return
				case refusal != "" && err == nil:
					t.Fatalf("%s\nwe accept what is refused: %s", text, refusal)
				case refusal == "" && err != nil:
					t.Fatalf("%s\nwe refuse what starts: %v", text, err)
				case err != nil:
					refused.Add(1)
					return
				case len(ours.Places) != len(kubelets):
					t.Fatalf("%s\n%d places for %d nodes", text, len(ours.Places), len(kubelets))
				}
				for i, place := range ours.Places {
					compared.Add(1)
					if diff := differences(t, r, place, kubelets[i]); diff != "" {
						t.Errorf("%s\n%s: -kubelet +we:\n%s", text, place.Name, diff)
					}
					lost, named := lostLabels(t, text, i, kubelets[i]), namedLabels(place)
					if !slices.Equal(lost, named) {
						t.Errorf("%s\n%s loses the labels %q, and we name %q", text, place.Name, lost, named)
					}
				}
			})
		}
	}
}

func isUnused(p kubeletargs.Problem) bool { return p.Code == kubeletargs.Unused }

// boot passes a cluster through kind, and each node through kubeadm to kubelet. If one of them refuses, it says why.
func boot(t *testing.T, render string, r programs.Release, cluster string) (_ []realkubelet.Result, refusal string) {
	t.Helper()
	var complaint strings.Builder
	cmd := exec.Command(render, "v"+r.Version)
	cmd.Stdin, cmd.Stderr = strings.NewReader(cluster), &complaint
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Sprint("kind: ", &complaint, err)
	}
	var inputs []string
	if err := json.Unmarshal(out, &inputs); err != nil {
		t.Fatal(err)
	}

	var kubelets []realkubelet.Result
	var first realkubelet.Files
	for i, input := range inputs {
		files, refusal := runKubeadm(t, r, input, i == 0)
		if refusal != "" {
			return nil, refusal
		}
		if i == 0 {
			first = files
		}
		words, err := systemd.ParseEnvironmentFile("KUBELET_KUBEADM_ARGS", files["kubeadm-flags.env"])
		if err != nil {
			return nil, err.Error()
		}
		argv := append(realkubelet.Host(r), "--config=/run/config.yaml", "--vmodule=server=5,flags=1")
		for _, word := range words {
			argv = append(argv, word.Text)
		}
		// A dry run of a join makes up the cluster's file, which is really that of the first node.
		const nodesCA, sandboxesCA = "/etc/kubernetes/pki/ca.crt", "/run/pki/kubelet.crt"
		file := strings.ReplaceAll(first["config.yaml"], nodesCA, sandboxesCA)
		result, err := realkubelet.Parse(r, realkubelet.Files{"config.yaml": file}, argv...)
		if err != nil {
			t.Fatal(err)
		}
		result.Log = strings.ReplaceAll(result.Log, sandboxesCA, nodesCA)
		if !result.OK {
			return nil, "kubelet: " + result.Reason()
		}
		kubelets = append(kubelets, result)
	}
	return kubelets, ""
}

// runKubeadm returns the files that kubeadm writes for kubelet in a dry run, or else why it refuses.
func runKubeadm(t *testing.T, r programs.Release, input string, isFirst bool) (_ realkubelet.Files, refusal string) {
	t.Helper()
	phase := "init"
	if !isFirst {
		const kindsToken, dryRunsToken = "abcdef.0123456789abcdef", "abcdef.abcdef0123456789"
		phase, input = "join", strings.ReplaceAll(input, kindsToken, dryRunsToken)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "in.yaml"), []byte(input), 0o600); err != nil {
		t.Fatal(err)
	}
	const script = `for d in /run /var/lib; do mount -t tmpfs t $d; done
		export KUBEADM_INIT_DRYRUN_DIR=$PWD KUBEADM_JOIN_DRYRUN_DIR=$PWD
		touch kube-apiserver.yaml kube-controller-manager.yaml kube-scheduler.yaml # which an earlier phase writes
		"$0" $1 phase kubelet-start --dry-run --config in.yaml`
	kubeadm := programs.Path(t, r.String()+"/bin/kubeadm")
	cmd := exec.Command("unshare", "-Urnmpf", "--kill-child", "sh", "-ec", script, kubeadm, phase)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, "kubeadm: " + string(out[max(len(out)-500, 0):])
	}
	files := realkubelet.Files{}
	for _, name := range []string{"config.yaml", "kubeadm-flags.env"} {
		deeper, _ := filepath.Glob(filepath.Join(dir, "tmp", "*", name)) // before 1.32
		data, err := os.ReadFile(append(deeper, filepath.Join(dir, name))[0])
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(data)
	}
	return files, ""
}

// differences compares our configuration for a node with its kubelet's.
func differences(t *testing.T, r programs.Release, place scan.Place, result realkubelet.Result) string {
	t.Helper()
	effective := config.Resolve(place.Flags, place.Target)
	if effective.Configuration() == nil {
		return fmt.Sprint("we have no configuration: ", effective.Problems)
	}
	ours, err := realkubelet.ConfigurationOf(effective.Configuration())
	if err != nil {
		t.Fatal(err)
	}
	want, got := result.Configuration().Fields(r.Minor), ours.Fields(r.Minor)
	ofSandbox := []string{"failCgroupV1", "logging.vmodule"}
	for _, field := range append(effective.Unknown(), ofSandbox...) {
		delete(want, field)
		delete(got, field)
	}
	// Beside a flag's taints we list that of the control plane, which kubeadm applies through the API.
	if taints, ok := got["registerWithTaints"].([]any); ok {
		got["registerWithTaints"] = slices.DeleteFunc(taints, func(taint any) bool {
			return strings.Contains(fmt.Sprint(taint), "node-role.kubernetes.io/control-plane")
		})
	}
	if place.Flags.Err() == nil { // or else it gives no labels
		want["--node-labels"] = labels.MustParseList(result.Flags()["node-labels"]).String()
		got["--node-labels"] = place.Flags.Labels().String()
	}
	return cmp.Diff(want, got)
}

// lostLabels returns the keys of a node's labels that its kubelet does not get.
func lostLabels(t *testing.T, text string, node int, result realkubelet.Result) (lost []string) {
	t.Helper()
	var cluster struct {
		Nodes []struct{ Labels map[string]string }
	}
	if err := yaml.Unmarshal([]byte(text), &cluster); err != nil {
		t.Fatal(err)
	}
	given := labels.MustParseList(result.Flags()["node-labels"])
	for key := range cluster.Nodes[node].Labels {
		if _, ok := given.Lookup(key); !ok {
			lost = append(lost, key)
		}
	}
	slices.Sort(lost)
	return lost
}

// namedLabels returns the keys of the labels that we say are lost.
func namedLabels(place scan.Place) (keys []string) {
	for _, p := range place.Problems {
		if p.Code == kubeletargs.Dropped && p.Flag == "node-labels" {
			keys = append(keys, p.Key)
		}
	}
	slices.Sort(keys)
	return keys
}
