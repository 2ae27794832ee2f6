package testcases

import (
	"fmt"
	"runtime"
	"testing"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs"
)

// A Value is a label list, taint list, sysctl list or selector.
type Value[T any] interface {
	fmt.Stringer
	Equal(T) bool
	IsZero() bool
}

// RunValues checks parse against the cases of a kind, and then the given ones.
func RunValues[T Value[T]](t *testing.T, kind string, parse func(string) (T, error), more ...Case) {
	for _, c := range append(Values(t, kind), more...) {
		t.Run(c.Why, func(t *testing.T) {
			got, err := parse(c.In[0])
			switch {
			case c.Refuse != nil:
				Mentions(t, err, c.Refuse...)
			case err != nil || got.String() != c.Want[0]:
				t.Errorf("got %q, %v; want %q", got, err, c.Want[0])
			}
		})
	}
}

// Gives returns the case of a text and its canonical form.
func Gives(why, in, want string) Case { return Case{Why: why, In: Texts{in}, Want: Texts{want}} }

// Refused returns the case of a text and what its error must mention.
func Refused(why, in string, mentions ...string) Case {
	return Case{Why: why, In: Texts{in}, Refuse: mentions}
}

// FuzzValues checks that canonical text parses to the same value, and that
// problems are well formed and have fixes that parse.
func FuzzValues[T Value[T]](f *testing.F, kind string, parse func(string) (T, error)) {
	for _, c := range Values(f, kind) {
		f.Add(c.In[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := parse(text)
		if err != nil {
			if _, again := parse(v.String()); again == nil {
				t.Errorf("%q gives %q with an error", text, v)
			}
			for _, p := range WellFormed(t, err) {
				if _, err := parse(p.Fix); p.Fix != "" && err != nil {
					t.Errorf("the fix for %q does not parse: %v", text, err)
				}
			}
			return
		}
		if again, err := parse(v.String()); err != nil || !again.Equal(v) || again.String() != v.String() {
			t.Errorf("%q gives %q, which gives %q, %v", text, v, again, err)
		}
	})
}

// WellFormed returns the problems of err, having checked that they are few, short and printable.
func WellFormed(t testing.TB, err error) []kubeletargs.Problem {
	t.Helper()
	problems, ok := err.(kubeletargs.Problems) //nolint:errorlint // the promise is of this very type
	if !ok || len(problems) == 0 || len(problems) > 51 {
		t.Fatalf("got a %T of %d problems: %v", err, len(problems), err)
	}
	for _, p := range problems {
		message := p.Error()
		if p.Code == "" || p.Cause == "" || p.Warning || len(message) > 4000 || len(p.Excerpt()) > 1000 || !utf8.ValidString(message) {
			t.Errorf("a malformed problem: %#v", p)
		}
		for _, r := range message {
			if r < ' ' || r == 0x7f {
				t.Fatalf("a control character in %q", message)
			}
		}
	}
	return problems
}

// Allocated returns the bytes that f allocates, which unlike its time is the same on every run.
func Allocated(f func()) uint64 {
	// Two collections empty every pool, so that the result does not depend on what ran before.
	runtime.GC()
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// Allocations returns how often work allocates once its pools are warm. It is the least of many
// runs, because under -race a pool drops a quarter of what it is given.
func Allocations(work func()) int {
	least := testing.AllocsPerRun(1, work)
	for range 50 {
		least = min(least, testing.AllocsPerRun(1, work))
	}
	return int(least)
}
