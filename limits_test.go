package kubeletargs_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/selector"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

// A hostile input is a head, then a piece many times, then a tail. A # in the piece is its number.
type hostile struct {
	name              string
	read              func(string) error
	head, piece, tail string
}

func (h hostile) text(size int) string {
	var b strings.Builder
	b.WriteString(h.head)
	for i := 0; b.Len() < size; i++ {
		b.WriteString(strings.ReplaceAll(h.piece, "#", fmt.Sprint(i)))
	}
	return b.String() + h.tail
}

func errorOf[T any](parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		_, err := parse(text)
		return err
	}
}

// use does with a set all that a caller might.
func use(set flags.Set, err error) error {
	flags.Diff(flags.Merge(set, set), flags.Set{})
	_ = set.Check(flags.Target{Version: "1.99"})
	if _, checkErr := formats.Kubeadm.Encode(set, flags.Target{}); err == nil {
		return checkErr
	}
	return err
}

func hostiles() []hostile {
	var list []hostile
	add := func(name string, read func(string) error, shapes ...string) {
		for _, shape := range shapes {
			parts := strings.Split(shape, "…")
			list = append(list, hostile{name + " " + strings.ToValidUTF8(fmt.Sprintf("%+q", shape), ""), read, parts[0], parts[1], parts[2]})
		}
	}
	add("labels", errorOf(labels.ParseList), "…a…", "…,…", "… …", "…\"…", "…a=#,…", "…k#=v,…", "…a=1,…", "…_,…", "…a=b …", "\"…k#=v,…\"", "…é…")
	add("taints", errorOf(taints.ParseList), "…:…", "…,…", "…k#:NoSchedule,…a:NoExecute", "…a:NoSchedule,…", "…a:X#,…")
	add("sysctls", errorOf(sysctls.ParseList), "…a.…*", "…net/#,…a", "…*…")
	add("selector", errorOf(selector.Parse), "…(…", "…!…", "a in (…v#,…)", "…a in (#),…a", "…a,…a", "…_,…", "…a in (b…", "…\"…")
	add("argv", func(text string) error { return use(flags.Parse(strings.Split(text, "|"))) },
		"…|…", "…-…", "…--node-labels=k#=v|…-v2", "…--register-with-taints=k#:NoSchedule|…-v2", "…--cluster-dns=::1|…-v2", "…--max-pod#|…-v2",
		"…--a|…-v2", "…--max-pod|x|…", "--feature-gates=…NodeSwap#=true,…", "--eviction-soft=…s#<1,…", "--kube-reserved=cpu=…9…", "--reserved-cpus=…0-999999999,…1",
		"--reserved-memory=…#:memory=1;…", "--reserved-memory=0:…hugepages-#=1,…memory=1", "--manifest-url-header=…A:#,…", "--enforce-node-allocatable=…pods,…none",
		"--tls-cipher-suites=…TLS_#,…A", "…--cpu-manager-policy-options=o#=1|…-v2", "--root-dir=…a… ")
	add("spec", func(text string) error { return use(flags.ParseSpec("f", []byte(text))) },
		"…[…", "…- …", "labels:\n… k#: v\n…", "labels:\n… a: b\n…", "…k#: v\n…", "flags:\n… f#: [a]\n…", "taints:\n…- {key: k#, effect: NoExecute}\n…",
		"a: &a [x, x, x, x, x, x, x, x]\nb: &b [*a, *a, *a, *a, *a, *a, *a, *a]\nc: &c [*b, *b, *b, *b, *b, *b, *b, *b]\nflags:\n… f#: *c\n…", "…---\n…")
	add("JSON spec", func(text string) error {
		var spec flags.Spec
		return errors.Join(spec.UnmarshalJSON([]byte(text)), use(spec.Build()))
	}, "…[…", `{"labels":{…"k#":1,…"a":"b"}}`, `{"sysctls":[…"net.#",…"a"]}`)
	add("JSON labels", func(text string) error { return new(labels.List).UnmarshalJSON([]byte(text)) }, `{…"k#":"v",…"a":"b"}`, `{…"a":1,…"a":1}`)
	add("template", func(text string) error {
		template, _ := formats.NewTemplate([]flags.Pair{{Name: "node-labels", Value: text}}, formats.Jinja|formats.Variables)
		_, err := template.Encode(formats.Shell, flags.Target{})
		return err
	}, "…{…", "…${…", "…k#={{x}},…", "…k#=v,…a={{x}}", "…a…={{x}}")
	for format, shapes := range map[formats.Format][]string{
		formats.Shell:   {"…--node-labels=k#=v …", "…--a'b' …", "…'…"},
		formats.Argv:    {`[…"--a",…"--b"]`},
		formats.NUL:     {"…\x00…"},
		formats.EnvFile: {"KUBELET_EXTRA_ARGS=…--v=# …"},
		formats.Kubeadm: {"nodeRegistration:\n kubeletExtraArgs:\n… - {name: node-labels, value: k#=v}\n…", "…nodeRegistration: {}\n---\n…", "nodeRegistration: {kubeletExtraArgs: {a: …a… b}}", "…k#: v\n…"},
		formats.Nodeadm: {"flags:\n…- --v=#\n…"},
		formats.K3s:     {"kubelet-arg:\n…- v-=#\n…", "…k#: v\n…"},
	} {
		add(string(format), func(text string) error { return use(format.Decode("f", []byte(text))) }, shapes...)
	}
	return list
}

// Memory stands in for time, which BenchmarkHostile measures.
func TestCostGrowsWithTheInputAndMessagesDoNot(t *testing.T) {
	for _, h := range hostiles() {
		t.Run(h.name, func(t *testing.T) {
			var err error
			cost := func(size int) uint64 {
				text := h.text(size)
				return testcases.Allocated(func() { err = h.read(text) })
			}
			if small, large := cost(10_000), cost(100_000); large > 20*small+200_000 {
				t.Errorf("ten times the input takes %d bytes, not about ten times %d", large, small)
			}
			if err != nil {
				testcases.WellFormed(t, kubeletargs.ProblemsOf(err))
			}
			if cost(kubeletargs.MaxText + 1); !errors.Is(err, kubeletargs.Limit) {
				t.Errorf("past the limit: %.200v", err)
			}
		})
	}
}

func BenchmarkHostile(b *testing.B) {
	for _, h := range hostiles() {
		for _, size := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprint(h.name, "/", size), func(b *testing.B) {
				text := h.text(size)
				b.ReportAllocs()
				for b.Loop() {
					_ = h.read(text)
				}
			})
		}
	}
}
