package shells

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

// textsFile writes the samples' texts as a JSON array, in base64.
func textsFile(t *testing.T, samples []sample) string {
	t.Helper()
	texts := make([][]byte, len(samples))
	for i, s := range samples {
		texts[i] = []byte(s.text)
	}
	return write(t, t.TempDir(), "texts.json", string(must(json.Marshal(texts))))
}

// powerShell returns the output of testdata/read.ps1 for the samples.
func powerShell(t *testing.T, reader string, samples []sample) string {
	t.Helper()
	env := []string{
		"PATH=" + os.Getenv("PATH"), // for the launcher; the script empties it
		"HOME=" + t.TempDir(), "LC_ALL=C.UTF-8", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off",
	}
	stdout, stderr, err := run(t, env, programs.Path(t, "powershell/bin/pwsh"), "-NoProfile", "-NonInteractive",
		"-File", must(filepath.Abs("testdata/read.ps1")), reader, textsFile(t, samples), programs.Path(t, "printf"), mark)
	if err != nil || stderr != "" {
		t.Errorf("%v: %.1000s", err, stderr)
	}
	return stdout
}

func TestPowerShellAgreesOnSource(t *testing.T) {
	var samples []sample
	g := seeded(7)
	for len(samples) < 2000 {
		word := g.word()
		samples = append(samples, sample{must(windows.Literal(word)), []string{word}})
	}
	for len(samples) < 4000 {
		text := g.powerShellString()
		if word, err := windows.ParseLiteral(text); err == nil {
			samples = append(samples, sample{text, []string{word}})
		}
	}
	for len(samples) < 7000 {
		text := g.powerShellArray()
		if argv, err := windows.ParseArray(text); err == nil && (len(argv) > 1 || g.IntN(10) == 0) {
			samples = append(samples, sample{text, argv})
		}
	}
	compare(t, samples, powerShell(t, "Value", samples))
}

func TestPowerShellPassesArray(t *testing.T) {
	var samples []sample
	for g := seeded(8); len(samples) < 300; {
		argv := slices.DeleteFunc(g.argv(40), func(arg string) bool {
			_, err := windows.Array([]string{arg})
			// Only outside Windows does PowerShell match patterns, and these reach past the empty folder.
			return err != nil || strings.ContainsAny(arg, "*?[") && strings.ContainsAny(arg, `/\~.`)
		})
		samples = append(samples, sample{must(windows.Array(argv)), argv})
	}
	for _, passing := range []string{"Standard", "Legacy"} {
		t.Run(passing, func(t *testing.T) { compare(t, samples, powerShell(t, passing, samples)) })
	}
}

func TestPowerShellAltersWhatArrayRefuses(t *testing.T) {
	var samples []sample
	for _, arg := range []string{"", `a"b`, `"a b"`, `a\"b`, "--%", "~", "~/a", "\x1b~/a", "~\u200b/a"} {
		if _, err := windows.Array([]string{arg}); err == nil {
			t.Errorf("Array accepts %q", arg)
		}
		samples = append(samples, sample{must(windows.Literal(arg)), []string{arg}})
	}
	got := records(powerShell(t, "Legacy", samples))
	if len(got) != len(samples) {
		t.Fatalf("%d records for %d samples", len(got), len(samples))
	}
	for i, s := range samples {
		if slices.Equal(got[i], s.want) {
			t.Errorf("%s arrives unchanged", s.text)
		}
	}
}

// windowsLines returns n lines that Join wrote, and n others that Split accepts.
func windowsLines(seed uint64, n int) (samples []sample) {
	g := seeded(seed)
	for len(samples) < n {
		argv := g.argv(20)
		if line, err := windows.Join(argv); err == nil {
			samples = append(samples, sample{line, argv})
		}
	}
	for len(samples) < 2*n {
		line := g.windowsLine()
		if argv, err := windows.Split(line); err == nil {
			samples = append(samples, sample{line, argv})
		}
	}
	return samples
}

func TestDotNetAgreesOnLines(t *testing.T) {
	samples := windowsLines(9, 700)
	for i := range samples {
		samples[i].text = must(windows.Literal(samples[i].text))
	}
	compare(t, samples, powerShell(t, "ProcessStartInfo", samples))
}

// The parser behind os.Args is private and built only for Windows, so this test
// builds a program around its source in the Go installation.
func TestGoAgreesOnLines(t *testing.T) {
	goTool := programs.Path(t, "go")
	root := strings.TrimSpace(string(must(exec.Command(goTool, "env", "GOROOT").Output())))
	files := token.NewFileSet()
	var source strings.Builder
	source.WriteString(`package main
import ("encoding/json"; "os")
func main() {
	data, _ := os.ReadFile(os.Args[1])
	var lines [][]byte
	json.Unmarshal(data, &lines)
	for _, line := range lines {
		for _, word := range append([]string{os.Args[2]}, commandLineToArgv(string(line))...) {
			os.Stdout.WriteString(word + "\x00")
		}
	}
}`)
	for _, decl := range must(parser.ParseFile(files, filepath.Join(root, "src/os/exec_windows.go"), nil, 0)).Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && slices.Contains([]string{"commandLineToArgv", "readNextArg", "appendBSBytes"}, f.Name.Name) {
			source.WriteString("\n")
			if err := printer.Fprint(&source, files, f); err != nil {
				t.Fatal(err)
			}
		}
	}
	samples := windowsLines(10, 10000)
	stdout, stderr, err := run(t, os.Environ(), goTool, "run", write(t, t.TempDir(), "main.go", source.String()), textsFile(t, samples), mark)
	if err != nil {
		t.Fatalf("%v: %s", err, stderr)
	}
	compare(t, samples, stdout)
}
