package main

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const secret = "zq7SECRETx9w"

// In these inputs each § is a place where a secret may stand: the value of a secret or
// unknown flag, a stray word, a comment, or something of another program's.
const (
	secretFlags = "--v=2 --storage-driver-password=§ --manifest-url-header A:§ --max-pods=5 --fork=§ --manifest-url=https://u:§@a"
	secretPairs = "    node-labels: a=b # §\n    storage-driver-password: §\n    max-pods: '5'\n    manifest-url-header: 'A:§'\n    fork: §\n"
	secretUnit  = "[Service]\n# §\nEnvironment=TOKEN=§ \"https_proxy=http://u:§@a\"\nExecStartPre=/bin/login §\n"
	secretEnv   = "# §\nexport KEY=§\nKUBELET_EXTRA_ARGS=\"" + secretFlags + "\"\nhttps_proxy='http://u:§@a'\nTOKEN=§ # §\n"
)

var secretInputs = []struct {
	input string
	files map[string]string
}{
	{input: "f", files: map[string]string{"f": "# §\nlabels: {a: b} # §\nflags:\n" + secretPairs + "token: §\n"}},
	{input: "f", files: map[string]string{"f": `{"flags": {"v": 2, "manifest-url-header": {"A": "§"}, "fork": ["§"]}, "token": "§"}`}},
	{input: "shell:f", files: map[string]string{"f": "# §\nenv TOKEN=§ kubelet " + secretFlags + " § # §\n"}},
	{input: "argv:f", files: map[string]string{"f": `["--v=2", "--storage-driver-password", "§", "--fork=§", "§"]`}},
	{input: "nul:f", files: map[string]string{"f": strings.ReplaceAll(secretFlags+" §", " ", "\x00")}},
	{input: "powershell:f", files: map[string]string{"f": "# §\n@('--v=2', '--manifest-url-header=A:§', \"--fork=§\")"}},
	{input: "windows:f", files: map[string]string{"f": `C:\k\kubelet.exe ` + secretFlags}},
	{input: "exec-start:f", files: map[string]string{"f": secretUnit + "ExecStart=/usr/bin/env TOKEN=§ kubelet " + secretFlags + "\n"}},
	{input: "drop-in:f", files: map[string]string{"f": secretUnit + "Environment=\"KUBELET_EXTRA_ARGS=" + secretFlags + "\" KEY=§\n"}},
	{input: "env-file:f", files: map[string]string{"f": secretEnv}},
	{input: "env-file:f", files: map[string]string{"f": "KUBELET_EXTRA_ARGS=--node-labels=a=b\\\nKEY=§ --node-ip=::\\\nkey=§ --root-dir \\\nKEY=§"}},
	{input: "node:.", files: map[string]string{
		"etc/systemd/system/kubelet.service": "[Service]\nEnvironmentFile=/env\nExecStart=/usr/bin/kubelet $A $B $C\n",
		"env":                                "A=\"--provider-id=x\";KEY=§\nB=--register-with-taints=a:NoSchedule\\\nKEY=§\nC=--cert-dir=/a\\\nKEY=§",
	}},
	{input: "eks-bootstrap:f", files: map[string]string{"f": "/etc/eks/bootstrap.sh a --b64-cluster-ca § --kubelet-extra-args '" + secretFlags + "' --key § # §"}},
	{input: "k3s:f", files: map[string]string{"f": "token: §\nnode-label: [a=b]\nagent-token: '§'\nkubelet-arg:\n- v=2\n- storage-driver-password=§\n- fork=§\n"}},
	{input: "kubeadm:f", files: map[string]string{"f": "apiVersion: kubeadm.k8s.io/v1beta3\nkind: JoinConfiguration\n" +
		"discovery: {bootstrapToken: {token: §}}\nnodeRegistration:\n  kubeletExtraArgs:\n" + secretPairs + "certificateKey: §\n"}},
	{input: "nodeadm:f", files: map[string]string{"f": "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n" +
		"  hybrid: {ssm: {activationCode: §}}\n  kubelet:\n    flags:\n    - " + secretFlags + "\n    - --fork=§\n"}},
	{input: "node:.", files: map[string]string{
		"etc/systemd/system/kubelet.service": secretUnit + "EnvironmentFile=-/etc/default/kubelet\nExecStart=/usr/bin/kubelet " + secretFlags + " $KUBELET_EXTRA_ARGS\n",
		"etc/default/kubelet":                secretEnv,
		"etc/sysconfig/kubelet":              secretEnv + "KUBELET_EXTRA_ARGS=--fork=§\n",
	}},
	{input: ".", files: map[string]string{"join.sh": secretScript}},
	{input: ".", files: map[string]string{"user-data": secretMIME}},
	{input: ".", files: map[string]string{"user-data": secretPowerShell}},
	{input: ".", files: map[string]string{"pool.yaml": secretPool}},
	{input: ".", files: map[string]string{"class.yaml": secretClass}},
	{input: ".", files: map[string]string{"secret.yaml": secretObject}},
	{input: ".", files: map[string]string{"talos.yaml.j2": secretTalos}},
	{input: ".", files: map[string]string{
		"config.yaml":          "token: §\nkubelet-arg:\n- v=2\n- fork=§\n",
		"config.yaml.d/a.yaml": "agent-token: §\nkubelet-arg+:\n- storage-driver-password=§\n",
	}},
}

