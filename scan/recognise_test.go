package scan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/scan"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n"

// hiddenCases have settings that neither a file's name nor the word "kubelet" gives away.
var hiddenCases = []scanCase{
	{name: "user data with Jinja and no extension", file: "user-data", places: 1, text: `
## template: jinja
#cloud-config
write_files:
- path: /etc/default/kubelet
  content: KUBELET_EXTRA_ARGS=--max-pods=x #!invalid-value
`},
	{name: "a script with Jinja and no extension", file: "user-data", places: 1, text: `
## template: jinja
#!/bin/sh
kubelet --node-ip={{ ds.ip }} --max-pods=x #!invalid-value
`},
	{name: "a Talos patch with another extension", file: "worker.patch", places: 1, text: `
machine:
  kubelet:
    extraArgs: {max-pods: x} #!invalid-value
`},
	{name: "a program with a version", file: "a.sh", places: 1, text: `
/opt/kubelet-v1.34.3 --v=x #!invalid-value
`},
	{name: "a whole machine config that does not speak of kubelet", places: 1, text: `
version: v1alpha1
machine: {type: worker}
`},
	{name: "a script with only a taint", places: 1, text: configMap + `  value: |
    #!/bin/sh
    k3s agent --node-taint a=b:Nope #!invalid-value
`},
	{name: "a config file with only a taint", places: 1, text: configMap + `  config.yaml: |
    node-taint: [a=b:Nope] #!invalid-value
`},
	{name: "a unit with only flags", places: 1, text: configMap + `  kubelet.service: |
    [Service]
    ExecStart=/usr/bin/kubelet --max-pods=x #!invalid-value
`},
	{name: "a file in b64", places: 1, text: `
#cloud-config
write_files:
- path: /etc/rancher/k3s/config.yaml
  encoding: b64
  content: ` + inBase64("kubelet-arg: [max-pods=x]") + ` #!invalid-value
`},
	{name: "a command that is valid YAML", places: 2, text: `
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KThreesConfig
spec:
  preK3sCommands:
  - 'echo "kubelet-arg: max-pods=x" >> /etc/rancher/k3s/config.yaml' #!invalid-value
`},
	{name: "values that SOPS has encrypted", places: 1, text: `
machine:
  kubelet:
    extraArgs:
      max-pods: ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:int]
      planted: ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str] #!unknown-flag
sops: {version: 3.9.0}
`},
	{name: "a config file that SOPS has encrypted", places: 1, text: `
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
maxPods: ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:int]
sops:
  version: 3.9.0
port: x #!invalid-value
`},
	{name: "a spec with a second document", places: 1, text: `
flags: {v: 2}
---
labels: {a: b} #!syntax
`},
	{name: "commands within a word, and an option with one dash", file: "a.sh", places: 2, text: `
k3s agent --node-label a=b -node-taint a=b:Nope #!invalid-value
eval "kubelet --max-pods=x" #?unresolved
ssh host '/usr/bin/kubelet --max-pods x'
k3s agent -node-taint a=b:Nope #!invalid-value
ssh host 'kubelet --version'
ssh host 'journalctl -u kubelet --no-pager'
`},
	{name: "a file under the binary tag", places: 1, text: `
kubelet-arg: [v=2]
---
write_files:
- path: /etc/default/kubelet
  content: !!binary ` + inBase64("KUBELET_EXTRA_ARGS=--max-pods=x") + ` #?unresolved
`},
	{name: "another program names k3s", file: "a.sh", places: 1, text: `
k3sup install --ssh-key ~/.ssh/k3s --k3s-extra-args "--node-label a=b --disable traefik" #?unresolved
./my-install.sh --node-label 'any text'
sudo -E A=b k3s agent --node-label a=b
`},
	{name: "options for k3s that are read, beside some that are not", file: "a.sh", places: 2, text: `
curl a | INSTALL_K3S_EXEC="--kubelet-arg='v=2'" sh -s - --node-label a=b #?unresolved
curl a | sudo INSTALL_K3S_EXEC=--kubelet-arg=planted=x sh -s - --node-label a=b #!unknown-flag
`},
	{name: "a flag that SOPS has encrypted", places: 1, text: `
kubelet-arg:
- ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str] #?unresolved
sops: {version: 3.9.0}
`},
}

