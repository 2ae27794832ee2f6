package flagstest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/installer/all"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Writer describes the code under test, which turns flags into text. Write and Format are required.
type Writer struct {
	// Write returns the text for a set. It may refuse the set, with an error that is or wraps
	// [kubeletargs.CannotCarry], [kubeletargs.Forbidden] or the error of Format's own encoder.
	// Any other error fails the test, since the set is valid.
	Write func(flags.Set) (string, error)

	// Format reads the text as the programs on its way to kubelet would. A service's command may end in
	// variables for more flags, such as $KUBELET_EXTRA_ARGS. The flags before those are compared.
	Format formats.Format

	// Target is the kubelet that accepts each set. Its waivers apply to what is read back.
	Target flags.Target

	// Flags names the flags that Write takes, without dashes. If it is empty, Write takes all
	// that [Set] gives. A flag that Set leaves out, such as config, is tested if it is named here.
	Flags []string

	// Want returns the flags that kubelet should get for a set, where Write is meant to add
	// flags of its own or to leave some out. If it is nil, kubelet should get the set itself.
	Want func(flags.Set) flags.Set
}

// Fuzz is the whole body of a fuzz test. It calls [Writer.Test] with the set of each of
// the [Seeds] and, under go test -fuzz, with those of the fuzzer's bytes.
// Of the seeds' failures it shows the shortest few. It also fails if Write refuses every seed,
// since nothing would then be tested.
func (w Writer) Fuzz(f *testing.F) {
	f.Helper()
	g, err := w.generator()
	if err == nil {
		err = w.testSeeds(g)
	}
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range Seeds() {
		f.Add(seed) // which has passed, and is where the fuzzer starts
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := w.test(g.set(data)); err != nil {
			t.Fatal(err)
		}
	})
}

// Test writes a set and reads the text back. It returns an error if kubelet would not get
// the flags that are wanted. The error is about as few of the set's flags as still fail.
// It shows those flags, what changed and the text, and so hides no secret.
//
// A refusal is safe, and no error. If it names flags, the rest are tested without them.
func (w Writer) Test(set flags.Set) error {
	if _, err := w.generator(); err != nil {
		return err
	}
	if err := set.Check(w.Target).Err(); err != nil {
		return err
	}
	_, err := w.test(set)
	return err
}

func (w Writer) generator() (generator, error) {
	if w.Write == nil {
		return generator{}, report.Errorf(kubeletargs.InvalidTarget, "the Writer has no Write function")
	}
	if _, err := formats.Parse(string(w.Format)); err != nil {
		return generator{}, err
	}
	for _, name := range w.Flags {
		if kubelet.ByFlag(name) == kubelet.None {
			return generator{}, report.Errorf(kubeletargs.UnknownFlag,
				"the Writer's Flags have %s, which is not the name of a flag without its dashes", report.Quote(name))
		}
	}
	return newGenerator(w.Target, w.Flags)
}

// maxShown bounds the failures of seeds that are shown, since one mistake often fails dozens.
const maxShown = 3

// testSeeds returns one error for all the seeds. It has the shortest failures, each about other flags.
func (w Writer) testSeeds(g generator) error {
	seeds := Seeds()
	shortest := map[string]string{} // by the flags at fault
	count, writesAny := 0, false
	for _, seed := range seeds {
		set := g.set(seed)
		if culprits, err := w.test(set); err != nil {
			count++
			names := strings.Join(culprits.Names(), " ")
			if other, has := shortest[names]; !has || len(err.Error()) < len(other) {
				shortest[names] = err.Error()
			}
		} else if !writesAny {
			written, _, err := w.write(set)
			writesAny = err == nil && len(written.Names()) > 0
		}
	}
	switch {
	case count > 0:
		byLength := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
		failures := slices.SortedFunc(maps.Values(shortest), byLength)
		shown := strings.Join(failures[:min(len(failures), maxShown)], "\n\n")
		return fmt.Errorf("%d of %d seeds fail, among them:\n\n%s", count, len(seeds), shown)
	case !writesAny:
		return errors.New("nothing is tested: Write refuses every seed, or the target has none of the Writer's Flags")
	}
	return nil
}

