package clusterapi_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/blang/semver/v4"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/bootstrap/kubeadm/pkg/cloudinit"
	"sigs.k8s.io/cluster-api/bootstrap/kubeadm/pkg/types"
	"sigs.k8s.io/cluster-api/cmd/clusterctl/client/yamlprocessor"
	"sigs.k8s.io/yaml"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
	"github.com/kubeletargs/kubeletargs/scan"
	"github.com/kubeletargs/kubeletargs/systemd"
)

var poolsPerRelease = flag.Int("pools", 20, "the number of seeded Cluster API objects for each release")

const (
	patchFolder = "/run/node/patches"
	logConfig   = "--vmodule=server=5"
)

// Most of these are valid alone, and some only beside another, or beside what kubeadm sets.
var (
	extraArgs = [][2]string{
		{"max-pods", "50"}, {"max-pods", "${PODS:=60}"}, {"cgroup-driver", "cgroupfs"}, {"cluster-dns", "10.0.0.53"},
		{"eviction-soft", "memory.available<1Gi"}, {"eviction-soft-grace-period", "memory.available=1m"},
		{"image-gc-low-threshold", "90"}, {"image-gc-high-threshold", "95"}, {"rotate-certificates", "false"},
		{"register-with-taints", "extra=a:NoSchedule"}, {"kube-reserved", "cpu=100m, memory=1Gi"},
		{"enforce-node-allocatable", "pods,kube-reserved"}, {"kube-reserved-cgroup", "/kube.slice"},
		{"container-runtime-endpoint", "unix:///run/flag.sock"},
		{"feature-gates", "RotateKubeletServerCertificate=false"},
		{"provider-id", `{{ ds.meta_data["id"] }}`}, {"provider-id", `{{ ds.meta_data['id'] }}`},
		{"provider-id", `a://{{ ds.meta_data['id'] }}`}, {"provider-id", `{{ .ds.meta_data.id }}`},
		{"node-status-max-images", `1{{ ds.meta_data.id }}`},
	}
	patchFields = []string{
		`maxPods: 70`, `maxPods: null`, `cgroupDriver: cgroupfs`, `cgroupDriver: null`, `rotateCertificates: false`,
		`staticPodPath: ""`, `clusterDNS: [10.0.0.54]`, `enforceNodeAllocatable: []`, `evictionHard: {}`,
		`evictionHard: {memory.available: 200Mi}`, `evictionHard: {nodefs.available: 5%}`,
		`evictionSoftGracePeriod: {memory.available: 2m}`, `imageGCHighThresholdPercent: 92`,
		`imageGCLowThresholdPercent: 88`, `serverTLSBootstrap: true`, `shutdownGracePeriod: 20s`,
		`shutdownGracePeriodCriticalPods: 10s`, `registerWithTaints: [{key: patched, effect: NoSchedule}]`,
		`containerRuntimeEndpoint: unix:///run/patch.sock`, `authentication: {anonymous: {enabled: true}}`,
	}
	patchNames = []string{
		"kubeletconfiguration.yaml", "kubeletconfiguration0+strategic.yaml", "kubeletconfiguration1+merge.json",
		"kubeletconfiguration2+json.yaml", "deeper/kubeletconfiguration.yaml", "kubeletconfiguration3.yaml",
	}
	oddPatchNames = []string{"kubeletconfiguration.yml", "kubelet.yaml", "kubeletconfiguration+strategy.yaml"}
)

// A pool is a seeded object with one phase.
type pool struct {
	isControlPlane, isFirst bool
	text                    string
}

