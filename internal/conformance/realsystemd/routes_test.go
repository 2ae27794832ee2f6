package realsystemd_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	shell "mvdan.cc/sh/v3/syntax"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realsystemd"
	"github.com/kubeletargs/kubeletargs/systemd"
)

const argvsPerRoute = 2000

// awkward holds what some grammar on the way gives a meaning.
var awkward = []string{
	" ", "  ", "\t", "\n", "\r", "\r\n", "'", `"`, `\`, `\\`, `\n`, `\x41`, `\"`, `\;`, ";", "#", " #", "=",
	"%", "%%", "%H", "%n", "%2", "$", "$$", "$A", "${A}", "${", "}", "$(a)", "`", "!", "*", "~", "&", "|", "<", ">",
	"-", "@", ":", "+", "[", "]", "\x01", "\x1b", "\x7f", "\v", "\f", "é", "ā", "\u0085", "\u00a0", "\u2028", "\ufeff", "\ufffd", "’", "😀",
	"a", "7", "--v=2", "--node-labels=a=b,c=d", "memory.available<5%",
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// awkwardArgv returns arguments with none of the bytes in without.
func awkwardArgv(r *rand.Rand, without string) []string {
	argv := make([]string, r.IntN(7))
	for i := range argv {
		for range r.IntN(6) {
			if piece := pick(r, awkward...); !strings.ContainsAny(piece, without) {
				argv[i] += piece
			}
		}
	}
	return argv
}

func TestEachRouteCarriesAwkwardArguments(t *testing.T) {
	routes := []struct {
		name    string
		without string
		inFile  bool
		encode  func(name string, argv []string) (string, error)
	}{
		{"ExecStart", "", false, func(_ string, argv []string) (string, error) {
			return systemd.ExecStart(append([]string{"/usr/bin/kubelet"}, argv...))
		}},
		{"Environment", "", false, systemd.Environment},
		{"EnvironmentWords", "", false, func(name string, argv []string) (string, error) {
			words, err := systemd.EnvironmentWords(argv)
			return "Environment='" + name + "=" + words + "'", err
		}},
		{"EnvironmentFile", "\r\n", true, systemd.EnvironmentFile},
		{"EnvironmentFileWord", "\r\n", true, func(name string, argv []string) (string, error) {
			line := name + "=first"
			for _, arg := range argv[1:] {
				word, err := systemd.EnvironmentFileWord(arg)
				if err != nil {
					return "", err
				}
				line += " " + word
			}
			return line, nil
		}},
	}
	for seed, route := range routes {
		t.Run(route.name, func(t *testing.T) {
			t.Parallel()
			const perUnit = 50
			r := rand.New(rand.NewPCG(1, uint64(seed)))
			files := map[string]string{}
			var units, lines []string
			var want [][]string
			for u := range argvsPerRoute / perUnit {
				unit, env := fmt.Sprintf("[Service]\nEnvironment=A=wrong\nEnvironmentFile=/etc/env%d\n", u), ""
				for i := range perUnit {
					name, argv := fmt.Sprint("V", i), awkwardArgv(r, route.without)
					if route.name == "EnvironmentFileWord" {
						argv = slices.Insert(argv, 0, "first")
					}
					line, err := route.encode(name, argv)
					if err != nil {
						t.Fatalf("%q: %v", argv, err)
					}
					if route.inFile {
						env += line + "\n"
					} else {
						unit += line + "\n"
					}
					if route.name != "ExecStart" {
						unit += "ExecStart=/usr/bin/kubelet $" + name + "\n"
					}
					want, lines = append(want, argv), append(lines, line)
				}
				units = append(units, fmt.Sprintf("u%d.service", u))
				files["etc/systemd/system/"+units[u]], files[fmt.Sprint("etc/env", u)] = unit, env
			}
			runs, log := realsystemd.Run(t, realsystemd.Node{Files: files}, units...)
			got := slices.Concat(runs...)
			if len(got) != len(want) || strings.Contains(log, ".service:") {
				t.Fatalf("systemd ran %d commands of %d; its log:\n%s", len(got), len(want), log)
			}
			for i := range want {
				if diff := cmp.Diff(want[i], got[i], cmpopts.EquateEmpty()); diff != "" {
					t.Errorf("%q (-want +got):\n%s", lines[i], diff)
				}
			}
		})
	}
}

func TestLongestArgumentAndVariableArrive(t *testing.T) {
	const longest = 128<<10 - 1
	arg, value := strings.Repeat("%", longest), strings.Repeat("%", longest-len("V="))
	command, err := systemd.ExecStart([]string{"/usr/bin/kubelet", arg})
	if err != nil {
		t.Fatal(err)
	}
	variable, err := systemd.Environment("V", []string{value})
	if err != nil {
		t.Fatal(err)
	}
	expand := "\nExecStart=/usr/bin/kubelet $V\n"
	runs, _ := realsystemd.Run(t, realsystemd.Node{Files: map[string]string{
		"etc/systemd/system/fits.service":     "[Service]\n" + command + "\n" + variable + expand,
		"etc/systemd/system/argument.service": "[Service]\n" + command + "x\n",
		"etc/systemd/system/variable.service": "[Service]\n" + variable + "x" + expand,
	}}, "fits.service", "argument.service", "variable.service")
	if !cmp.Equal(runs, [][][]string{{{arg}, {value}}, nil, nil}) {
		t.Errorf("the units ran %d, %d and %d commands; want 2 with their arguments, 0 and 0", len(runs[0]), len(runs[1]), len(runs[2]))
	}
}

func TestShellsSourceTheValueThatSystemdReads(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	var env, names strings.Builder
	for i := range argvsPerRoute {
		line, err := systemd.EnvironmentFile(fmt.Sprint("V", i), awkwardArgv(r, "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		env.WriteString(line + "\n")
		fmt.Fprintf(&names, ` "${V%d}"`, i)
	}
	requirePlainAssignments(t, env.String())
	want := realsystemd.Argv(t, map[string]string{
		"etc/env":                            env.String(),
		"etc/systemd/system/kubelet.service": "[Service]\nEnvironmentFile=/etc/env\nExecStart=/usr/bin/kubelet" + names.String(),
	})
	file := filepath.Join(t.TempDir(), "env")
	if err := os.WriteFile(file, []byte(env.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"dash", "bash", "busybox sh", "zsh", "ksh"} {
		t.Run(name, func(t *testing.T) {
			argv := append(strings.Fields(name), "-c", `. "$1"; printf '%s\0'`+names.String(), "sh", file)
			cmd := exec.Command(programs.Path(t, argv[0]), argv[1:]...)
			cmd.Dir, cmd.Env = t.TempDir(), []string{"PATH="}
			out, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %.200q", err, out)
			}
			if diff := cmp.Diff(want, strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")); diff != "" {
				t.Errorf("(-systemd +shell):\n%s", diff)
			}
		})
	}
}

// requirePlainAssignments keeps from the shells any text that would run something.
func requirePlainAssignments(t *testing.T, text string) {
	t.Helper()
	file, err := shell.NewParser().Parse(strings.NewReader(text), "env")
	if err != nil {
		t.Fatal(err)
	}
	shell.Walk(file, func(node shell.Node) bool {
		switch node := node.(type) {
		case nil, *shell.File, *shell.Stmt, *shell.Assign, *shell.Word, *shell.DblQuoted, *shell.Lit:
		case *shell.CallExpr:
			if len(node.Args) > 0 {
				t.Fatalf("%s: a command", node.Pos())
			}
		default:
			t.Fatalf("%s: %T", node.Pos(), node)
		}
		return true
	})
}
