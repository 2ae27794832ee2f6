package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	joinHead = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: JoinConfiguration\nnodeRegistration:\n"
	listHead = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: JoinConfiguration\nnodeRegistration:\n  kubeletExtraArgs:"
	unitPath = "etc/systemd/system/kubelet.service"
)

// unmark returns a sample with and without its parts between « and ». PAUSE stands for a flag that can go.
func unmark(sample string) (before, after string) {
	sample = strings.ReplaceAll(sample, "PAUSE", "pod-infra-container-image")
	for part := range strings.SplitSeq(sample, "«") {
		cut, kept, isCut := strings.Cut(part, "»")
		if !isCut {
			cut, kept = "", part
		}
		before, after = before+cut+kept, after+kept
	}
	return before, after
}

func TestUpgradeRemovesOnlyWhatCanGo(t *testing.T) {
	for _, row := range []struct {
		file, sample string
		code         int
	}{
		{"kubelet", "# --PAUSE=p\nKUBELET_EXTRA_ARGS=--v=2« --PAUSE=p»\n", 0},
		{"kubelet", "KUBELET_EXTRA_ARGS=\"«--PAUSE p »--v=2« --PAUSE=q»\"\r\n", 0},
		{"kubelet", "KUBELET_EXTRA_ARGS=\"«--PAUSE=p»\"\n", 0},
		{"kubelet", "KUBELET_EXTRA_ARGS=--feature-gates=«CPUManager=true,»MemoryQoS=true«,AppArmor=true»\n", 0},
		{"kubelet", "KUBELET_EXTRA_ARGS=--v=2« --feature-gates=CPUManager=true,AppArmor=true»\n", 0},
		{"kubelet", "KUBELET_EXTRA_ARGS=«--PAUSE= »--feature-gates=«CPUManager=true,»CPUManagerPolicyOptions=true\n", 0},
		{"kubelet", "KUBELET_EXTRA_ARGS=--v=2« --PAUSE=p» --feature-gates=\n", 0},
		{"kubelet", "KUBELET_EXTRA_ARGS=--feature-gates=CPUManager=false« --PAUSE=p»\n", 1},
		{"kubelet", "KUBELET_EXTRA_ARGS=--cloud-provider=aws --cloud-config=/c --register-schedulable=false\n", 1},
		{"kubelet", "KUBELET_EXTRA_ARGS=--cloud-provider=external« --cloud-config=/c --register-schedulable»\n", 0},
		{unitPath, "[Service]\nExecStart=/usr/bin/kubelet \\\n«  --PAUSE=p \\\n»  --v=2« \\\n  --container-runtime=remote»\nRestart=always\n", 0},
		{"a.sh", "other --PAUSE=p\n/etc/eks/bootstrap.sh c« --kubelet-extra-args '--PAUSE=p'» --b64-cluster-ca x\n", 0},
		{"a.sh", "k3s agent« --kubelet-arg PAUSE=p» --kubelet-arg=v=2« --kubelet-arg=\"PAUSE=p\"»\n", 0},
		{"c.yaml", configHead + "featureGates:\n«  CPUManager: true\n»  MemoryQoS: true # why\n", 0},
		{"c.yaml", configHead + "«featureGates:\n  CPUManager: true\n  AppArmor: true\n»maxPods: 5\n", 0},
		{"c.yaml", configHead + "featureGates: {«CPUManager: true, »MemoryQoS: true}\n", 0},
		{"c.json", `{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", "featureGates": {` +
			"\n  \"MemoryQoS\": true«,\n  \"CPUManager\": true»\n}}\n", 0},
		{"j.yaml", joinHead + "  name: a\n«  kubeletExtraArgs:\n    PAUSE: \"p\"\n»", 0},
		{"j.yaml", joinHead + "  kubeletExtraArgs:\n«    feature-gates: CPUManager=true\n»    v: \"2\"\n", 0},
		{"j.yaml", listHead + "\n«  - name: PAUSE\n    value: p\n»  - name: v\n    value: \"2\"\n", 0},
		{"j.yaml", listHead + " [{name: v, value: \"2\"}«, {name: PAUSE, value: p}»]\n", 0},
		{"j.yaml", joinHead + "  kubeletExtraArgs: &shared\n    PAUSE: p\n    v: \"2\"\nother: *shared\n", 1},
		{"w.yaml", "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfigTemplate\nspec: {template: {spec: {\n" +
			"  joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {«PAUSE: p, »v: '2'}}},\n" +
			"  initConfiguration: {nodeRegistration: {kubeletExtraArgs: {«PAUSE: p, »v: '2'}}}}}}\n", 0},
		{"a.sh", "kubelet --v=2 --PAUSE=p${MORE:+ $MORE}\n", 1},
		{"a.sh", "kubelet --v=2 --PAUSE='p'$MORE\n", 1},
		{"a.sh", "kubelet --v=2 --PAUSE=$(get | tee /a)\n", 1},
		{"a.sh", "kubelet --cloud-provider=${CLOUD:-external} --cloud-config=/c\n", 1},
		{"a.sh", "A='--v=2\n --PAUSE=p'\nB=\"$A\"\nother $B\nkubelet $B\n", 1},
		{"a.sh", "MY_A='--v=2« --PAUSE=p»'\nMY_A=\"$MY_A --max-pods=5\"\nkubelet ${MY_A}\n", 0},
		{"kubelet.service.j2", "[Service]\nExecStart=/bin/kubelet \\\n --PAUSE=p{% if a %} \\\n --v=2{% endif %}\n", 1},
		{"c.yaml.j2", configHead + "featureGates:\n  CPUManager: true\n{{ more }}\n", 1},
		{"config.yaml.tftpl", "kubelet-arg:\n  - PAUSE=p\n${more}\n", 1},
		{"z.json", `{"kubeletconfig": {"featureGates": {"CPUManager": true}}}`, 1},
		{"config.yaml", "kubelet-arg:\n«  - \"PAUSE=p\"\n»  - v=2\n", 0},
		{"u.yaml", "#cloud-config\nwrite_files:\n- path: /etc/default/kubelet\n  content: |\n    KUBELET_EXTRA_ARGS=«--PAUSE=p »--v=2\n", 0},
	} {
		before, want := unmark(row.sample)
		f := newFolder(t, map[string]string{row.file: before})
		input := "."
		if row.file == unitPath {
			input = "node:."
		}
		for _, step := range [][2]string{{"", before}, {"--write ", want}} {
			stdout, stderr, code := f.run("upgrade --from 1.32 --kubelet-version 1.35 "+step[0]+input, "")
			got, err := os.ReadFile(filepath.Join(f.dir, row.file))
			wantCode := row.code
			if step[0] == "" {
				wantCode = 1
			}
			if err != nil || string(got) != step[1] || code != wantCode {
				said, _, _ := strings.Cut(stdout, "changes for")
				t.Errorf("%s%q became\n%q, with exit code %d\n%s%s", step[0], before, got, code, said, stderr)
			}
		}
	}
}