func newPool(t *testing.T, random *rand.Rand) pool {
	p := pool{isControlPlane: random.IntN(3) == 0}
	p.isFirst = p.isControlPlane && random.IntN(2) == 0

	args := map[string]string{}
	for range random.IntN(4) {
		arg := pick(random, extraArgs)
		args[arg[0]] = arg[1]
	}
	n := bootstrapv1.NodeRegistrationOptions{Name: "node-a", CRISocket: "unix:///run/cri.sock"}
	for _, name := range slices.Sorted(maps.Keys(args)) {
		value := args[name]
		n.KubeletExtraArgs = append(n.KubeletExtraArgs, bootstrapv1.Arg{Name: name, Value: &value})
	}
	n.Taints = pick(random, []*[]corev1.Taint{nil, nil, {}, {{Key: "own", Effect: corev1.TaintEffectNoExecute}}})

	var spec bootstrapv1.KubeadmConfigSpec
	var patches bootstrapv1.Patches
	for _, i := range random.Perm(len(patchNames))[:random.IntN(4)] {
		spec.Files = append(spec.Files, newPatch(t, random, patchNames[i]))
	}
	if random.IntN(6) == 0 {
		spec.Files = append(spec.Files, newPatch(t, random, pick(random, oddPatchNames)))
	}
	if spec.Files != nil && random.IntN(8) > 0 {
		patches.Directory = patchFolder
	}
	if p.isFirst {
		spec.InitConfiguration = bootstrapv1.InitConfiguration{NodeRegistration: n, Patches: patches}
	} else {
		spec.JoinConfiguration = bootstrapv1.JoinConfiguration{NodeRegistration: n, Patches: patches}
	}

	object := map[string]any{
		"apiVersion": "bootstrap.cluster.x-k8s.io/v1beta2", "kind": "KubeadmConfigTemplate",
		"spec": map[string]any{"template": map[string]any{"spec": spec}},
	}
	if p.isControlPlane {
		object = map[string]any{
			"apiVersion": "controlplane.cluster.x-k8s.io/v1beta2", "kind": "KubeadmControlPlane",
			"spec": map[string]any{"kubeadmConfigSpec": spec},
		}
	}
	// As JSON, each value has the double quotes that a user would give it.
	text, err := json.MarshalIndent(object, "", "  ")
	check(t, err)
	p.text = string(text)
	return p
}

func newPatch(t *testing.T, random *rand.Rand, name string) bootstrapv1.File {
	fields := map[string]any{}
	for range 1 + random.IntN(3) {
		check(t, yaml.Unmarshal([]byte(pick(random, patchFields)), &fields))
	}
	var patch any = fields
	if strings.Contains(name, "+json") {
		operations := []map[string]any{{"op": "replace", "path": "/healthzPort", "value": 10249}}
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if fields[key] != nil && key != "authentication" {
				operations = append(operations, map[string]any{"op": "add", "path": "/" + key, "value": fields[key]})
			}
		}
		if random.IntN(3) == 0 {
			entry := map[string]any{"op": "add", "path": "/evictionHard/pid.available", "value": "1k"}
			operations = append(operations, entry)
		}
		patch = operations
	}
	content, err := yaml.Marshal(patch)
	check(t, err)
	return bootstrapv1.File{Path: patchFolder + "/" + name, Content: string(content)}
}

