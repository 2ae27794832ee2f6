package shells

import (
	"fmt"
	"strings"
	"testing"

	kballard "github.com/kballard/go-shellquote"
	"mvdan.cc/sh/v3/syntax"

	"github.com/kubeletargs/kubeletargs/shellquote"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// nodeFlags returns a dozen flags, of which two or three need quotes.
func (g generator) nodeFlags() []string {
	argv := []string{
		"--allowed-unsafe-sysctls=" + g.pick("kernel.shm*,net.*", "net.core.somaxconn", "net.ipv4.*"),
		"--cloud-provider=external",
		fmt.Sprintf("--cluster-dns=10.%d.0.10", g.IntN(256)),
		"--container-runtime-endpoint=unix:///run/" + g.pick("containerd/containerd.sock", "crio/crio.sock"),
		fmt.Sprintf("--eviction-hard=memory.available<%dMi,nodefs.available<%d%%", g.IntN(900), g.IntN(20)),
		"--feature-gates=" + g.pick("NodeSwap=true", "GracefulNodeShutdown=true,MemoryQoS=false"),
		fmt.Sprintf("--kube-reserved=cpu=%dm,memory=%dMi", g.IntN(500), g.IntN(4096)),
		fmt.Sprintf("--max-pods=%d", g.IntN(250)),
		fmt.Sprintf("--node-labels=example.com/pool=pool-%x,tier=%s", g.Uint32(), g.pick("web", "batch", "gpu")),
		"--register-with-taints=dedicated=" + g.pick("gpu:NoSchedule", "ingress:NoExecute"),
		"--root-dir=" + g.pick("/var/lib/kubelet", "/mnt/fast disk/kubelet"),
		fmt.Sprintf("--v=%d", g.IntN(6)),
	}
	g.Shuffle(len(argv), func(i, j int) { argv[i], argv[j] = argv[j], argv[i] })
	return argv
}

// eachInput runs bench for each kind of input. It gets many argvs of that kind to take
// in turn. A processor learns the branches of 64 short ones, but not those of 1,000.
func eachInput(b *testing.B, bench func(b *testing.B, argvs [][]string)) {
	b.Helper()
	for _, input := range []struct {
		name        string
		size, count int
		more        func(generator) []string
	}{
		{name: "64-nodes", size: 12, count: 64, more: generator.nodeFlags},
		{name: "1000-nodes", size: 12, count: 1000, more: generator.nodeFlags},
		{name: "awkward", size: 12, count: 1000, more: func(g generator) []string { return g.argv(1) }},
		{name: "1000-words", size: 1000, count: 64, more: func(g generator) []string { return append(g.nodeFlags(), g.argv(3)...) }},
	} {
		g := seeded(11)
		argvs := make([][]string, input.count)
		for i := range argvs {
			for len(argvs[i]) < input.size {
				argvs[i] = append(argvs[i], input.more(g)...)
			}
			argvs[i] = argvs[i][:input.size]
		}
		b.Run(input.name, func(b *testing.B) { bench(b, argvs) })
	}
}

func measure[In, Out any](b *testing.B, name string, inputs []In, work func(In) (Out, error)) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for i := 0; b.Loop(); i++ {
			if _, err := work(inputs[i%len(inputs)]); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func mapAll[In, Out any](inputs []In, work func(In) (Out, error)) (outputs []Out) {
	for _, input := range inputs {
		outputs = append(outputs, must(work(input)))
	}
	return outputs
}

func mvdanJoin(argv []string) (line string, err error) {
	words := make([]string, len(argv))
	for i, arg := range argv {
		if words[i], err = syntax.Quote(arg, syntax.LangBash); err != nil {
			return "", err
		}
	}
	return strings.Join(words, " "), nil
}

func BenchmarkShellJoin(b *testing.B) {
	eachInput(b, func(b *testing.B, argvs [][]string) {
		measure(b, "ours", argvs, shellquote.Join)
		measure(b, "go-shellquote", argvs, func(argv []string) (string, error) { return kballard.Join(argv...), nil })
		measure(b, "mvdan-sh", argvs, mvdanJoin)
	})
}

func BenchmarkShellSplit(b *testing.B) {
	eachInput(b, func(b *testing.B, argvs [][]string) {
		lines := mapAll(argvs, shellquote.Join)
		measure(b, "ours", lines, shellquote.Split)
		measure(b, "go-shellquote", lines, kballard.Split)
	})
}

func benchWindows[In, Out any](b *testing.B, prepare func([]string) (In, error), work func(In) (Out, error)) {
	b.Helper()
	g, argvs := seeded(12), make([][]string, 64)
	for i := range argvs {
		argvs[i] = g.nodeFlags()
	}
	measure(b, "node/ours", mapAll(argvs, prepare), work)
}

func asIs(argv []string) ([]string, error) { return argv, nil }

func BenchmarkWindowsJoin(b *testing.B)          { benchWindows(b, asIs, windows.Join) }
func BenchmarkWindowsSplit(b *testing.B)         { benchWindows(b, windows.Join, windows.Split) }
func BenchmarkPowerShellArray(b *testing.B)      { benchWindows(b, asIs, windows.Array) }
func BenchmarkPowerShellParseArray(b *testing.B) { benchWindows(b, windows.Array, windows.ParseArray) }