func TestUpgradeLeavesNoNull(t *testing.T) {
	f := newFolder(t, map[string]string{"j.yaml": joinHead + "  kubeletExtraArgs:\n    pod-infra-container-image: p\n"})
	f.run("upgrade --kubelet-version 1.35 --write j.yaml", "")
	if got, err := os.ReadFile(filepath.Join(f.dir, "j.yaml")); string(got) != joinHead+"  kubeletExtraArgs: {}\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestUpgradeKeepsAKeyThatAPatchNeeds(t *testing.T) {
	const rest = "  name: a\n---\n- {op: add, path: /nodeRegistration/kubeletExtraArgs/v, value: '2'}\n"
	f := newFolder(t, map[string]string{"j.yaml": joinHead + "  kubeletExtraArgs:\n    pod-infra-container-image: p\n" + rest})
	f.run("upgrade --kubelet-version 1.35 --write j.yaml", "")
	if got := f.read("j.yaml"); got != joinHead+"  kubeletExtraArgs: {}\n"+rest {
		t.Errorf("got %q", got)
	}
}

func TestUpgradeListsWhatChanges(t *testing.T) {
	const pause = "KUBELET_EXTRA_ARGS=--pod-infra-container-image=p\n"
	f := newFolder(t, map[string]string{
		"relies.yaml":            configHead + "maxPods: 5\n",
		"chose.yaml":             configHead + "failCgroupV1: false\nfeatureGates: {ImageVolume: false}\n",
		"eks.yaml":               "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec: {kubelet: {flags: [--v=2]}}\n",
		"own/" + optionsFileName: "kubeletVersion: '1.34'\nwaive: [{code: removed-flag, path: kubelet}]\n",
		"own/kubelet":            pause,
	})
	const to35 = "upgrade --kubelet-version 1.35 "
	for _, row := range []struct {
		in, line, stdin string
		code            int
		says, never     string
	}{
		{".", to35 + "--from 1.34 relies.yaml", "", 0, "failCgroupV1: false -> true", "DeploymentReplicaSetTerminatingReplicas"},
		{".", to35 + "--from 1.29 relies.yaml", "", 0, "failCgroupV1: false -> true", "podLogsDir"},
		{".", to35 + "--from 1.32 relies.yaml", "", 0, "gate GitRepoVolumeDriver turns off", "crashLoopBackOff."},
		{".", to35 + "--from 1.34 --json relies.yaml", "", 0, `"gate": "ImageVolume"`, `"ok": false`},
		{".", to35 + "--from 1.34 chose.yaml", "", 0, "gate EnvFiles turns on", "failCgroupV1"},
		{".", to35 + "--from 1.34 chose.yaml", "", 0, "0 warnings", "ImageVolume"},
		{".", to35 + "--from 1.33 eks.yaml", "", 0, "shutdownGracePeriod: 0s -> 2m30s, by nodeadm", "error["},
		{".", to35 + "relies.yaml", "", 0, "give --from", "failCgroupV1"},
		{".", to35 + "--from 1.34 -", pause, 1, "failCgroupV1", "would remove"},
		{".", to35 + "--write -", pause, 2, "--write edits files", "removed"},
		{".", to35 + "--from 1.36 .", "", 2, "is later than", "changes"},
		{".", "upgrade .", "", 2, "needs --kubelet-version", "changes"},
		{"own", to35 + "--write .", "", 0, "failCgroupV1", "removed"},
		{".", "check --kubelet-version 1.35 chose.yaml", "", 0, "kubelet 1.36 locks the gate ImageVolume to true", "error["},
	} {
		stdout, stderr, code := folder{t, filepath.Join(f.dir, row.in)}.run(row.line, row.stdin)
		if out := stdout + stderr; code != row.code || !strings.Contains(out, row.says) || strings.Contains(out, row.never) {
			t.Errorf("in %s, %s: exit code %d\n%s", row.in, row.line, code, out)
		}
	}
}