// userData returns what clusterctl and Cluster API make of the pool for one Machine. What
// the bootstrap provider's reconciler adds around its two packages is repeated here.
func (p pool) userData(t *testing.T, r programs.Release) string {
	unset := func(string) (string, error) { return "", os.ErrNotExist }
	text, err := yamlprocessor.NewSimpleProcessor().Process([]byte(p.text), unset)
	check(t, err)
	var object struct {
		Spec struct {
			KubeadmConfigSpec bootstrapv1.KubeadmConfigSpec
			Template          struct{ Spec bootstrapv1.KubeadmConfigSpec }
		}
	}
	check(t, yaml.Unmarshal(text, &object))
	spec := object.Spec.Template.Spec
	if p.isControlPlane {
		spec = object.Spec.KubeadmConfigSpec
	}

	version := semver.MustParse(r.Version)
	base := cloudinit.BaseUserData{AdditionalFiles: spec.Files, KubernetesVersion: version}
	endpoint := bootstrapv1.APIEndpoint{AdvertiseAddress: "192.0.2.1"}
	if p.isFirst {
		spec.InitConfiguration.LocalAPIEndpoint = endpoint
		file, err := types.MarshalInitConfigurationForVersion(&spec.InitConfiguration, version)
		check(t, err)
		input := cloudinit.ControlPlaneInput{BaseUserData: base, InitConfiguration: file}
		input.ClusterConfiguration = clusterFile(r)
		data, err := cloudinit.NewInitControlPlane(&input)
		check(t, err)
		return string(data)
	}

	join := spec.JoinConfiguration
	join.Discovery.File.KubeConfigPath = "/run/discovery.conf"
	if p.isControlPlane {
		join.ControlPlane = &bootstrapv1.JoinControlPlane{LocalAPIEndpoint: endpoint}
	} else {
		taints := []corev1.Taint{clusterv1.NodeUninitializedTaint}
		if join.NodeRegistration.Taints != nil {
			taints = slices.Concat(*join.NodeRegistration.Taints, taints)
		}
		join.NodeRegistration.Taints = &taints
	}
	file, err := types.MarshalJoinConfigurationForVersion(&join, version)
	check(t, err)
	data, err := cloudinit.NewNode(&cloudinit.NodeInput{BaseUserData: base, JoinConfiguration: file})
	check(t, err)
	return string(data)
}

func kubeadmAPI(r programs.Release) string {
	if r.Minor < 31 {
		return "apiVersion: kubeadm.k8s.io/v1beta3\n"
	}
	return "apiVersion: kubeadm.k8s.io/v1beta4\n"
}

func clusterFile(r programs.Release) string {
	return kubeadmAPI(r) + "kind: ClusterConfiguration\nkubernetesVersion: v" + r.Version + "\n" +
		"controlPlaneEndpoint: 127.0.0.1:6443\n"
}

// startAll has cloud-init and kubeadm set up a node of each pool, in a cluster with a real API server.
func startAll(t *testing.T, r programs.Release, pools []pool) []answer {
	kubeadm := programs.Path(t, r.String()+"/bin/kubeadm")
	data := map[string]any{"ds": map[string]any{"meta_data": map[string]string{"id": "7"}}}
	var requests bytes.Buffer
	for _, p := range pools {
		request := map[string]any{"action": "start", "text": p.userData(t, r), "data": data, "kubeadm": kubeadm}
		check(t, json.NewEncoder(&requests).Encode(request))
	}
	files := realkubelet.WithClusterCA(realkubelet.Files{
		"requests": requests.String(),
		"first.yaml": clusterFile(r) + "---\n" + kubeadmAPI(r) + "kind: InitConfiguration\n" +
			"localAPIEndpoint: {advertiseAddress: 192.0.2.1}\n" +
			"nodeRegistration: {name: first, criSocket: unix:///run/cri.sock}\n",
		"first-node.json": `{"apiVersion": "v1", "kind": "Node",
			"metadata": {"name": "first", "labels": {"kubernetes.io/hostname": "first"}}}`,
	})
	for _, name := range []string{"boot.py", "cluster.sh"} {
		content, err := os.ReadFile("testdata/" + name)
		check(t, err)
		files[name] = string(content)
	}
	result, err := realkubelet.Client(files, "bash", "cluster.sh", pythonPath(t), kubeadm)
	if err != nil || !result.OK {
		t.Fatal(err, result.Log)
	}
	answers := make([]answer, len(pools))
	decoder := json.NewDecoder(strings.NewReader(result.Output))
	for i := range answers {
		check(t, decoder.Decode(&answers[i]))
	}
	return answers
}