func TestAFolderHasTheFaultsOfItsFiles(t *testing.T) {
	for _, c := range hiddenCases {
		t.Run(c.name, func(t *testing.T) {
			file := c.file
			if file == "" {
				file = "a.yaml"
			}
			text, want := unmark(file, c.text)
			result := scan.Check(folder(map[string]string{file: text}), ".", c.options())
			if diff := cmp.Diff(want, marks(result.Problems())); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOtherFilesOfAFolderGetAWarningOrNothing(t *testing.T) {
	result := scan.Check(folder(map[string]string{
		"good.yaml":   "flags: {v: 2}",
		"Dockerfile":  "FROM a\nENV KUBELET_EXTRA_ARGS=--v=2\n",
		"latin1.yaml": "# caf\xe9\nnode-taint: [a=b:Nope]\n",
		"fix.patch":   "--- a/x\n+++ b/x\n@@ -1 +1 @@\n+KUBELET_EXTRA_ARGS=--v=2\n",
		"config.erb":  "kubelet-arg: ['max-pods=<%= pods %>']\n",
		"NOTES":       "Restart the kubelet afterwards.\n",
	}), ".", scan.Options{})
	want := []string{"Dockerfile:2 #?unresolved", "config.erb:1 #?unresolved", "latin1.yaml:2 #?unresolved"}
	if diff := cmp.Diff(want, marks(result.Problems())); diff != "" {
		t.Error(diff)
	}
}

func TestFlagsThatAreNotReadGetAWarning(t *testing.T) {
	for file, c := range map[string]struct{ text, want string }{
		"Dockerfile":   {text: "# kubelet --v=2\nCMD kubelet \\\n# quiet\n", want: ""},
		"Makefile":     {text: "run:\n\tsudo $(BIN)/kubelet \\\n\t  --max-pods=x\n", want: "Makefile:2 #?unresolved"},
		"run.ps1":      {text: "& C:\\k\\kubelet.exe `\n  --max-pods=x\n", want: "run.ps1:1 #?unresolved"},
		"ctr.sh":       {text: "#!/bin/sh\nctr run image \\\n kubelet --max-pods=x\n", want: "ctr.sh:3 #?unresolved"},
		"variable.sh":  {text: "#!/bin/sh\n\"$KUBELET\" --max-pods=x\n", want: "variable.sh:2 #?unresolved"},
		"logs.sh":      {text: "#!/bin/sh\njournalctl -u kubelet --no-pager\n", want: ""},
		"node.service": {text: "[Service]\nExecStart=/bin/ctr run image kubelet \\\n --v=2\n", want: "node.service:2 #?unresolved"},
		"flags.json": {text: `{"--node-labels": "a=b", "--pod-infra-container-image": "pause", "--max-pods": "3", "--v": "2",
			"--bootstrap-kubeconfig": "/a"}`, want: "flags.json:1 #?unresolved"},
		"jq.sh":       {text: "#!/bin/sh\nC=/etc/kubernetes/kubelet/kubelet-config.json\necho \"$(jq .a=1 $C)\" >$C\n", want: "jq.sh:3 #?unresolved"},
		"mv.sh":       {text: "#!/bin/sh\nmv /tmp/a /var/lib/kubelet/config.yaml\n", want: "mv.sh:2 #?unresolved"},
		"sed.sh":      {text: "#!/bin/sh\nsudo sed -i s/a/b/ /etc/default/kubelet\n", want: "sed.sh:2 #?unresolved"},
		"tee.sh":      {text: "#!/bin/sh\nyq . a |\n tee /var/lib/kubelet/config.yaml\n", want: "tee.sh:2 #?unresolved"},
		"sed-E.sh":    {text: "#!/bin/sh\nsudo -E sed -Ei s/a/b/ /var/lib/kubelet/config.yaml\n", want: "sed-E.sh:2 #?unresolved"},
		"tee-file.sh": {text: "#!/bin/sh\ntee /var/lib/kubelet/config.yaml <a\n", want: "tee-file.sh:2 #?unresolved"},
		"append.sh":   {text: "#!/bin/sh\ncat >>/var/lib/kubelet/config.yaml <<E\nmaxPods: x\nE\n", want: "append.sh:3 #?unresolved"},
		"huge.sh":     {text: "#!/bin/sh\nD=" + strings.Repeat("a", 2000) + strings.Repeat("\na >$D", 2000) + "\nwhich kubelet\n", want: "huge.sh:1 #!limit"},
		"no-flags.sh": {text: "#!/bin/sh\ncat >/etc/systemd/system/kubelet.service.d/a.conf <<E\n[Service]\nNice=1\nE\n", want: ""},
		"dump.sh":     {text: "#!/bin/sh\njournalctl -u kubelet >logs/kubelet.service\n", want: ""},
		"yq.sh":       {text: "#!/bin/sh\nyq --indent 2 . /var/lib/kubelet/config.yaml\n", want: ""},
		"read.sh":     {text: "#!/bin/sh\nsed -n 1p /var/lib/kubelet/config.yaml\n", want: ""},
		"kops.yaml":   {text: "kind: Cluster\nspec:\n  kubelet: {maxPods: x}\n", want: "kops.yaml:3 #?unresolved"},
		"chart.yaml":  {text: "kubelet: {enabled: true, port: 10250}\n", want: ""},
		"k0s.yaml":    {text: "kind: ClusterConfig\nspec:\n  workerProfiles: [{values: {maxPods: x}}]\n", want: "k0s.yaml:3 #?unresolved"},
		"vars.yaml":   {text: "args: >-\n  {{ '--node-taint a:Never' if b }} --disable c\n", want: "vars.yaml:1 #?unresolved"},
		"pod.yaml":    {text: "kind: Pod\nspec:\n  containers:\n  - command: [/kubelet]\n    args: [--v=2]\n", want: "pod.yaml:4 #?unresolved"},
	} {
		t.Run(file, func(t *testing.T) {
			result := scan.Check(folder(map[string]string{"good.yaml": "flags: {v: 2}", file: c.text}), ".", scan.Options{})
			if got := strings.Join(marks(result.Problems()), ", "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTextThatIsNotOursIsNotShown(t *testing.T) {
	for name, text := range map[string]string{
		"a label with no value": "#!/bin/sh\nLABEL=\nk3s agent --node-label $LABEL --token=hunter2\n",
		"a taint with no value": "#!/bin/sh\nk3s agent --node-taint --token=K10::server:hunter2\n",
		"an entry with no text": "#!/bin/sh\nk3s agent --kubelet-arg --token=hunter2\n",
		"a file with labels":    "hunter2:\n  labels: [a]\n",
		"an unrelated file":     "hunter2: admin\n",
	} {
		t.Run(name, func(t *testing.T) {
			result := scan.CheckText("a", []byte(text), scan.Options{})
			if shown := fmt.Sprintf("%#v", result.Problems()); result.Err() == nil || strings.Contains(shown, "hunter2") {
				t.Errorf("want an error without the secret, and got %s", shown)
			}
		})
	}
}

func TestTheCallerMaySayThatFilesHavePlaceholders(t *testing.T) {
	const head = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
	fsys := folder(map[string]string{
		"config.yaml":                  head + "port: ${PORT}\nmaxPods: {{ pods }}\n",
		"k3s/config.yaml":              "kubelet-arg: ['max-pods=${PODS}']\n",
		"k3s/config.yaml.d/1.yaml":     "node-label: ['a={{ b }}']\n",
		"kubeletconfiguration0.yaml":   "maxPods: ${PODS}\n",
		"spec.yaml":                    "flags: {max-pods: '${PODS}'}\n",
		"with-a-fault-beside-it.yaml":  head + "port: ${PORT}\nmaxPods: x\n",
		"with-a-faulty-default-x.yaml": head + "port: ${PORT:-x}\n",
	})
	both := scan.Check(fsys, ".", scan.Options{Placeholders: formats.Variables | formats.Jinja})
	want := []string{"with-a-fault-beside-it.yaml:4 #!invalid-value", "with-a-faulty-default-x.yaml:3 #!invalid-value"}
	if diff := cmp.Diff(want, marks(both.Problems())); diff != "" {
		t.Error(diff, both.Problems())
	}
	isSound := func(place scan.Place) bool { return place.Problems.Err() == nil }
	if none := scan.Check(fsys, ".", scan.Options{}); slices.ContainsFunc(none.Places, isSound) {
		t.Errorf("without the option, a placeholder passes as a value: %v", none.Problems())
	}
}
