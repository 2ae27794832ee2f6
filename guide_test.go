package kubeletargs_test

// docs/guide.md shows each function of this file, in this order.

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"text/template"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/scan"
	"github.com/kubeletargs/kubeletargs/taints"
)

func Example_checkWhatYouWriteToday() {
	written := `KUBELET_ARGS="--max-pods=60 --cloud-config=/etc/cloud.conf --pod-infra-container-image=pause"`
	err := flagstest.Check(formats.EnvFile.With("KUBELET_ARGS"), written, flags.Target{Version: "1.32"}, "1.36")
	fmt.Println(err) // in a test, t.Error(err) if it is not nil
	// Output:
	// kubelet 1.34 to 1.36: line 1: --cloud-config: this flag was removed in kubelet 1.34
	// kubelet 1.35 to 1.36: line 1: --pod-infra-container-image: this flag was removed in kubelet 1.35; use the container runtime's own configuration
}

func Example_buildAndRender() {
	var podsPerCore *int32 // nil, so the flag is left out
	set, err := flags.FromMap(map[string]any{
		"max-pods":             60,
		"pods-per-core":        podsPerCore,
		"node-labels":          map[string]string{"tier": "web"},
		"register-with-taints": []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}},
		"eviction-hard":        map[string]string{"memory.available": "5%"},
	})
	if err != nil {
		log.Fatal(err)
	}
	word, warnings, err := formats.EKSBootstrap.Render(set, flags.Target{Version: "1.34"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("bootstrap.sh --kubelet-extra-args", word)
	for _, warning := range warnings {
		fmt.Println("warning:", warning)
	}
	// Output:
	// bootstrap.sh --kubelet-extra-args '--eviction-hard=memory.available<5%% --max-pods=60 --node-labels=tier=web --register-with-taints=gpu=:NoSchedule'
	// warning: --eviction-hard: any one hard threshold switches off the defaults and a config file's, so there is none for nodefs.available or nodefs.inodesFree
}

func Example_fromAStruct() {
	type KubeletConfig struct {
		MaxPods      *int32            `json:"maxPods,omitempty"`
		GCThreshold  *int32            `json:"imageGCHighThresholdPercent,omitempty"`
		KubeReserved map[string]string `json:"kubeReserved,omitempty"`
	}
	var fields KubeletConfig
	if err := json.Unmarshal([]byte(`{"imageGCHighThresholdPercent": 90, "kubeReserved": {"cpu": "1"}}`), &fields); err != nil {
		log.Fatal(err)
	}
	set, err := flags.FromFields(fields)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set)
	// Output:
	// --image-gc-high-threshold=90
	// --kube-reserved=cpu=1
}

