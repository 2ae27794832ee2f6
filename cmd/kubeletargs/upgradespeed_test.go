package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/upgrade"
)

// controlPlane has a flag and a gate that can go, and the same gate for a program that is not kubelet.
const controlPlane = `---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata: {name: cluster}
spec:
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        extraArgs:
        - {name: feature-gates, value: AppArmor=true}
    joinConfiguration:
      nodeRegistration:
        name: node
        kubeletExtraArgs:
        - name: pod-infra-container-image
          value: pause
        - name: feature-gates
          value: AppArmor=true
`

func TestUpgradeReadsAFileAFewTimesHoweverMuchGoes(t *testing.T) {
	const n, mostReadings = 100, 40
	soleFlag := "- " + strings.ReplaceAll(capiHead, "\n", "\n  ") + "      kubeletExtraArgs:\n        - {name: iptables-drop-bit, value: '1'}\n"
	var none, counted upgrade.Patches
	counted.Add("patch", "path: /kubeletExtraArgs/1")
	for _, row := range []struct {
		name, text string
		patches    upgrade.Patches
		removals   int
	}{
		{"c.yaml", strings.Repeat(controlPlane, n), none, 2 * n},
		{"c.yaml", strings.Repeat(strings.Replace(controlPlane, "        name: node\n", "", 1), n), none, 2 * n},
		{"c.yaml", strings.Repeat(controlPlane, n), counted, n},
		{"a.sh", strings.Repeat("k3s agent --kubelet-arg iptables-drop-bit=15 # --iptables-drop-bit\n", n), none, n},
		{"c.yaml", "kind: List\nitems:\n" + strings.Repeat(soleFlag, n), none, 0},
		{"a.sh", strings.Repeat("kubelet --pod-infra-container-image=a,b\n", n), none, n},
		{"a.sh", "kubelet \\\n" + strings.Repeat("  --iptables-drop-bit=15 \\\n", n) + "  --v=2\n", none, n},
	} {
		path := filepath.Join(newFolder(t, map[string]string{row.name: row.text}).dir, row.name)
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		c, readings := &command{}, 0
		read := func(text string) upgrade.Found {
			readings++
			found, _ := c.found(path, "1.35", drafts{{name: path, info: info, text: text}})
			return found
		}
		edit := upgrade.NewEdit(row.text)
		edit.Remove(upgrade.File{Name: filepath.ToSlash(path), Read: read, Surroundings: upgrade.Surroundings{Patches: row.patches}})
		if len(edit.Removals) != row.removals || readings > mostReadings {
			t.Errorf("%.80q: %d removals took %d readings", row.text, len(edit.Removals), readings)
		}
	}
}

// BenchmarkUpgrade times the whole process. It also reports the processor's time, which depends less on other work.
func BenchmarkUpgrade(b *testing.B) {
	for _, size := range []struct{ files, objects int }{{1, 1}, {100, 1}, {1000, 1}, {1, 100}, {1, 1000}} {
		b.Run(fmt.Sprintf("files=%d/removals=%d", size.files, 2*size.files*size.objects), func(b *testing.B) {
			dir, text := b.TempDir(), []byte(strings.Repeat(controlPlane, size.objects))
			var seconds float64
			for b.Loop() {
				b.StopTimer()
				for i := range size.files {
					if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".yaml")), text, 0o644); err != nil {
						b.Fatal(err)
					}
				}
				b.StartTimer()
				cmd := exec.Command(binary, "upgrade", "--from=1.34", "--kubelet-version=1.35", "--write", dir)
				if out, err := cmd.CombinedOutput(); err != nil {
					b.Fatalf("%v: %.500s", err, out)
				}
				seconds += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
			}
			b.ReportMetric(1000*seconds/float64(b.N), "cpu-ms/op")
		})
	}
}
