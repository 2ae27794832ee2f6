package main

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
)

const (
	joinHead = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: JoinConfiguration\nnodeRegistration:\n"
	listHead = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: JoinConfiguration\nnodeRegistration:\n  kubeletExtraArgs:"
	unitPath = "etc/systemd/system/kubelet.service"
	capiHead = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: KubeadmConfig\nspec:\n  joinConfiguration:\n    nodeRegistration:\n"

	nodeadmHead = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    flags:"
	k3sUnitPath = "etc/systemd/system/k3s.service"
	k3sUnitHead = "[Service]\nExecStart=/usr/local/bin/k3s \\\n    server \\\n"
)

// unmark returns a sample with and without its parts between « and ». What follows a → in
// such a part takes its place. PAUSE stands for a flag that can go.
func unmark(sample string) (before, after string) {
	sample = strings.ReplaceAll(sample, "PAUSE", "pod-infra-container-image")
	for part := range strings.SplitSeq(sample, "«") {
		cut, kept, isCut := strings.Cut(part, "»")
		if !isCut {
			cut, kept = "", part
		}
		cut, filler, _ := strings.Cut(cut, "→")
		before, after = before+cut+kept, after+filler+kept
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
		{"kubelet", "KUBELET_EXTRA_ARGS=--v=2 --feature-gates=«CPUManager=true,AppArmor=true»\n", 0},
		{"kubelet", "KUBELET_EXTRA_ARGS=«--PAUSE= »--feature-gates=«CPUManager=true,»CPUManagerPolicyOptions=true\n", 0},
		{"kubelet", "KUBELET_EXTRA_ARGS=--v=2« --PAUSE=p» --feature-gates=\n", 0},
		{"kubelet", "KUBELET_EXTRA_ARGS=--feature-gates=CPUManager=false« --PAUSE=p»\n", 1},
		{"kubelet", "KUBELET_EXTRA_ARGS=--cloud-provider=aws --cloud-config=/c --register-schedulable=false\n", 1},
		{"kubelet", "KUBELET_EXTRA_ARGS=--cloud-provider=external« --cloud-config=/c --register-schedulable»\n", 0},
		{unitPath, "[Service]\nExecStart=/usr/bin/kubelet \\\n«  --PAUSE=p \\\n»  --v=2« \\\n  --container-runtime=remote»\nRestart=always\n", 0},
		{"a.sh", "other --PAUSE=p\n/etc/eks/bootstrap.sh c« --kubelet-extra-args '--PAUSE=p'» --b64-cluster-ca x\n", 0},
		{"a.sh", "k3s agent« --kubelet-arg PAUSE=p» --kubelet-arg=v=2« --kubelet-arg=\"PAUSE=p\"»\n", 0},
		{"c.yaml", configHead + "featureGates:\n«  CPUManager: true\n»  MemoryQoS: true # why\n", 0},
		{"c.yaml", configHead + "featureGates:«→ {}»\n«  CPUManager: true\n\n  AppArmor: true\n→\n»maxPods: 5\n", 0},
		{"c.yaml", configHead + "featureGates: {«CPUManager: true, »MemoryQoS: true}\n", 0},
		{"c.json", `{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", "featureGates": {` +
			"\n  \"MemoryQoS\": true«,\n  \"CPUManager\": true»\n}}\n", 0},
		{"j.yaml", joinHead + "  name: a\n  kubeletExtraArgs:«→ {}»\n«    PAUSE: \"p\"\n»", 0},
		{"j.yaml", joinHead + "  kubeletExtraArgs:\n    feature-gates: «CPUManager=true→\"\"»\n    v: \"2\"\n", 0},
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
		{unitPath, "[Service]\nEnvironment=KUBELET_EXTRA_ARGS=«--PAUSE=p»\nExecStart=/usr/bin/kubelet $KUBELET_EXTRA_ARGS\n", 0},
		{"kubelet.service", "[Service]\nEnvironment=KUBELET_EXTRA_ARGS=«--PAUSE=p»\nExecStart=/usr/bin/kubelet $KUBELET_EXTRA_ARGS\n", 0},
		{"a.sh", "cat >/etc/systemd/system/kubelet.service.d/a.conf <<EOF\n[Service]\nEnvironment=KUBELET_EXTRA_ARGS=«--PAUSE=p»\nEOF\n", 0},
		{"kubelet", "KUBELET_EXTRA_ARGS=--feature-gates=«AppArmor=true,»NoValue\n", 1},
		{"kubelet.service", "[Service]\nEnvironment=KUBELET_EXTRA_ARGS=--PAUSE=p --v=2\n", 1},
		{"j.yaml", listHead + " [{value: «AppArmor=true→\"\"», name: feature-gates}]\n", 0},
		{"config.yaml", "kubelet-arg: «PAUSE=p→[]»\n", 0},
		{"config.yaml", "\uFEFFkubelet-arg: «'PAUSE=p'→[]» # why\r\ntoken: a\r\n", 0},
		{"j.yaml", listHead + "\n«  - value: p\n    name: PAUSE\n»  - value: \"2\"\n    name: v\n", 0},
		{"j.yaml", listHead + " [«{value: 'p', name: PAUSE}, »{value: '2', name: v}]\n", 0},
		{"j.yaml", joinHead + "  kubeletExtraArgs:«→ {}» # a\n    # b\n    «PAUSE: p »# c\n", 0},
		{"c.yaml", capiHead + "      kubeletExtraArgs:\n      - name: feature-gates\n        value: '«AppArmor=true»'\n", 0},
		{"config.yaml.d/a.yaml", "kubelet-arg: [feature-gates=«AppArmor=true», v=2]\n", 0},
		{"config.yaml.d/a.yaml", "kubelet-arg:«→ []»\n«- PAUSE=p\n»", 0},
		{"a.sh", "k3s agent --kubelet-arg feature-gates=«AppArmor=true» --token a\n", 0},
		{"a.sh", "kubelet --feature-gates« AppArmor=true→=» --v=2 --feature-gates '«AppArmor=true»'\n", 0},
		{"a.sh", "kubelet --v=2 --feature-gates« \\\n  AppArmor=true→=»\n", 0},
		{"a.sh", "kubelet« --PAUSE \\\n  p» --v=2\n", 0},
		{"a.sh", "k3s agent« '--kubelet-arg=PAUSE=p'» --token a« \"--kubelet-arg=PAUSE=p\"»\n", 0},
		{"a.sh", "curl -sfL https://get.k3s.io | INSTALL_K3S_EXEC=\"«--kubelet-arg=PAUSE=p»\" sh -\n", 0},
		{k3sUnitPath, k3sUnitHead + "«\t'--kubelet-arg=PAUSE=p' \\\n»\n", 0},
		{k3sUnitPath, k3sUnitHead + "«\t'--kubelet-arg=PAUSE=p' \\\n»\t'--node-label' \\\n\t'a=b' \\\n\n", 0},
		{k3sUnitPath, k3sUnitHead + "«\t'--kubelet-arg' \\\n\t'PAUSE=p' \\\n»\t'--node-label' \\\n\t'a=b' \\\n\n", 0},
		{"c.yaml", configHead + "featureGates: {«CPUManager: True, AppArmor: yes, »MemoryQoS: true}\n", 0},
		{"c.yaml", configHead + "featureGates: {CPUManager: no}\n", 1},
		{"n.yaml", nodeadmHead + "\n«    - --PAUSE\n    - p\n»    - --v=2\n«    - '--iptables-drop-bit'\n    - '15'\n»", 0},
		{"n.yaml", nodeadmHead + "«→ []»\n«    - --PAUSE\n    - p\n»", 0},
		{"n.yaml", nodeadmHead + " [«\"--PAUSE\", \"p\", »\"--v=2\"«, --register-schedulable», --max-pods=5]\n", 0},
		{"u.yaml", "#cloud-config\nruncmd:\n- kubelet --v=2« --register-schedulable»\n- reboot\n", 0},
		{"k.yaml", "apiVersion: kops.k8s.io/v1alpha2\nkind: InstanceGroup\nspec:\n  kubelet:\n«    podInfraContainerImage: p\n»    maxPods: 5\n", 0},
		{"a.sh", "curl -sfL https://get.k3s.io | sh -s - server« --kubelet-arg PAUSE=p» --token a\n", 0},
		{"a.sh", "k3s agent« --kubelet-arg PAUSE=p»\nkubelet --v=2\nk3s agent« --kubelet-arg 'PAUSE=q'»\n", 0},
		{"a.sh", "k3s agent --kubelet-arg PAUSE=\"$IMAGE\"\n", 1},
		{"a.sh", "kubelet --PAUSE=\"${IMAGE}\"\n", 1},
		{"a.sh", "kubelet --PAUSE \"$IMAGE\"\n", 1},
		{"a.sh", "kubelet« \\\n  --PAUSE=p»\necho\n", 0},
		{"a.sh", "kubelet \\\n  --v=2« \\\n  --iptables-drop-bit=15 \\\n  --PAUSE=p» &\n", 0},
		{"a.sh", "cat <<EOF >/" + unitPath + "\n[Service]\nExecStart=/bin/kubelet \\\\\n«  --PAUSE=p \\\\\n»  --v=2« \\\\\n  --PAUSE=q»\nEOF\n", 0},
		{"a.sh", "other --PAUSE=p; kubelet --v=2« --pod_infra_container_image=p» # --PAUSE=p\n", 0},
		{"u.yaml", "#cloud-config\nruncmd:\n- kubelet --cloud-provider=external« --cloud-config=/etc/cloud-config»\n", 0},
		{"kubelet", "KUBELET_EXTRA_ARGS=--v=2" + strings.Repeat("« --PAUSE=p» --feature-gates=«AppArmor=true»", 60) + "\n", 0},
	} {
		before, want := unmark(row.sample)
		f := newFolder(t, map[string]string{row.file: before})
		input := "."
		if row.file == unitPath || row.file == k3sUnitPath {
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

func TestUpgradeCutsTheRepeatsOfANodeInOneRun(t *testing.T) {
	const gate = configHead + "featureGates: {«AppArmor: true»}\n"
	samples := map[string]string{
		unitPath: "[Service]\nEnvironmentFile=/a.env\nEnvironmentFile=/b.env\n" +
			"ExecStart=/bin/kubelet --kubeconfig=/k --config=/c.yaml --config-dir=/d« --PAUSE=p» $A $B\n",
		"a.env":    "A=--v=2« --PAUSE=q» --feature-gates=«AppArmor=true»\n",
		"b.env":    "B=«--PAUSE=r»\n",
		"c.yaml":   gate,
		"d/1.conf": gate,
	}
	files := map[string]string{}
	for name, sample := range samples {
		files[name], _ = unmark(sample)
	}
	f := newFolder(t, files)
	const line = "upgrade --from 1.32 --kubelet-version 1.35 node:."
	if stdout, _, _ := f.run(line, ""); strings.Count(stdout, "would remove") != 6 {
		t.Errorf("want 6 cuts:\n%s", stdout)
	}
	f.checkWrites(files, nil)
	if stdout, stderr, code := f.run(line+" --write", ""); code != fine || strings.Count(stdout, "removed ") != 6 {
		t.Errorf("exit code %d\n%s%s", code, stdout, stderr)
	}
	for name, sample := range samples {
		if _, want := unmark(sample); f.read(name) != want {
			t.Errorf("%s became %q", name, f.read(name))
		}
	}
}

func TestUpgradeSaysEachThingOnceForInputsThatOverlap(t *testing.T) {
	text, _ := unmark("KUBELET_EXTRA_ARGS=--PAUSE=p\n")
	f := newFolder(t, map[string]string{"a/kubelet": text, "b/c.yaml": configHead})
	if err := os.Symlink("../a/kubelet", filepath.Join(f.dir, "b/kubelet")); err != nil {
		t.Skip(err)
	}
	for _, write := range []string{"", "--write "} {
		stdout, stderr, _ := f.run("upgrade --from 1.34 --kubelet-version 1.35 "+write+". a a/kubelet b/kubelet", "")
		if strings.Count(stdout, ":1: --pod-infra-container-image\n") != 1 || strings.Count(stdout, "in a/kubelet") != 1 || stderr != "" {
			t.Errorf("%s%s", stdout, stderr)
		}
	}
}

func TestUpgradeLeavesNoEmptyArgument(t *testing.T) {
	const (
		assigned = "[Service]\nEnvironment=\"KUBELET_P=--PAUSE=p\"\n"
		emptied  = "[Service]\nEnvironment=\"KUBELET_P=«--PAUSE=p»\"\n"
		file     = "EnvironmentFile=/run/metadata\n"
		command  = "ExecStart=/usr/bin/kubelet "
		dropIn   = "kubelet.service.d/a.conf"
	)
	for _, row := range []struct{ input, file, sample, unit string }{
		{".", "kubelet.service", assigned + command + "${KUBELET_P}\n", ""},
		{".", "kubelet.service", assigned + command + "--hostname-override=%H ${KUBELET_P}\n", ""},
		{".", "kubelet.service", assigned + command + "--root-dir=%S/k ${KUBELET_P}\n", ""},
		{".", "kubelet.service", assigned + file + command + "--node-ip=${IP} ${KUBELET_P}\n", ""},
		{".", "kubelet.service", assigned + file + "Environment=MORE=\n" + command + "$MORE ${KUBELET_P}\n", ""},
		{"exec-start:kubelet.service", "kubelet.service", assigned + file + command + "$MORE ${KUBELET_P}\n", ""},
		{".", "kubelet.service", emptied + file + command + "--node-ip=${IP} $KUBELET_P\n", ""},
		{".", "kubelet.service", emptied + command + "--hostname-override=%H $KUBELET_P\n", ""},
		{".", dropIn, assigned, command + "${KUBELET_P}"},
		{".", dropIn, emptied, command + "$KUBELET_P"},
		{".", dropIn, assigned, ""},
		{".", dropIn, assigned, `ExecStart=/bin/sh -c 'exec kubelet "$KUBELET_P"'`},
		{".", dropIn, assigned, `ExecStart=/bin/sh -c 'exec kubelet "$$KUBELET_P"'`},
		{".", "kubelet.service", assigned + command + "$KUBELET_P\n", "ExecStart=\n" + command + "${KUBELET_P}"},
		{".", "kubelet.service", "[Service]\nEnvironment=\"A=«--PAUSE=p »--v=2\"\n" + command + "$A\n", command + "${A}"},
		{"drop-in=KUBELET_P:" + dropIn, dropIn, assigned, ""},
		{".", "kubelet", "KUBELET_EXTRA_ARGS=--PAUSE=p\n", command + "${KUBELET_EXTRA_ARGS}"},
		{".", "kubelet", "KUBELET_EXTRA_ARGS=--feature-gates=«AppArmor=true»\n", command + "${KUBELET_EXTRA_ARGS}"},
		{"env-file:kubelet", "kubelet", "KUBELET_EXTRA_ARGS=«--PAUSE=p»\n", ""},
		{".", "kubelet", "KUBELET_ARGS=--v=2« --PAUSE=p»\n", ""},
	} {
		before, want := unmark(row.sample)
		f := newFolder(t, map[string]string{row.file: before, "units/kubelet.service": "[Service]\n" + row.unit})
		stdout, stderr, code := f.run("upgrade --from 1.34 --kubelet-version 1.35 --write "+row.input, "")
		isKept := before == want
		if got := f.read(row.file); got != want || (code == fine) == isKept || strings.Contains(stdout, "remove by hand") != isKept {
			said, _, _ := strings.Cut(stdout, "changes for")
			t.Errorf("%s: %q became\n%q, with exit code %d\n%s%s", row.input, before, got, code, said, stderr)
		}
	}
}

func TestUpgradeSeesAVariableInACommandOfAnyText(t *testing.T) {
	const flags = "KUBELET_EXTRA_ARGS=--pod-infra-container-image=p\n"
	unit := func(args string) string { return "[Service]\nExecStart=/usr/bin/kubelet \\\n" + args + "\n" }
	userData := func(content string) string {
		return "#cloud-config\nwrite_files:\n- {path: /etc/systemd/system/kubelet.service, " + content + "}\n"
	}
	for name, write := range map[string]func(args string) string{
		"encoded": func(args string) string {
			return userData("encoding: b64, content: " + base64.StdEncoding.EncodeToString([]byte(unit(args))))
		},
		"escaped": func(args string) string { return userData("content: " + strconv.Quote(unit(args))) },
		"script":  func(args string) string { return "#!/bin/sh\nexec \"$BIN/kubelet\" --v=2 " + args + "\n" },
	} {
		whole := "${KUBELET_EXTRA_ARGS}"
		if name == "script" {
			whole = `"$KUBELET_EXTRA_ARGS"`
		}
		for args, want := range map[string]string{whole: flags, "$KUBELET_EXTRA_ARGS": "KUBELET_EXTRA_ARGS=\n"} {
			f := newFolder(t, map[string]string{"kubelet": flags, "other": write(args)})
			f.run("upgrade --from 1.34 --kubelet-version 1.35 --write .", "")
			if got := f.read("kubelet"); got != want {
				t.Errorf("beside\n%sthe file became %q", write(args), got)
			}
		}
	}
}

func TestUpgradeKeepsATextThatHasAChecksum(t *testing.T) {
	const file = "storage:\n  files:\n  - contents:\n      inline: |\n        [Service]\n        ExecStart=kubelet --v=2« --PAUSE=p»\n"
	for checksum, isKept := range map[string]bool{"": false, "      verification: {hash: sha256-00}\n": true} {
		before, want := unmark(file + checksum)
		if isKept {
			want = before
		}
		f := newFolder(t, map[string]string{"node.bu": before})
		stdout, _, _ := f.run("upgrade --from 1.34 --kubelet-version 1.35 --write .", "")
		if got := f.read("node.bu"); got != want || strings.Contains(stdout, "checksum") != isKept {
			t.Errorf("%sbecame\n%s%s", before, got, stdout)
		}
	}
}

func TestUpgradeReadsAsCheckDoes(t *testing.T) {
	const unit = "[Service]\nExecStart=/usr/bin/kubelet --hostname-override=%H« --PAUSE=p»\n"
	const dropIn = "[Service]\nEnvironment=\"KUBELET_EXTRA_ARGS=«--PAUSE=%l/p »--hostname-override=%H\"\n"
	for input, sample := range map[string]string{
		"kubelet.service":          unit,
		"exec-start:a":             unit,
		"kubelet.service.d/a.conf": dropIn,
		"drop-in:a":                dropIn,
		"shell:a":                  "«--PAUSE=p »--node-ip=$IP\n",
	} {
		before, want := unmark(sample)
		file := input[strings.IndexByte(input, ':')+1:]
		f := newFolder(t, map[string]string{file: before})
		for _, command := range []string{"check", "upgrade --from 1.34"} {
			stdout, stderr, _ := f.run(command+" --kubelet-version 1.35 "+input, "")
			if out := stdout + stderr; strings.Count(out, "error[") != 1 || !strings.Contains(out, "error[removed-flag]") {
				t.Errorf("%s %s:\n%s", command, input, out)
			}
		}
		if _, _, code := f.run("upgrade --from 1.34 --kubelet-version 1.35 --write "+input, ""); code != fine || f.read(file) != want {
			t.Errorf("%s became %q, with exit code %d", input, f.read(file), code)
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

func TestUpgradeSaysWhyItKeepsWhatCouldGo(t *testing.T) {
	const entry = "      kubeletExtraArgs:\n      - {name: PAUSE, value: p}\n"
	const add = "- op: add\n  path: /spec/joinConfiguration/nodeRegistration/kubeletExtraArgs"
	for _, row := range []struct{ file, sample, patch, says string }{
		{"a.sh", "kubelet --v=2« \\\n --iptables-drop-bit=15» \\\n --PAUSE=$P\n", "", "a.sh:2: --PAUSE can go, but a placeholder"},
		{"a.sh", "A=--PAUSE=p\nother $A\nkubelet $A\n", "", "its variable is used more than once"},
		{"c.yaml", capiHead + entry + strings.Repeat("---\n#"+strings.Repeat(" ", kubeletargs.MaxText/2)+"\n", 2), "", "larger than 1 MiB"},
		{"j.yaml", joinHead + "  kubeletExtraArgs: &a\n    PAUSE: p\n    v: '2'\nother: *a\n", "", "an alias repeats it"},
		{"u.yaml", "#cloud-config\nwrite_files:\n- path: /etc/default/kubelet\n  encoding: b64\n  content: " +
			base64.StdEncoding.EncodeToString([]byte("KUBELET_EXTRA_ARGS=--pod-infra-container-image=p\n")) + "\n", "", "it is encoded"},
		{"p.yaml", add + "/PAUSE\n  value: p\n", "", "part of a patch's path"},
		{"p.yaml", add + "/-\n  value:\n    name: PAUSE\n    value: p\n", "", "--PAUSE can go, but"},
		{"c.yaml", capiHead + "      name: a\n" + entry, "", "cannot be left empty: Cluster API allows no empty list"},
		// Talos merges an empty value as none, so that of an earlier patch would apply.
		{"t.yaml", "machine:\n  kubelet:\n    extraArgs:\n      feature-gates: AppArmor=true\n", "", "cannot be left empty"},
		{"j.yaml", joinHead + "  kubeletExtraArgs: {feature-gates: 'AppArmor=true,MemoryQoS=true'}\n",
			`[{"op": "test", "path": "/a", "value": "AppArmor=true,MemoryQoS=true"}]`, "a patch in vendor/overlay/p.yaml may test for it"},
		{"j.yaml", listHead + "\n  - {name: PAUSE, value: p}\n  - {name: v, value: '2'}\n",
			"patches:\n- patch: |\n    - {op: remove, path: /nodeRegistration/kubeletExtraArgs/1}\n", "overlay/p.yaml:3 counts the items"},
		{"c.yaml", configHead + "featureGates: {AppArmor: true}\n", `[{"op": "remove", "path": "/featureGates/AppArmor"}]`, "has such a key"},
	} {
		before, want := unmark(row.sample)
		says, _ := unmark(row.says)
		f := newFolder(t, map[string]string{row.file: before, "vendor/overlay/p.yaml": row.patch, optionsFileName: "exclude: [vendor/overlay]\n"})
		stdout, stderr, code := f.run("upgrade --kubelet-version 1.35 --write .", "")
		if got := f.read(row.file); got != want || code != 1 || !strings.Contains(stdout, says) {
			t.Errorf("%.200q became\n%.200q, with exit code %d\n%s%s", before, got, code, stdout, stderr)
		}
	}
}

func TestUpgradeListsWhatChanges(t *testing.T) {
	const pause = "KUBELET_EXTRA_ARGS=--pod-infra-container-image=p\n"
	f := newFolder(t, map[string]string{
		"relies.yaml":             configHead + "maxPods: 5\n",
		"chose.yaml":              configHead + "failCgroupV1: false\nfeatureGates: {ImageVolume: false}\n",
		"eks.yaml":                "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec: {kubelet: {flags: [--v=2]}}\n",
		"ahead.yaml":              "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nspec: {kubernetesVersion: 1.36.1, kubelet: {maxPods: 5}}\n",
		"rke2.yaml":               "cni: calico\nkubelet-arg: [v=2]\n",
		"either.yaml":             "kubelet-arg: [v=2]\n",
		"own/" + optionsFileName:  "kubeletVersion: '1.34'\nwaive: [{code: removed-flag, path: kubelet}]\n",
		"prod/kustomization.yaml": "resources: [../base]\n",
		"own/kubelet":             pause,
	})
	const to35 = "upgrade --kubelet-version 1.35 "
	for _, row := range []struct {
		in, line, stdin string
		code            int
		says, never     string
	}{
		{".", to35 + "--from 1.34 relies.yaml", "", 0, "failCgroupV1: false -> true", "DeploymentReplicaSetTerminatingReplicas"},
		{".", to35 + "--from 1.29 relies.yaml", "", 0, "failCgroupV1: false -> true", "podLogsDir"},
		{".", to35 + "--from 1.32 relies.yaml", "", 0, "gate GitRepoVolumeDriver turns off", "mergeDefaultEvictionSettings"},
		{".", to35 + "--from 1.34 relies.yaml", "", 0, "crashLoopBackOff.maxContainerRestartPeriod: unset -> 5m0s", "error["},
		{".", to35 + "--from 1.31 relies.yaml", "", 0, "imagePullCredentialsVerificationPolicy: unset -> NeverVerify", "error["},
		{".", "upgrade --kubelet-version 1.34 --from 1.31 relies.yaml", "", 0, "turns on", "crashLoopBackOff."},
		{".", "upgrade --kubelet-version 1.34 --from 1.32 relies.yaml", "", 0, "turns on", "pod-infra-container-image"},
		{".", to35 + "--from 1.34 relies.yaml prod", "", 0, "warning[unresolved]: prod: there are no kubelet settings", "error["},
		{".", to35 + "--from 1.34 --write prod prod", "", 1, "error[unresolved]: prod: there are no kubelet settings", "ok:"},
		{".", to35 + "--from 1.34 --json relies.yaml", "", 0, `"gate": "ImageVolume"`, `"ok": false`},
		{".", to35 + "--from 1.34 chose.yaml", "", 0, "gate EnvFiles turns on", "failCgroupV1"},
		{".", to35 + "--from 1.34 chose.yaml", "", 0, "0 warnings", "ImageVolume"},
		{".", to35 + "--from 1.33 eks.yaml", "", 0, "shutdownGracePeriod: 0s -> 2m30s, by nodeadm", "error["},
		{".", to35 + "--from 1.31 rke2.yaml", "", 0, ", by RKE2", "by k3s"},
		{".", to35 + "--from 1.31 either.yaml", "", 0, ", by k3s or RKE2", "by RKE2"},
		{".", to35 + "ahead.yaml", "", 0, "so this is a downgrade", "changes for"},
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
