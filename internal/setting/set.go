package setting

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Set is an immutable set of flags, with the errors and warnings of reading
// them. Only a waiver removes an error from a set. The zero Set has no flags.
//
// Its values lie behind a pointer, so that no verb of package fmt can print them.
type Set struct {
	_     [0]func() // sets are compared with Equal
	state *atomic.Pointer[contents]
}

type contents struct {
	given    []Given             // in order of name
	preset   *carried            // see [Set.WithPreset]
	files    *configfile.Files   // see [Set.WithFiles]
	wrapper  *kubeletargs.Source // see [Set.WithWrapper]
	problems kubeletargs.Problems
	layers   []Set // in place of all but the problems, until a merge is first read
	mayClash bool  // a merge with it may itself be an error
}

func newSet(c contents) Set {
	c.mayClash = false
	for i := range c.given {
		c.mayClash = c.mayClash || c.given[i].mayClash()
	}
	s := Set{state: new(atomic.Pointer[contents])}
	s.state.Store(&c)
	return s
}

// Of returns a set of the given flags, whose names differ and are in order.
func Of(given ...Given) Set { return newSet(contents{given: given}) }

// Failed returns a set with no flags, and a copy of the problems of err. No waiver lifts
// them, since the set does not hold what kubelet would make of the input.
func Failed(err error) Set {
	problems := slices.Clone(kubeletargs.ProblemsOf(err))
	for i := range problems {
		problems[i].Strict = false
	}
	return newSet(contents{problems: problems})
}

// unmerged returns the contents as they are, which is enough for the problems.
func (s Set) unmerged() *contents {
	if s.state == nil {
		return &contents{}
	}
	return s.state.Load()
}

func (s Set) contents() contents {
	c := *s.unmerged()
	if c.layers == nil {
		return c
	}
	merged := merge(c.layers, c.problems)
	s.state.Store(&merged) // readers that race store equal results
	return merged
}

// Given returns the flags in order of name. The caller must not change them.
func (s Set) Given() []Given { return s.contents().given }

// Problems returns the errors and warnings of reading s. The caller must not change them.
func (s Set) Problems() kubeletargs.Problems { return s.unmerged().problems }

// Err returns the errors of reading s, or nil.
func (s Set) Err() error { return s.Problems().Err() }

// Find returns the flag with the plain name, or nil.
func (s Set) Find(name string) *Given { return find(s.Given(), name) }

func find(given []Given, name string) *Given {
	i := sort.Search(len(given), func(i int) bool { return given[i].Name >= name })
	if i == len(given) || given[i].Name != name {
		return nil
	}
	return &given[i]
}

// Get returns the flag of a setting, or nil.
func (s Set) Get(setting kubelet.Setting) *Given { return s.Find(setting.FlagName()) }

// Args returns the canonical arguments. It does not check them.
func (s Set) Args() []Arg {
	given := s.Given()
	args := make([]Arg, 0, len(given))
	for i := range given {
		args = given[i].AppendArgs(args)
	}
	return args
}

// Edit returns s with a copy of each flag as edit leaves it, and without those for
// which it returns false. edit must not change a name, or what a slice holds.
func (s Set) Edit(edit func(*Given) (keep bool)) Set {
	apply := func(given []Given) []Given {
		kept := make([]Given, 0, len(given))
		for _, g := range given {
			kept = append(kept, g)
			if !edit(&kept[len(kept)-1]) {
				kept = kept[:len(kept)-1]
			}
		}
		return kept
	}
	c := s.contents()
	c.given = apply(c.given)
	c.preset = c.preset.withDefaultTaints(apply(c.preset.defaultTaints()))
	return newSet(c)
}

// WithProblems returns s with its problems as change leaves them.
func (s Set) WithProblems(change func(kubeletargs.Problems) kubeletargs.Problems) Set {
	c := s.contents()
	c.problems = change(c.problems)
	return newSet(c)
}

