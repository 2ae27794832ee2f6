package flagstest_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/shellquote"
)

var target = flags.Target{Version: "1.34"}

// failures returns what the seeds alone find in a writer.
func failures(w flagstest.Writer) (errs []error) {
	for _, seed := range flagstest.Seeds() {
		if err := w.Test(flagstest.Set(seed, w.Target)); err != nil {
			errs = append(errs, err)
		}
	}
	return errs
}

// A wrapper is a small writer that makes one mistake, or else does not.
type wrapper func(set flags.Set, isWrong bool) (string, error)

// joinsWithSpaces builds a command line, in which a space then splits a flag.
func joinsWithSpaces(set flags.Set, isWrong bool) (string, error) {
	argv, err := set.Argv(target)
	for i, arg := range argv {
		argv[i], _ = shellquote.Quote(arg)
		if isWrong && !strings.ContainsAny(arg, `'"\$`+"`*?[]{}~!<>|&;()#^") { // it forgets only the space
			argv[i] = arg
		}
	}
	return strings.Join(argv, " "), err
}

// quotesForABareVariable quotes for a shell, though the script expands a bare ${flags},
// which splits at spaces and removes no quotes. It returns the arguments that come of that.
func quotesForABareVariable(set flags.Set, isWrong bool) (string, error) {
	argv, err := set.Argv(target)
	variable := strings.Join(argv, " ")
	if strings.Count(variable, " ") >= len(argv) {
		return "", kubeletargs.CannotCarry // a value has a space
	}
	if sysctls, _ := set.Get("allowed-unsafe-sysctls"); isWrong && sysctls != "" {
		quoted, _ := shellquote.Quote(sysctls)
		variable = strings.Replace(variable, "sysctls="+sysctls, "sysctls="+quoted, 1)
	}
	words, _ := json.Marshal(strings.Split(variable, " "))
	return string(words), err
}

// quotesInAList quotes the labels in a list of arguments, which no shell reads.
func quotesInAList(set flags.Set, isWrong bool) (string, error) {
	pairs, err := set.Pairs(target)
	args := []string{}
	for _, pair := range pairs {
		if isWrong && pair.Name == "node-labels" {
			pair.Value = `"` + pair.Value + `"`
		}
		args = append(args, "--"+pair.Name+"="+pair.Value)
	}
	list, _ := json.Marshal(args)
	return string(list), err
}

// leavesABooleanBare writes YAML in which true and false are booleans, where kubeadm wants strings.
func leavesABooleanBare(set flags.Set, isWrong bool) (string, error) {
	registration, err := formats.Kubeadm.Registration(set, target)
	text, _ := json.Marshal(map[string]any{"nodeRegistration": registration})
	if isWrong {
		return strings.NewReplacer(`"true"`, "true", `"false"`, "false").Replace(string(text)), err
	}
	return string(text), err
}

// omitsEmptyTaints does what omitempty does to a plain slice, and so turns "no taints" into "unset".
func omitsEmptyTaints(set flags.Set, isWrong bool) (string, error) {
	registration, err := formats.Kubeadm.Registration(set, target)
	if isWrong && registration.Taints != nil && len(*registration.Taints) == 0 {
		registration.Taints = nil
	}
	text, _ := json.Marshal(map[string]any{"nodeRegistration": registration})
	return string(text), err
}

// forgetsSpecifiers writes a unit's line without doubling a percent sign.
func forgetsSpecifiers(set flags.Set, isWrong bool) (string, error) {
	line, err := formats.ExecStart.Encode(set, target)
	if isWrong {
		line = strings.ReplaceAll(line, "%%", "%")
	}
	return line, err
}

// quotesAsGo takes Go's quotes for a shell's, within which a shell still expands variables.
func quotesAsGo(set flags.Set, isWrong bool) (string, error) {
	if !isWrong {
		return formats.Shell.Encode(set, target)
	}
	argv, err := set.Argv(target)
	for i, arg := range argv {
		argv[i] = strconv.Quote(arg)
	}
	return strings.Join(argv, " "), err
}