func Example_inATextTemplate() {
	userData := template.Must(template.New("").Funcs(template.FuncMap{
		"flags":  flags.FromMap[string],
		"encode": formats.Format.Encode,
	}).Parse(`bootstrap.sh prod --kubelet-extra-args {{ encode "eks-bootstrap" (flags .Args) .Target }}`))
	err := userData.Execute(os.Stdout, map[string]any{
		"Args":   map[string]string{"node-labels": "tier=web", "root-dir": "/mnt/fast disk"},
		"Target": flags.Target{Version: "1.34"},
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// bootstrap.sh prod --kubelet-extra-args '--node-labels=tier=web "--root-dir=/mnt/fast disk"'
}

func Example_userFlagsOverDefaults() {
	defaults, err := flags.Parse([]string{"--node-labels=tier=web,zone=a", "--max-pods=110"})
	if err != nil {
		log.Fatal(err)
	}
	user, err := flags.Parse([]string{"--node_labels", "zone=b"})
	if err != nil {
		log.Fatal(err)
	}
	if err := user.Forbid("kubeconfig", "config"); err != nil {
		log.Fatal(err)
	}
	fmt.Println("Merge:")
	fmt.Println(flags.Merge(defaults, user))
	fmt.Println("Override:")
	fmt.Println(flags.Override(defaults, user))
	// Output:
	// Merge:
	// --max-pods=110
	// --node-labels=tier=web,zone=b
	// Override:
	// --max-pods=110
	// --node-labels=zone=b
}

func Example_keepANodeRunning() {
	target := flags.Target{Version: "1.34", Waive: []kubeletargs.Code{kubeletargs.Strictness}}
	user, err := flags.Parse([]string{"--node-labels=tier=web,tier=db"})
	if err != nil {
		user, err = user.Forgive(target)
	}
	if err != nil {
		log.Fatal(err) // kubelet would not start either
	}
	for _, warning := range user.Check(target).Warnings() {
		fmt.Println("warning:", warning)
	}
	fmt.Println("labels:", user.Labels())
	// Output:
	// warning: --node-labels: label "tier" is given twice, as "tier=web" and as "tier=db"
	// labels: tier=db
}

func Example_validateInAWebhook() {
	var pool struct {
		Kubelet flags.Spec `json:"kubelet,omitempty,omitzero"`
	}
	object := `{"kubelet": {
		"labels": {"tier": " web"},
		"flags": {"max-pod": 60, "pod-infra-container-image": "pause"}
	}}`
	if err := json.Unmarshal([]byte(object), &pool); err != nil {
		log.Fatal(err)
	}
	set, _ := pool.Kubelet.Build() // Render returns this error too, among the others
	_, warnings, err := formats.Nodeadm.Render(set, flags.Target{Version: "1.34"})
	for _, fieldErr := range kubeletargs.ProblemsOf(err).ErrorList(field.NewPath("spec", "kubelet")) {
		fmt.Println(fieldErr)
	}
	for _, warning := range warnings.Warnings() {
		fmt.Println("warning:", warning)
	}
	// Output:
	// spec.kubelet.labels[tier]: Invalid value: --node-labels: label "tier": value " web" starts with a space; did you mean "web"?
	// spec.kubelet.flags[max-pod]: Invalid value: --max-pod: kubelet 1.34 does not have this flag; did you mean "--max-pods=60"?
	// warning: flags[pod-infra-container-image]: --pod-infra-container-image: kubelet 1.35 removes this flag
}

func Example_flagsBesideAConfigFile() {
	file, err := config.Parse("config.yaml", []byte(`apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
maxPods: 200
kubeReserved: {cpu: 500m, memory: 1Gi}
`))
	if err != nil {
		log.Fatal(err)
	}
	args, err := flags.Parse([]string{"--config=/etc/config.yaml", "--kubeconfig=/etc/kubeconfig", "--kube-reserved=cpu=1"})
	if err != nil {
		log.Fatal(err)
	}
	result := config.Resolve(flags.Merge(file, args), flags.Target{Version: "1.34"})
	if err := result.Problems.Err(); err != nil {
		log.Fatal(err)
	}
	for _, warning := range result.Problems.Warnings() {
		fmt.Println("warning:", warning)
	}
	fields := result.Configuration()
	for _, name := range []string{"maxPods", "kubeReserved", "readOnlyPort"} {
		fmt.Println(name, fields[name])
	}
	// Output:
	// warning: --kube-reserved: the flag hides cpu of kubeReserved in config.yaml:4
	// warning: --kube-reserved: the flag replaces the whole map, so memory of kubeReserved in config.yaml:4 is lost
	// maxPods 200
	// kubeReserved map[cpu:1]
	// readOnlyPort 0
}

func Example_placeholders() {
	template, err := formats.ParseTemplate([]string{
		"--provider-id=aws:///${ZONE}/${INSTANCE_ID}",
		"--node-labels=tier=web",
	}, formats.Variables)
	if err != nil {
		log.Fatal(err)
	}
	line, err := template.Encode(formats.Shell, flags.Target{Version: "1.34"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("kubelet", line)

	_, err = formats.ParseTemplate([]string{"--node-labels=my tier=${TIER}"}, formats.Variables)
	fmt.Println("refused:", err)
	// Output:
	// kubelet --node-labels=tier=web '--provider-id=aws:///'"${ZONE}"'/'"${INSTANCE_ID}"
	// refused: --node-labels: key "my tier" contains a space (a key is an optional lower-case DNS name and "/", then letters and digits with "-", "_" or "." between them)
}

func TestTemplates(t *testing.T) {
	for _, version := range flags.Releases() {
		options := scan.Options{Target: flags.Target{Version: version}}
		if err := scan.Check(os.DirFS("testdata"), "templates", options).Err(); err != nil {
			t.Errorf("kubelet %s:\n%v", version, err)
		}
	}
}

func Example_upgradeANode() {
	root := fstest.MapFS{ // on a node, os.DirFS("/")
		"etc/systemd/system/kubelet.service": {Data: []byte(
			"[Service]\nEnvironmentFile=/etc/default/kubelet\nExecStart=/usr/bin/kubelet $KUBELET_EXTRA_ARGS\n")},
		"etc/default/kubelet": {Data: []byte(
			"# Set by hand.\nKUBELET_EXTRA_ARGS=-v 2 --pod-infra-container-image=pause\n")},
	}
	target := flags.Target{Version: "1.35"}
	node, err := formats.ReadNode(root)
	if err != nil {
		log.Fatal(err)
	}
	for _, problem := range node.Flags.Check(target) {
		fmt.Println(problem)
	}

	upgraded, err := config.Upgrade(node.Flags, target)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(upgraded.Dropped)
	file, err := formats.EnvFile.Edit(root["etc/default/kubelet"].Data, upgraded.Flags, target)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", file)
	// Output:
	// etc/default/kubelet:2: --pod-infra-container-image: this flag was removed in kubelet 1.35; use the container runtime's own configuration
	// - --pod-infra-container-image=pause
	// # Set by hand.
	// KUBELET_EXTRA_ARGS="-v 2"
}

func bootstrapCall(set flags.Set) (string, error) {
	word, err := formats.EKSBootstrap.Encode(set, flags.Target{})
	if err != nil {
		return "", err
	}
	return "/etc/eks/bootstrap.sh my-cluster --kubelet-extra-args " + word, nil
}

func FuzzBootstrapCall(f *testing.F) {
	flagstest.Writer{Write: bootstrapCall, Format: formats.EKSBootstrap}.Fuzz(f)
}

func Example_aWrongWrapper() {
	wrong := flagstest.Writer{Format: formats.EKSBootstrap, Write: func(set flags.Set) (string, error) {
		argv, err := set.Argv(flags.Target{})
		return "bootstrap.sh my-cluster --kubelet-extra-args '" + strings.Join(argv, " ") + "'", err
	}}
	set, err := flags.Parse([]string{"--max-pods=60", `--root-dir=/mnt/"fast"/kubelet`})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(wrong.Test(set))
	// Output:
	// kubelet gets other flags:
	// ~ --root-dir: /mnt/"fast"/kubelet -> /mnt/fast/kubelet
	// given:
	//     --root-dir=/mnt/"fast"/kubelet
	// written:
	//     bootstrap.sh my-cluster --kubelet-extra-args '--root-dir=/mnt/"fast"/kubelet'
}

func FuzzTaintsSurviveJSON(f *testing.F) {
	for _, seed := range flagstest.Seeds() {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		type Pool struct {
			Taints *[]corev1.Taint `json:"taints,omitempty"` // without the pointer, the seeds fail
		}
		want := flagstest.Taints(data)
		var back Pool
		text, err := json.Marshal(Pool{Taints: want.APIPointer()})
		if err := errors.Join(err, json.Unmarshal(text, &back)); err != nil {
			t.Fatal(err)
		}
		if got, _ := taints.FromAPIPointer(back.Taints); !got.Equal(want) {
			t.Errorf("%q is stored as %s", want, text)
		}
	})
}