// These are the kinds of file that check finds in a folder.
const (
	secretScript = `#!/bin/bash
# §
export TOKEN=§
PASSWORD="§"
ID=$(curl -H "Token: §" id)
curl -u "u:§" a | K3S_TOKEN=§ sh -s - --kubelet-arg v=2
cat <<END | sudo tee /etc/default/kubelet
` + secretEnv + `END
/etc/eks/bootstrap.sh a --b64-cluster-ca § --kubelet-extra-args "--provider-id=$(login §) --fork=$PASSWORD"
KEY=§ kubelet --storage-driver-password="$TOKEN" --fork=${OTHER:-§}
`
	secretMIME = `MIME-Version: 1.0
Content-Type: multipart/mixed; boundary="B"
X-Token: §

--B
Content-Type: text/x-shellscript; name="§"

` + secretScript + `
--B
Content-Type: application/node.eks.aws

apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  cluster:
    certificateAuthority: §
  kubelet:
    config:
      staticPodURLHeader: {A: [§]}
    flags:
    - --fork=§
--B--
`
	secretPowerShell = `<powershell>
$Password = "§"
& $Script -Base64ClusterCA § -KubeletExtraArgs '--v=2 --fork=§' -Token § # §
</powershell>
`
	secretPool = `apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfig
metadata:
  annotations: {token: §}
spec:
  users: [{passwd: §}]
  preKubeadmCommands:
  - TOKEN=§ sed -i s/KUBELET_EXTRA_ARGS=/§/ /etc/default/kubelet
  files:
  - path: /etc/cloud.conf
    content: password=§
  - path: /etc/default/kubelet
    content: |
      TOKEN=§
      KUBELET_EXTRA_ARGS=--fork=§ --v=2
      KEY=${KEY:=§}
  joinConfiguration:
    nodeRegistration:
      kubeletExtraArgs:
        storage-driver-password: ${PASSWORD:=§}
        fork: "{{ ds.a }}§"
    discovery:
      bootstrapToken:
        token: §
`
	secretClass = `apiVersion: cluster.x-k8s.io/v1beta1
kind: ClusterClass
spec:
  variables: [{schema: {default: §}}]
  patches:
  - definitions:
    - jsonPatches:
      - op: add
        path: /spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs/fork
        value: §
      - op: add
        path: /spec/template/spec/files/-
        valueFrom:
          template: |
            path: /etc/default/kubelet
            content: |
              TOKEN={{ default "§" .token }}
              KUBELET_EXTRA_ARGS=--manifest-url-header=A:§
`
	secretObject = `apiVersion: v1
kind: Secret
data: {token: §}
stringData:
  password: §
  value: |
    #cloud-config
    password: §
    write_files:
    - path: /etc/rancher/k3s/config.yaml
      content: |
        token: §
        kubelet-arg:
        - fork=§
`
	secretTalos = `machine:
  token: §
  kubelet:
    credentialProviderConfig: {env: §}
    extraArgs:
      fork: §
---
apiVersion: v1alpha1
kind: KubeletConfig
config:
  staticPodURLHeader:
    A: ["{{ a }}§"]
`
)

