package systemd_test

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/systemd"
)

func checkRoundTrip(t *testing.T, rt route, argv []string) {
	t.Helper()
	line, err := rt.encode(argv)
	if err != nil {
		if !errors.Is(err, kubeletargs.CannotCarry) && !errors.Is(err, kubeletargs.Limit) {
			t.Fatalf("%s(%q): %v", rt.name, argv, err)
		}
		return
	}
	if strings.ContainsAny(line, "\r\n\x00") || rt.name == "EnvironmentWords" && strings.Count(line, "'") != 2 {
		t.Fatalf("%s(%q) = %q", rt.name, argv, line)
	}
	words, err := rt.decode(line)
	if errors.Is(err, kubeletargs.Limit) && strings.Contains(rt.name, "Word") { // the whole is for the caller to limit
		return
	}
	if diff := cmp.Diff(argv, texts(words), cmpopts.EquateEmpty()); err != nil || diff != "" {
		t.Fatalf("%q: %v (-want +got):\n%s", line, err, diff)
	}
}

// FuzzRoundTrip covers each pair of encoder and reader. NUL separates the arguments.
func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"", "--a=b\x00--c=d e", "'\x00\"\x00\\", "%H\x00$A\x00${A}\x00`", ";\x00\\;\x00#\x00a\" #b", "\n\t\x01\ufeff", "X=a\x00Environment=\\"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, joined string) {
		argv := strings.Split(joined, "\x00")
		for _, rt := range routes {
			checkRoundTrip(t, rt, argv)
		}
		checkRoundTrip(t, route{"the program", systemd.ExecStart, systemd.ParseExecStart}, argv)
	})
}

func checkProblems(t *testing.T, problems kubeletargs.Problems) {
	t.Helper()
	for _, p := range problems {
		message := p.Error()
		if p.Code == "" || p.Offset < 0 || p.Text != "" && p.Offset > len(p.Text) || len(p.Cause) > 1500 || strings.Contains(message, "%!") || strings.Contains(p.Cause, "\n") {
			t.Fatalf("malformed problem %#v", p)
		}
	}
}

// fuzzReader checks that whatever a reader accepts is in place, and can be written again.
func fuzzReader(f *testing.F, rt route) {
	for _, tt := range faults {
		f.Add(strings.Replace(tt.text, "^", "", 1))
	}
	f.Add("[Service]\nEnvironment=\"X=a '\\x41 b' \\\n c\"\nExecStart=-/k $X ${X} $$ %%\n")
	f.Add("# a\nX='a' \nX=a \\\n \"b c\"\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		words, err := rt.decode(text)
		if checkProblems(t, kubeletargs.ProblemsOf(err)); err != nil {
			return
		}
		lines := 1 + strings.Count(text, "\n") + strings.Count(text, "\r") + strings.Count(text, "\x00")
		if i := slices.IndexFunc(words, func(w kubeletargs.Word) bool { return w.Line < 1 || w.Line > lines }); i >= 0 {
			t.Fatalf("%+v is on no line", words[i])
		}
		checkRoundTrip(t, rt, texts(words))
	})
}

func FuzzParseExecStart(f *testing.F)       { fuzzReader(f, routes[0]) }
func FuzzParseEnvironment(f *testing.F)     { fuzzReader(f, routes[1]) }
func FuzzParseEnvironmentFile(f *testing.F) { fuzzReader(f, routes[2]) }

func FuzzEditEnvironmentFile(f *testing.F) {
	for _, tt := range edits {
		f.Add(tt.text, "a b")
	}
	f.Add("0", "0\xc9")
	f.Fuzz(func(t *testing.T, text, arg string) {
		edited, err := systemd.EditEnvironmentFile(text, "X", []string{arg})
		if checkProblems(t, kubeletargs.ProblemsOf(err)); err != nil {
			return
		}
		if again, err := systemd.EditEnvironmentFile(edited, "X", []string{arg}); again != edited {
			t.Fatalf("a second edit of %q gave %q, %v", edited, again, err)
		}
		// Resolve gives words despite the faults of other lines.
		resolve := func(env, args string) []string {
			words, _ := systemd.Resolve(files{mainFile: run(args) + "EnvironmentFile=/e", "e": "\n" + env}.fs(), "k")
			return texts(words)
		}
		if got := resolve(edited, "$X"); got != nil && !slices.Equal(got, []string{"/k", arg}) {
			t.Fatalf("in %q, $X is %q", edited, got[1:])
		}
		const others = "${A} ${B} ${C}"
		if before, after := resolve(text, others), resolve(edited, others); before != nil && !slices.Equal(before, after) {
			t.Fatalf("in %q, other variables went from %q to %q", edited, before, after)
		}
	})
}

func FuzzResolve(f *testing.F) {
	for _, tt := range nodes {
		if len(tt.files[dropIn])+len(tt.files["etc/env"]) < 80 {
			f.Add(mainText, tt.files[dropIn], tt.files["etc/env"], tt.files[etc+"k.service"])
		}
	}
	f.Fuzz(func(t *testing.T, main, extra, env, other string) {
		node := files{mainFile: main, dropIn: extra, "etc/env": env, "a": other, "lib": "-> usr/lib"}
		if other != "" {
			node[etc+"k.service"] = other
		}
		words, problems := systemd.Resolve(node.fs(), "k")
		checkProblems(t, problems)
		if len(words) == 0 && problems.Err() == nil {
			t.Fatal("neither words nor an error")
		}
		for _, w := range words {
			if _, ok := node[w.File]; !ok || !fs.ValidPath(w.File) || w.Line < 1 || strings.Contains(w.Text, "\x00") {
				t.Fatalf("malformed word %+v", w)
			}
		}
	})
}