func TestPoolsReachKubelet(t *testing.T) {
	for _, r := range programs.Releases(30) {
		if !slices.Contains([]int{30, 34, 37}, r.Minor) { // kubeadm's file and its way with the socket differ in these
			continue
		}
		t.Run(r.String(), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(20, uint64(r.Minor)))
			pools := make([]pool, *poolsPerRelease)
			for i := range pools {
				pools[i] = newPool(t, random)
			}
			compared := 0
			for i, written := range startAll(t, r, pools) {
				if pools[i].compare(t, r, written) {
					compared++
				}
			}
			t.Logf("%d pools; %d configurations compared", len(pools), compared)
			if compared < len(pools)/5 || compared == len(pools) {
				t.Error("the pools are too alike to show anything")
			}
		})
	}
}

// runKubelet runs a kubelet as kubeadm's unit would, or returns why kubeadm wrote nothing for it.
// It also reports whether we refuse those very files, a verdict that package realconfig holds against kubelet's.
func runKubelet(t *testing.T, r programs.Release, written answer) (result realkubelet.Result, isRefused bool) {
	if written.Error != "" {
		return realkubelet.Result{Log: written.Error}, false
	}
	var files realkubelet.Files
	check(t, json.Unmarshal([]byte(written.Text), &files))
	words, err := systemd.ParseEnvironmentFile("KUBELET_KUBEADM_ARGS", files["kubeadm-flags.env"])
	check(t, err)
	argv := append(realkubelet.Host(r), logConfig, "--config=/run/config.yaml")
	for _, word := range words {
		argv = append(argv, word.Text)
	}
	result, err = realkubelet.Parse(r, realkubelet.WithClusterCA(files), argv...)
	check(t, err)

	set, _ := flags.Parse(append(argv, "--kubeconfig=/run/kubeconfig")) // the set remembers its errors
	set = config.Read(fstest.MapFS{"run/config.yaml": {Data: []byte(files["config.yaml"])}}, set)
	return result, set.Check(lenient(r)).Err() != nil
}

// lenient lets through what kubelet would start with, though it loses something.
func lenient(r programs.Release) flags.Target {
	return flags.Target{Version: r.Version, Waive: []kubeletargs.Code{kubeletargs.Strictness}}
}

// compare compares our verdict with the real programs', and reports whether it compared the configurations too.
func (p pool) compare(t *testing.T, r programs.Release, written answer) bool {
	result, isRefusedLate := runKubelet(t, r, written)
	over, _ := flags.Parse(append(realkubelet.Host(r), logConfig))
	found := scan.CheckText("pool.yaml", []byte(p.text), scan.Options{Target: lenient(r), Over: over})
	ours := found.Err()
	shown, _ := yaml.JSONToYAML([]byte(p.text))

	switch {
	case !result.OK && ours == nil:
		t.Errorf("%s\nwe accept what the node refuses: %s", shown, result.Reason())
	case result.OK && ours != nil && !isRefusedLate:
		t.Errorf("%s\nwe refuse what kubelet starts with: %v", shown, ours)
	}
	isExact := !strings.Contains(p.text, "{{") && !strings.Contains(p.text, "${")
	if !result.OK || ours != nil || !isExact {
		return false
	}

	place := found.Places[0]
	got, err := realkubelet.ConfigurationOf(config.Resolve(place.Flags, place.Target).Configuration())
	check(t, err)
	want, have := result.Configuration().Fields(r.Minor), got.Fields(r.Minor)
	for _, field := range []string{"resolvConf", "clusterDNS", "clusterDomain", "authentication.x509.clientCAFile"} {
		if have[field] == nil { // it depends on the machine or the cluster
			delete(want, field)
		}
	}
	for _, fields := range []map[string]any{want, have} {
		if p.isControlPlane && strings.Contains(p.text, "register-with-taints") {
			delete(fields, "registerWithTaints") // we show with these the ones that kubeadm applies through the API
		}
		taints, _ := fields["registerWithTaints"].([]any)
		slices.SortFunc(taints, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	if diff := cmp.Diff(want, have); diff != "" {
		t.Errorf("%s\n-kubelet +we:\n%s", shown, diff)
	}
	return true
}