// spellings are the forms that a secret takes, some of which its reader trips over.
var spellings = []string{"§", "§", "§==", "Bearer §", "!§", "*§", "a'§", `a"§`, `a\§`, "a%§", "a,§", "a #§", "a§\u00a0", "{§}"}

// plant returns text with a secret at some of its places, and with a slip of the hand elsewhere.
func plant(text string, random *rand.Rand) string {
	parts := strings.Split(text, "§")
	if i := random.IntN(len(parts)); len(parts[i]) > 2 && random.IntN(3) > 0 {
		slips := []string{"", "", " ", "\n", `"`, "'", `\`, "#", "%", "$", "\t", "\r"}
		at := 1 + random.IntN(len(parts[i])-2)
		parts[i] = parts[i][:at] + slips[random.IntN(len(slips))] + parts[i][at+random.IntN(2):]
	}
	planted := parts[0]
	for _, part := range parts[1:] {
		spelling := "plain"
		if random.IntN(3) == 0 {
			spelling = strings.ReplaceAll(spellings[random.IntN(len(spellings))], "§", secret)
		}
		planted += spelling + part
	}
	return planted
}

func TestNoSecretIsEverPrinted(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 0))
	for _, c := range secretInputs {
		f := newFolder(t, map[string]string{"none.yaml": "labels: {}"})
		t.Chdir(f.dir)
		for range 60 {
			planted := map[string]string{}
			for _, name := range slices.Sorted(maps.Keys(c.files)) {
				planted[name] = plant(c.files[name], random)
				f.write(name, planted[name])
			}
			for _, line := range []string{"check @", "check --json @", "diff none.yaml @", "diff --json @ none.yaml", "render --to kubeadm @"} {
				if out := printed(strings.ReplaceAll(line, "@", c.input)); strings.Contains(strings.ToLower(out), strings.ToLower(secret)) {
					t.Fatalf("%s of %s prints a secret:\n%s\n%q", line, c.input, out, planted)
				}
			}
		}
	}
}

// printed returns all that a command prints for people, which is not the flags that render writes.
func printed(line string) string {
	var stdout, stderr strings.Builder
	c := command{stdin: strings.NewReader(""), stdout: &stdout, stderr: &stderr}
	if _, err := c.run(strings.Fields(line)); err != nil {
		stderr.WriteString(err.Error())
	}
	if strings.HasPrefix(line, "render") {
		return stderr.String()
	}
	return stdout.String() + stderr.String()
}

func TestAURLThatSlippedIntoAnotherValueHidesItsQuery(t *testing.T) {
	const slipped = "staticPodURL=https://h/?t=hunter2\n"
	for _, fields := range []string{"cgroupDriver: systemd\n  " + slipped, "allowedUnsafeSysctls:\n- " + slipped} {
		f := newFolder(t, map[string]string{"c.yaml": configHead + fields})
		for _, line := range []string{"check c.yaml", "check --json c.yaml", "explain c.yaml"} {
			if stdout, stderr, code := f.run(line, ""); code != problem || strings.Contains(stdout+stderr, "hunter2") {
				t.Errorf("%s: exit code %d\n%s%s", line, code, stdout, stderr)
			}
		}
	}
}