func TestTheSeedsAloneExposeEachWrongWrapper(t *testing.T) {
	for name, c := range map[string]struct {
		write  wrapper
		format formats.Format
		says   []string // what one of the failures must hold
	}{
		"a space splits a flag":         {joinsWithSpaces, formats.Shell, []string{"is not a flag"}},
		"kubelet receives the quotes":   {quotesForABareVariable, formats.Argv, []string{"literal quote", "kernel.shm*"}},
		"no shell reads a list":         {quotesInAList, formats.Argv, []string{"literal quote", "--node-labels"}},
		"a boolean stands for a string": {leavesABooleanBare, formats.Kubeadm, []string{`"value":true`}},
		"no taints become unset":        {omitsEmptyTaints, formats.Kubeadm, []string{`- --register-with-taints=""`}},
		"systemd expands a percent":     {forgetsSpecifiers, formats.ExecStart, []string{"%H"}},
		"a shell expands a variable":    {quotesAsGo, formats.Shell, []string{"$HOME"}},
	} {
		t.Run(name, func(t *testing.T) {
			writer := func(isWrong bool) flagstest.Writer {
				write := func(set flags.Set) (string, error) { return c.write(set, isWrong) }
				return flagstest.Writer{Write: write, Format: c.format, Target: target}
			}
			if errs := failures(writer(false)); errs != nil {
				t.Errorf("without the mistake, %d seeds fail:\n%v", len(errs), errs[0])
			}
			errs := failures(writer(true))
			saysAll := func(err error) bool {
				return !slices.ContainsFunc(c.says, func(text string) bool { return !strings.Contains(err.Error(), text) })
			}
			if !slices.ContainsFunc(errs, saysAll) {
				t.Errorf("no failure has %q:\n%.2000v", c.says, errors.Join(errs...))
			}
			t.Logf("%d seeds fail", len(errs))
		})
	}
}

func TestOneMistakeGivesAShortReport(t *testing.T) {
	write := func(set flags.Set) (string, error) { return forgetsSpecifiers(set, true) }
	err := flagstest.Writer{Write: write, Format: formats.ExecStart, Target: target}.TestSeeds()
	tc.Mentions(t, err, "of 128 seeds fail")
	if shown := strings.Count(err.Error(), "written:"); shown != 3 {
		t.Errorf("%d failures are shown:\n%v", shown, err)
	}
}

