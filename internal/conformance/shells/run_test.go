package shells

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
)

// A shell is a command that runs the script named after it.
type shell []string

var (
	bash   = shell{"bash"}
	yash   = shell{"yash"}
	shells = []shell{{"dash"}, bash, {"zsh", "-f"}, {"busybox", "sh"}, {"mksh"}, {"ksh"}, yash}
)

func eachShell(t *testing.T, test func(*testing.T, shell)) {
	t.Helper()
	for _, sh := range shells {
		t.Run(sh[0], func(t *testing.T) { test(t, sh) })
	}
}

// mark starts each argv in a script's output. No test input holds it.
const mark = "MARK"

// printer defines a function p that prints its arguments, for [records].
func (sh shell) printer() string {
	if sh[0] == "mksh" { // which has no printf of its own
		return "p() { print -rN -- " + mark + ` "$@"; }` + "\n"
	}
	return `p() { printf '%s\000' ` + mark + ` "$@"; }` + "\n"
}

// run runs a script in an empty folder. PATH is empty and the locale is
// C.UTF-8, unless env says otherwise.
func (sh shell) run(t *testing.T, script string, env ...string) (stdout, stderr string, err error) {
	t.Helper()
	file := write(t, t.TempDir(), "script", script)
	env = append([]string{"PATH=", "LC_ALL=C.UTF-8", "HOME=/nonexistent"}, env...)
	return run(t, env, programs.Path(t, sh[0]), append(slices.Clone(sh[1:]), file)...)
}

func run(t *testing.T, env []string, program string, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	var out, errOut bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = t.TempDir(), env, &out, &errOut
	err = cmd.Run()
	return out.String(), errOut.String(), err
}

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// records splits output that has NUL after each word and mark before each argv.
func records(output string) (argvs [][]string) {
	for _, record := range strings.Split(output, mark+"\x00")[1:] {
		words := strings.Split(record, "\x00")
		argvs = append(argvs, words[:len(words)-1])
	}
	return argvs
}

// A sample is a text, and the words that its reader should find in it.
type sample struct {
	text string
	want []string
}

// compare checks that output has one record for each sample, with its words.
func compare(t *testing.T, samples []sample, output string) {
	t.Helper()
	got, wrong := records(output), 0
	for i, s := range samples[:min(len(samples), len(got))] {
		if !slices.Equal(got[i], s.want) {
			t.Errorf("%+q\nis read as %+q\n      want %+q", s.text, got[i], s.want)
			if wrong++; wrong == 10 {
				t.FailNow()
			}
		}
	}
	if len(got) < len(samples) {
		t.Errorf("no output from sample %d on: %+q", len(got), samples[len(got)].text)
	} else if len(got) > len(samples) {
		t.Errorf("%d records for %d samples", len(got), len(samples))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
