package clusterapi_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
)

// kubeadmConfigCRD returns the definition that Cluster API installs.
func kubeadmConfigCRD(t *testing.T) string {
	const file = "bootstrap/kubeadm/config/crd/bases/bootstrap.cluster.x-k8s.io_kubeadmconfigs.yaml"
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "sigs.k8s.io/cluster-api").Output()
	check(t, err)
	crd, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), file))
	check(t, err)
	return string(crd)
}

// kubeadmConfig returns an object whose join has a registration, and one other key.
func kubeadmConfig(number int, registration string) string {
	const start = `---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata: {name: set-%d}
spec:
  joinConfiguration:
    skipPhases: [preflight]
`
	object := fmt.Sprintf(start, number)
	for line := range strings.Lines(registration) {
		object += "    " + line
	}
	return object
}

func TestClusterAPIsSchemaTakesWhatIsWritten(t *testing.T) {
	sets := []flags.Set{{}}
	for _, seed := range flagstest.Seeds() {
		sets = append(sets, flagstest.Set(seed, flags.Target{Partial: true}))
	}
	var objects []string
	for i, set := range sets {
		registration, err := formats.ClusterAPI.Encode(set, flags.Target{})
		if err == nil {
			objects = append(objects, kubeadmConfig(i, registration))
		} else if i == 0 {
			t.Fatal(err)
		}
	}
	t.Logf("%d of %d sets were written", len(objects), len(sets))
	if len(objects) < len(sets)/4 {
		t.Fatal("those are too few")
	}

	// The server treats a null in another way for each manner of sending.
	const script = `
		kubectl create -f crd.yaml
		kubectl wait --for=condition=Established -f crd.yaml
		kubectl create --dry-run=server -f objects.yaml
		kubectl apply --dry-run=server -f objects.yaml
		kubectl apply --dry-run=server --server-side -f objects.yaml`
	files := realkubelet.Files{"crd.yaml": kubeadmConfigCRD(t), "objects.yaml": strings.Join(objects, "")}
	result, err := realkubelet.Client(files, "bash", "-ec", script)
	check(t, err)
	if taken := strings.Count(result.Output, "(server dry run)"); !result.OK || taken != 3*len(objects) {
		t.Errorf("the server took %d of %d:\n%s", taken, 3*len(objects), result.Log)
	}
}