// WithWrapper returns s as read from a command that starts kubelet through another program, which stands at the source.
// That is no part of the flags, so it counts for neither [Set.Equal] nor [Set.Hash].
func (s Set) WithWrapper(at kubeletargs.Source) Set {
	c := s.contents()
	c.wrapper = &at
	return newSet(c)
}

// Wrapper returns the source that [Set.WithWrapper] gave the highest layer of s that has one, or nil.
func (s Set) Wrapper() *kubeletargs.Source { return s.contents().wrapper }

// Without returns s without the flags that have the plain names.
func (s Set) Without(names ...string) Set {
	return s.Edit(func(g *Given) bool { return !slices.Contains(names, g.Name) })
}

// Put returns s with the flags of over in place of its own. Each keeps the marks of the
// one that it replaces, unless it is an empty list, which is meant to leave nothing.
func (s Set) Put(over Set) Set {
	marked := over.Edit(func(g *Given) bool {
		if old := s.Find(g.Name); old != nil && !g.isEmptyList() {
			g.Marks |= old.Marks
		}
		return true
	})
	return Merge(s.Edit(func(g *Given) bool { return over.Find(g.Name) == nil }), marked)
}

// Equal reports whether s and other have the same flags, config files and errors, and merge alike.
func (s Set) Equal(other Set) bool {
	alike := func(a, b Given) bool {
		return a.Same(&b) && a.Replaces == b.Replaces && a.Blank == b.Blank && a.Marks == b.Marks
	}
	a, b := s.contents(), other.contents()
	return slices.EqualFunc(a.given, b.given, alike) &&
		slices.EqualFunc(a.preset.defaultTaints(), b.preset.defaultTaints(), alike) &&
		s.fingerprint() == other.fingerprint() &&
		slices.Equal(kubeletargs.ProblemsOf(a.problems.Err()), kubeletargs.ProblemsOf(b.problems.Err()))
}

func (s Set) fingerprint() string {
	files := s.Files()
	return files.Fingerprint()
}

// Hash returns a hash of what [Set.Equal] compares, or the errors of a failed set.
// Callers store it, so the text that is hashed must never change.
func (s Set) Hash() (uint64, error) {
	var b strings.Builder
	c := s.contents()
	for i := range c.given {
		c.given[i].writeHashed(&b)
	}
	for _, taints := range c.preset.defaultTaints() {
		b.WriteString("implied\x00")
		taints.writeHashed(&b)
	}
	return list.Hash(b.String() + s.fingerprint()), s.Err()
}

// writeHashed writes g's arguments, and then whatever else decides how it is merged or written.
func (g *Given) writeHashed(b *strings.Builder) {
	for _, arg := range g.AppendArgs(nil) {
		// A placeholder is marked, since the same text taken literally is written differently.
		arg.Value = hole.Literal(arg.Value.Spell(func(placeholder string) string { return "\x00" + placeholder }))
		b.WriteString(arg.String() + "\x00")
	}
	if g.Replaces != g.isEmptyList() { // as a rule, only an empty list replaces
		b.WriteString("replaces " + strconv.FormatBool(g.Replaces) + "\x00")
	}
	if g.Blank {
		b.WriteString("blank\x00")
	}
	if g.Marks != 0 {
		b.WriteString("marks " + strconv.Itoa(int(g.Marks)) + "\x00")
	}
}

// String returns the arguments for people to read, one on each line.
func (s Set) String() string {
	var lines []string
	given := s.Given()
	for i := range given {
		for _, arg := range given[i].AppendArgs(nil) {
			line := "--" + arg.Name
			if !arg.Bare {
				line += "=" + given[i].Shown(arg.Value.String())
			}
			lines = append(lines, line)
		}
	}
	if s.Err() != nil {
		lines = append(lines, report.Invalid)
	}
	return strings.Join(lines, "\n")
}

// GoString returns what %#v prints of a public type that is a Set.
func (s Set) GoString(typeName string) string {
	return typeName + "(" + strconv.Quote(s.String()) + ")"
}
