package systemd_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/systemd"
)

var typical = []string{
	"/usr/bin/kubelet", "--config=/var/lib/kubelet/config.yaml", "--kubeconfig=/etc/kubernetes/kubelet.conf",
	"--container-runtime-endpoint=unix:///run/containerd/containerd.sock", "--node-ip=192.0.2.10", "--max-pods=110",
	"--node-labels=example.com/pool=blue,tier=web", "--register-with-taints=example.com/pool=blue:NoSchedule",
	"--eviction-hard=memory.available<5%,nodefs.available<10%", "--allowed-unsafe-sysctls=net.*", "--fail-swap-on=false", "--v=2",
}

func BenchmarkRoutes(b *testing.B) {
	for _, rt := range routes[:3] {
		for _, argv := range [][]string{typical, slices.Repeat(typical, 100)} {
			line, err := rt.encode(argv)
			if err != nil {
				b.Fatal(err)
			}
			b.Run(fmt.Sprintf("%s/%d/write", rt.name, len(argv)), func(b *testing.B) {
				b.SetBytes(int64(len(line)))
				for b.Loop() {
					_, _ = rt.encode(argv)
				}
			})
			b.Run(fmt.Sprintf("%s/%d/read", rt.name, len(argv)), func(b *testing.B) {
				b.SetBytes(int64(len(line)))
				for b.Loop() {
					_, _ = rt.decode(line)
				}
			})
		}
	}
}

func BenchmarkEdit(b *testing.B) {
	for _, lines := range []int{3, 1000} {
		text := strings.Repeat("OTHER=\"--a=b --c=d\"\n", lines) + "X=old\n"
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				_, _ = systemd.EditEnvironmentFile(text, "X", typical)
			}
		})
	}
}

func BenchmarkResolve(b *testing.B) {
	for _, dropIns := range []int{0, 100} {
		node := samples(b)[0].Files
		for i := range dropIns {
			node[fmt.Sprintf("%skubelet.service.d/%d.conf", etc, i)] = fmt.Sprintf("[Service]\nEnvironment=\"V%d=a b\"\n", i)
		}
		root := node.fs()
		b.Run(fmt.Sprint(dropIns), func(b *testing.B) {
			for b.Loop() {
				_, _ = systemd.Resolve(root, "kubelet")
			}
		})
	}
}

// Ten times the input should take about ten times as long.
func BenchmarkHostile(b *testing.B) {
	for _, tt := range []struct {
		name, start, repeated string
		rt                    route
	}{
		{"continued lines", "ExecStart=/k ", "a\\\n", routes[0]},
		{"commands", "ExecStart=", "k ; ", routes[0]},
		{"references", "Environment='X=" + strings.Repeat(" ", 10_000) + "'\nExecStart=/k", " $X", routes[0]},
		{"open braces", "ExecStart=/k ", "${", routes[0]},
		{"lost lines", "Environment=X=a\n", "-\n", routes[1]},
		{"misspelled keys", "", "environmen=\n", routes[1]},
		{"stray words", "Environment=X=a", " b", routes[1]},
		{"bad specifiers", "Environment=", " X=%2", routes[1]},
		{"skipped lines", "X=a" + strings.Repeat(" ", 10_000) + "\n", "-\n", routes[2]},
		{"swallowed lines", "A='", "\nX=", routes[2]},
	} {
		for _, size := range []int{100_000, 1_000_000} {
			text := tt.start + strings.Repeat(tt.repeated, size/len(tt.repeated))
			b.Run(fmt.Sprintf("%s/%d", tt.name, size), func(b *testing.B) {
				for b.Loop() {
					_, _ = tt.rt.decode(text)
				}
			})
		}
	}
}