// test returns the smallest part of the set that it finds to fail, and its failure.
func (w Writer) test(set flags.Set) (flags.Set, error) {
	failure := w.roundTrip(set)
	// Dropping one flag may free another that it needed, so we go round until none can be dropped.
	for hasShrunk := failure != nil; hasShrunk; {
		hasShrunk = false
		for _, name := range set.Names() {
			smaller := set.Without(name)
			if !w.isValid(smaller) {
				continue
			}
			if err := w.roundTrip(smaller); err != nil {
				set, failure, hasShrunk = smaller, err, true
			}
		}
	}
	return set, failure
}

func (w Writer) isValid(set flags.Set) bool { return set.Check(w.Target).Err() == nil }

func (w Writer) roundTrip(set flags.Set) error {
	set, text, err := w.write(set)
	switch {
	case w.isRefusal(err, set):
		return nil
	case err != nil:
		return fmt.Errorf("the writer fails:\n%w\n%s", err, w.describe(set))
	}
	want := set
	if w.Want != nil {
		want = w.Want(set)
	}
	if err := want.Err(); err != nil {
		return fmt.Errorf("the Writer's Want fails: %w\n%s", err, w.describe(set))
	}
	got, err := w.read(text).Forgive(w.Target) // which returns each error that is not waived
	if err != nil {
		return fmt.Errorf("kubelet does not get the flags:\n%w\n%s\n%s", err, w.describe(set), section("written", text))
	}
	if changes := flags.Diff(want, got); len(changes) > 0 {
		return fmt.Errorf("kubelet gets other flags:\n%s%s\n%s", changes, w.describe(set), section("written", text))
	}
	return nil
}

// read returns the flags in a text, up to any variables for more flags, with the errors of reading it.
// A value has no placeholders here: a ${NAME} in one is a dollar sign that Write did not escape.
func (w Writer) read(text string) flags.Set {
	row, err := all.Installers.Format(string(w.Format))
	if err != nil || row.ParseTemplate == nil {
		set, _ := w.Format.Decode("", []byte(text))
		return set
	}
	set, _ := row.ReadTemplate("", text, 0)
	return opaque.As[flags.Set](set)
}

// write returns the text of a set, and the part of the set that the text is for. That lacks
// the flags that Write refused by name, so that one awkward value does not excuse the rest.
func (w Writer) write(set flags.Set) (flags.Set, string, error) {
	for {
		text, err := w.Write(set)
		if !w.isRefusal(err, set) {
			return set, text, err
		}
		rest := set
		for _, p := range kubeletargs.ProblemsOf(err) {
			rest = rest.Without(p.Flag)
		}
		if len(rest.Names()) == len(set.Names()) || !w.isValid(rest) {
			return set, "", err
		}
		set = rest
	}
}

// isRefusal reports whether an error of Write is one that a valid set may get.
func (w Writer) isRefusal(err error, set flags.Set) bool {
	if err == nil {
		return false
	}
	if errors.Is(err, kubeletargs.CannotCarry) || errors.Is(err, kubeletargs.Forbidden) {
		return true
	}
	// A format may add to the target, as with Windows or with an installer's own settings.
	_, formatErr := w.Format.Encode(set, w.Target)
	isShared := func(p kubeletargs.Problem) bool { return errors.Is(err, p.Code) }
	return slices.ContainsFunc(kubeletargs.ProblemsOf(formatErr), isShared)
}

// describe returns the arguments of a valid set, one on each line.
func (w Writer) describe(set flags.Set) string {
	argv, _ := set.Argv(w.Target)
	return section("given", strings.Join(argv, "\n"))
}

// section returns a title, and text that is indented below it.
func section(title, text string) string {
	if text == "" {
		return title + ": nothing"
	}
	return title + ":\n    " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n    ")
}