func mustParse(t testing.TB, argv ...string) flags.Set {
	t.Helper()
	set, err := flags.Parse(argv)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func writeShell(set flags.Set) (string, error) { return formats.Shell.Encode(set, target) }

func TestARefusalByNameExcusesOnlyThatFlag(t *testing.T) {
	w := flagstest.Writer{Format: formats.Shell, Write: func(set flags.Set) (string, error) {
		if err := set.Forbid("root-dir"); err != nil {
			return "", fmt.Errorf("checking the pool: %w", err)
		}
		return writeShell(set.Without("max-pods"))
	}}
	if err := w.Test(mustParse(t, "--root-dir=/a", "--v=2")); err != nil {
		t.Error(err)
	}
	tc.Mentions(t, w.Test(mustParse(t, "--root-dir=/a", "--max-pods=1")), "- --max-pods=1")
}

func TestAWriterMayRefuseWhatItsFormatDoes(t *testing.T) {
	set := mustParse(t, "--housekeeping-interval=1s") // which only the Linux kubelet has
	refuse := func(set flags.Set) (string, error) {
		_, err := formats.Windows.Encode(set, target)
		return "", err
	}
	encode := func(set flags.Set) (string, error) { return formats.Windows.Encode(set, target) }
	if err := (flagstest.Writer{Write: encode, Format: formats.Windows, Target: target}).Test(set); err != nil {
		t.Error(err)
	}
	err := flagstest.Writer{Write: refuse, Format: formats.Shell, Target: target}.Test(set)
	tc.Mentions(t, err, "the writer fails")
}

func FuzzAWriterThatEndsInAVariable(f *testing.F) {
	flagstest.Writer{Format: formats.ExecStart, Write: func(set flags.Set) (string, error) {
		line, err := formats.ExecStart.Encode(set, flags.Target{})
		return line + " $KUBELET_EXTRA_ARGS", err
	}}.Fuzz(f)
}

func TestAVariableHidesNoMistakeOfAWriter(t *testing.T) {
	for _, c := range []struct {
		format               formats.Format
		line, value, mention string
	}{
		{formats.ExecStart, "ExecStart=kubelet %s", "/a $HOME", `"/a $HOME" -> /a`},
		{formats.ExecStart, "ExecStart=kubelet %s $MORE", "/a${HOME}", "does not assign HOME"},
		{formats.Windows, "kubelet.exe %s", "/a %PATH%", `"/a %PATH%" -> /a`},
		{formats.Windows, "kubelet.exe %s %%MORE%%", "/5%", "would not be replaced"},
	} {
		w := flagstest.Writer{Format: c.format, Write: func(set flags.Set) (string, error) {
			argv, err := set.Argv(target)
			return fmt.Sprintf(c.line, strings.Join(argv, " ")), err
		}}
		if err := w.Test(mustParse(t, "--v=2")); err != nil {
			t.Error(err)
		}
		tc.Mentions(t, w.Test(mustParse(t, "--root-dir="+c.value)), c.mention)
	}
}

func TestAFailureKeepsTheFlagsThatItsFlagNeeds(t *testing.T) {
	w := flagstest.Writer{Format: formats.Shell, Write: func(set flags.Set) (string, error) {
		line, err := writeShell(set)
		return strings.ReplaceAll(line, "5%", "6%"), err
	}}
	err := w.Test(mustParse(t, "--eviction-soft=pid.available<5%", "--eviction-soft-grace-period=pid.available=1s", "--v=2"))
	tc.Mentions(t, err, "~ --eviction-soft pid.available: 5% -> 6%", "--eviction-soft-grace-period")
	if strings.Contains(err.Error(), "--v=2") {
		t.Errorf("a flag that has no part in it is shown:\n%v", err)
	}
}

func TestAWriterThatCannotBeTestedIsAnError(t *testing.T) {
	failsWith := func(err error) func(flags.Set) (string, error) {
		return func(flags.Set) (string, error) { return "", err }
	}
	fails := func(set flags.Set) flags.Set {
		set, _ = set.With("v", "x")
		return set
	}
	set := mustParse(t, "--v=2")
	for want, w := range map[string]flagstest.Writer{
		"no Write":   {Format: formats.Shell},
		"format":     {Write: writeShell},
		"latest":     {Write: writeShell, Format: formats.Shell, Target: flags.Target{Version: "latest"}},
		`"--v"`:      {Write: writeShell, Format: formats.Shell, Flags: []string{"--v"}},
		"Want fails": {Write: writeShell, Format: formats.Shell, Want: fails},
		"disk full":  {Write: failsWith(errors.New("disk full")), Format: formats.Shell},
	} {
		tc.Mentions(t, w.Test(set), want)
	}
	tc.Mentions(t, flagstest.Writer{Write: writeShell, Format: formats.Shell}.Test(fails(set)), "--v")

	for _, w := range []flagstest.Writer{
		{Write: failsWith(kubeletargs.CannotCarry), Format: formats.Shell},
		{Write: writeShell, Format: formats.Shell, Flags: []string{"network-plugin"}},
	} {
		tc.Mentions(t, w.TestSeeds(), "nothing is tested")
	}
}

func TestAFlagThatSetLeavesOutIsTestedIfItIsNamed(t *testing.T) {
	for _, name := range []string{"config", "config-dir", "help", "version", "runonce"} {
		w := flagstest.Writer{Write: writeShell, Format: formats.Shell, Target: target, Flags: []string{name, "v"}}
		if err := w.TestSeeds(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		w.Write = func(set flags.Set) (string, error) { return writeShell(set.Without(name)) }
		tc.Mentions(t, w.TestSeeds(), "- --"+name)
	}
}

// FuzzAWriterOfLabels has a writer that takes one flag, and adds one of its own.
func FuzzAWriterOfLabels(f *testing.F) {
	own := mustParse(f, "--kubeconfig=/k")
	flagstest.Writer{
		Write: func(set flags.Set) (string, error) {
			return writeShell(own.WithLabels(set.Labels()))
		},
		Format: formats.Shell,
		Flags:  []string{"node-labels"},
		Want:   func(set flags.Set) flags.Set { return flags.Merge(own, set) },
	}.Fuzz(f)
}

func BenchmarkWriterTest(b *testing.B) {
	for name, isWrong := range map[string]bool{"passes": false, "fails": true} {
		write := func(set flags.Set) (string, error) { return forgetsSpecifiers(set, isWrong) }
		w := flagstest.Writer{Write: write, Format: formats.ExecStart, Target: target}
		for _, size := range []int{16, 1 << 20} {
			set, _ := flagstest.Set(noise(1, size), target).With("provider-id", "%H")
			b.Run(fmt.Sprint(name, "/", len(set.Names()), "flags"), func(b *testing.B) {
				for b.Loop() {
					if err := w.Test(set); (err != nil) != isWrong {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
