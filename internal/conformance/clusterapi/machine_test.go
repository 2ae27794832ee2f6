package clusterapi_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/blang/semver/v4"
	corev1 "k8s.io/api/core/v1"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	"sigs.k8s.io/cluster-api/bootstrap/kubeadm/pkg/cloudinit"
	"sigs.k8s.io/cluster-api/bootstrap/kubeadm/pkg/types"
	"sigs.k8s.io/cluster-api/cmd/clusterctl/client/yamlprocessor"
	"sigs.k8s.io/yaml"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// releases has a kubeadm for each version of its file. In v1beta3 the extra arguments are a map.
var releases = []string{"1.30", "1.34"}

// A filling is what clusterctl puts for ${A}, and what Jinja has for x and y.
type filling struct{ variable, x, y string }

func (f filling) data() map[string]any {
	return map[string]any{"x": f.x, "y": f.y, "d": map[string]string{"x": f.x, "y": f.y}}
}

// A machine has cloud-init and kubeadm, in namespaces of its own with no network.
type machine struct {
	t        *testing.T
	requests *json.Encoder
	answers  *json.Decoder
}

// pythonPath returns the folder that holds cloud-init's library.
func pythonPath(t *testing.T) string {
	return filepath.Join(programs.Path(t, "cloud-init/usr/bin/cloud-init"), "../../lib/python3/dist-packages")
}

func newMachine(t *testing.T) machine {
	const script = `for d in /run /var/lib; do mount -t tmpfs t $d; done; exec /usr/bin/python3 -B testdata/boot.py`
	cmd := exec.Command("unshare", "-Urnmpf", "--kill-child", "sh", "-ec", script)
	cmd.Env = append(os.Environ(), "PYTHONUTF8=1", "PYTHONPATH="+pythonPath(t))
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { check(t, errors.Join(in.Close(), cmd.Wait())) })
	return machine{t, json.NewEncoder(in), json.NewDecoder(out)}
}

// An answer is what a function of boot.py returned or raised.
type answer struct{ Text, Error string }

// ask calls a function of boot.py.
func (m machine) ask(request map[string]any) (string, error) {
	var answer answer
	check(m.t, m.requests.Encode(request))
	check(m.t, m.answers.Decode(&answer))
	if answer.Error != "" {
		return "", errors.New(answer.Error)
	}
	return answer.Text, nil
}

// fill returns what a text is meant to become: what Jinja makes of it with nothing in between.
func (m machine) fill(text string, f filling) (string, error) {
	if !strings.Contains(text, "{{") {
		return strings.ReplaceAll(text, "${A}", f.variable), nil
	}
	// A variable's filling must not make Jinja of the text around it, so it goes in afterwards.
	const standIn = "VARIABLE"
	text = strings.ReplaceAll(text, "${A}", standIn)
	filled, err := m.ask(map[string]any{"action": "fill", "text": text, "data": f.data()})
	return strings.ReplaceAll(filled, standIn, f.variable), err
}

// clusterctl returns the nodeRegistration that the API server gets from a cluster template.
func clusterctl(template string, f filling) (bootstrapv1.NodeRegistrationOptions, error) {
	var join bootstrapv1.JoinConfiguration
	lookUp := func(string) (string, error) { return f.variable, nil }
	text, err := yamlprocessor.NewSimpleProcessor().Process([]byte(template), lookUp)
	if err == nil {
		err = yaml.UnmarshalStrict(text, &join)
	}
	return join.NodeRegistration, err
}

// marshal returns the file that Cluster API's bootstrap provider writes for a release's kubeadm.
func marshal(registration bootstrapv1.NodeRegistrationOptions, release string) (string, error) {
	registration.Name = "node-a"
	registration.CRISocket = "unix:///run/cri.sock"
	join := bootstrapv1.JoinConfiguration{
		NodeRegistration: registration,
		Discovery:        bootstrapv1.Discovery{File: bootstrapv1.FileDiscovery{KubeConfigPath: "/dev/null"}},
	}
	return types.MarshalJoinConfigurationForVersion(&join, semver.MustParse(release+".0"))
}

// arrived is what kubeadm has read: its extra arguments by name, and its taints.
type arrived struct {
	Args   map[string]string
	Taints []corev1.Taint
}

// boot puts kubeadm's file into a Machine's user data, and returns what kubeadm reads once cloud-init has written it.
func (m machine) boot(file, release string, f filling) (arrived, error) {
	userData, err := cloudinit.NewNode(&cloudinit.NodeInput{JoinConfiguration: file})
	check(m.t, err)
	kubeadm := programs.Path(m.t, release+"/bin/kubeadm")
	text, err := m.ask(map[string]any{"action": "boot", "text": string(userData), "data": f.data(), "kubeadm": kubeadm})
	if err != nil {
		return arrived{}, err
	}
	join, err := types.UnmarshalJoinConfiguration(text)
	check(m.t, err)
	return contents(join.NodeRegistration, func(text string) (string, error) { return text, nil })
}

// contents returns the texts of a registration, each as change leaves it.
func contents(n bootstrapv1.NodeRegistrationOptions, change func(string) (string, error)) (arrived, error) {
	var errs []error
	changed := func(text string) string {
		text, err := change(text)
		errs = append(errs, err)
		return text
	}
	all := arrived{Args: map[string]string{}}
	for _, arg := range n.KubeletExtraArgs {
		all.Args[arg.Name] = changed(*arg.Value)
	}
	if n.Taints != nil {
		for _, taint := range *n.Taints {
			taint.Key, taint.Value = changed(taint.Key), changed(taint.Value)
			all.Taints = append(all.Taints, taint)
		}
	}
	return all, errors.Join(errs...)
}
