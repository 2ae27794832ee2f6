package realwindows

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
)

// The machine's variables, and the arguments that they hold. It has none named UNSET.
var (
	variables = map[string]string{"A": `--v=3 "--root-dir=C:\my kubelet"`, "B": "--eviction-hard=memory.available<5%"}
	moreArgv  = []string{"--v=3", `--root-dir=C:\my kubelet`, "--eviction-hard=memory.available<5%"}
)

// commands are the words before kubelet's flags. The second is as OpenShift's Windows operator has it.
var commands = [][]string{
	{program},
	{`C:\k\kube-log-runner.exe`, `-log-file=C:\k\kubelet.log`, program},
	{`C:\k\Program Files\my wrapper.exe`, "-log-file", `C:\k\Program Files\5% of a.log`, "--", program},
}

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// newMachine returns a folder with the variables, and with Kubernetes's own kube-log-runner under two names.
func newMachine(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range []string{"kube-log-runner.exe", "Program Files/my wrapper.exe"} {
		build(t, "k8s.io/component-base/logs/kube-log-runner", filepath.Join(dir, name))
	}
	err := os.Mkdir(filepath.Join(dir, "variables"), 0o700)
	for name, value := range variables {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, "variables", name), []byte(value), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// A line that ends in variables is refused if, and only if, the service would get other arguments.
func TestAServiceBehindAWrapperGetsMoreFlags(t *testing.T) {
	target := flags.Target{Windows: true}
	end := must[formats.Template](t)(formats.ParseTemplate([]string{"$A", "$B"}, formats.Variables))
	var all []sample
	for i, seed := range flagstest.Seeds() {
		command, set := commands[i%len(commands)], flagstest.Set(seed, target)
		format := formats.Windows.With(command[0], command[1:]...)
		start, err := format.Encode(set, target)
		if errors.Is(err, kubeletargs.CannotCarry) {
			continue // for a variable within a value, as TestAServiceGetsWhatWeWrote has them
		}
		argv := must[[]string](t)(set.Argv(target))
		s := sample{line: must[string](t)(start, err) + " %A% %B%", argv: append(argv, moreArgv...)}

		line, writeErr := end.Over(set).Encode(format, target)
		_, readErr := format.DecodeTemplate("", []byte(s.line), 0)
		s.isRefused = errors.Is(writeErr, kubeletargs.CannotCarry)
		if s.isRefused != (readErr != nil) || !s.isRefused && line != s.line {
			t.Errorf("%s\nis written as %s, %v\nand read with %v", s.line, line, writeErr, readErr)
		}
		all = append(all, s)
	}
	// Unlike systemd, Windows does not take a variable that is not set for an empty one.
	all = append(all, sample{line: program + " %UNSET%", argv: []string{"%UNSET%"}})

	refused, withSigns := 0, 0
	for i, got := range startServices(t, newMachine(t), all) {
		s := all[i]
		switch {
		case slices.Equal(got, s.argv) == s.isRefused:
			t.Errorf("%s\nrefused: %t\n got %q\nwant %q", s.line, s.isRefused, got, s.argv)
		case s.isRefused:
			refused++
		case strings.Count(s.line, "%") > 2*len(variables):
			withSigns++
		}
	}
	t.Logf("%d lines: %d refused and altered, %d whole with percent signs of their own", len(all), refused, withSigns)
	if refused < 10 || withSigns < 5 {
		t.Error("too few samples are of one of the two kinds")
	}
}
