package flags

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

// A Set is an immutable set of kubelet flags, safe to share. The zero Set has no
// flags. A flag with an empty value is present, which differs from absent. Methods
// take a flag's name with or without its dashes.
//
// A Set that is returned with an error has failed, and so has every set that is
// made from it. [Set.Check] lists the error among the other problems, and
// [Set.Argv] and every encoder refuse, so one check at the end is enough. Only
// a waiver can lift an error; see [Set.Forgive].
type Set struct{ box }

type box = opaque.Box[setting.Set]

func setOf(s setting.Set) Set { return Set{opaque.Of(s)} }

func (s Set) inner() setting.Set { return *opaque.Within(&s.box) }

// finish returns a set together with its error.
func finish(s setting.Set) (Set, error) { return setOf(s), s.Err() }

// Err returns the errors that s, or a set that it was made from, was returned with.
func (s Set) Err() error { return s.inner().Err() }

// Names returns the names of the flags, without dashes, in order. Those of a failed
// set include the flags at fault.
func (s Set) Names() []string {
	given := s.inner().Given()
	names := make([]string, len(given))
	for i := range given {
		names[i] = given[i].Name
	}
	for _, p := range kubeletargs.ProblemsOf(s.Err()) {
		if p.Flag != "" {
			names = append(names, p.Flag)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Get returns a flag's canonical value, and whether s has the flag. If the flag
// takes several arguments, their values are joined by commas. [Set.With] takes the
// value back. Where a flag's grammar is not known, only [Set.Argv] can say that it is
// repeated or has no value. For a flag's keys and values, use [MapOf].
//
// A failed set cannot tell that a flag is absent, so it returns "<invalid>" and true
// for any name, unless it read that flag without fault.
func (s Set) Get(name string) (value string, ok bool) {
	name = setting.PlainName(name)
	g := s.inner().Find(name)
	errs := kubeletargs.ProblemsOf(s.Err())
	isFaulty := slices.ContainsFunc(errs, func(p kubeletargs.Problem) bool { return p.Flag == name })
	switch {
	case g != nil && !isFaulty:
		return g.Text(), true
	case errs != nil:
		return report.Invalid, true
	}
	return "", false
}

// String returns the flags for people to read, one on each line. It hides the value
// of a flag that is secret or unknown. Use [Set.Argv] for anything that a program reads.
func (s Set) String() string { return s.inner().String() }

// GoString hides what [Set.String] hides, for the verb %#v.
func (s Set) GoString() string { return s.inner().GoString("flags.Set") }

// With returns s with the flag set, in place of any value that it had. Several
// values are the items of a list or map, and none make it empty. One value may
// hold several items, as those of [Set.Get] do. The error is that of the result, so
// it includes any that s had.
func (s Set) With(name string, values ...string) (Set, error) {
	var b setting.Builder
	var nowhere kubeletargs.Source
	f, ok := b.Named(setting.PlainName(name), nowhere)
	if !ok {
		return finish(s.inner().Put(b.Finish()))
	}
	if values = splitJoined(f, values); len(values) == 1 {
		b.AddValue(f, setting.At(values[0], nowhere))
	} else {
		b.AddValues(f, setting.Origins(values, nowhere), nowhere)
	}
	return finish(s.inner().Put(b.Finish()))
}

// splitJoined undoes what [Set.Get] does to a flag that needs an argument for each item. No
// such item holds a comma. The values of any other flag are left for its own grammar to split.
func splitJoined(f setting.Flag, values []string) []string {
	if !f.Grammar.OneEach || len(values) == 0 {
		return values
	}
	return strings.Split(strings.Join(values, ","), ",")
}

// Without returns s without the named flags. [Set.Check] warns of a name that is
// nearly, but not quite, a real flag's.
func (s Set) Without(names ...string) Set {
	plain := make([]string, len(names))
	for i, name := range names {
		plain[i] = setting.PlainName(name)
	}
	return setOf(s.warnOfNearMisses(names, "nothing is removed for it").Without(plain...))
}

// WithoutEmpty returns s without the flags whose values are empty. Use it where an
// empty field means "unset": to kubelet, --eviction-hard= means "no thresholds".
// An empty value for a number, a duration or a boolean is an error, which stays.
func (s Set) WithoutEmpty() Set {
	return setOf(s.inner().Edit(func(g *setting.Given) bool {
		isBare := len(g.Verbatim) > 0 && g.Verbatim[0].Bare
		return isBare || g.Text() != ""
	}))
}

// Equal reports whether s and other have the same flags, canonical values and errors,
// carry config files with the same values, and also act alike as layers of a [Merge].
// To compare only the flags' values, use [Diff].
func (s Set) Equal(other Set) bool { return s.inner().Equal(other.inner()) }

// Hash returns a number that is the same for sets that are [Set.Equal], and almost surely
// differs for others, or the error of a failed set. The hash is the same in every release.
//
// Libraries such as hashstructure call it, since they cannot see inside a Set. Do not
// have them hash [Set.String] instead, which hides some values.
func (s Set) Hash() (uint64, error) { return s.inner().Hash() }

func errNoStoredForm() error {
	return report.Errorf(kubeletargs.CannotCarry, "a flags.Set has no stored form; store a flags.Spec, or its argv")
}

// MarshalText fails, so that an encoder does not silently write a Set as {}.
// Store a [Spec], or the result of [Set.Argv].
func (Set) MarshalText() ([]byte, error) { return nil, errNoStoredForm() }

// UnmarshalJSON fails, and leaves s failed, so that a decoder does not silently read no flags.
func (s *Set) UnmarshalJSON([]byte) error {
	*s = setOf(setting.Merge(s.inner(), setting.Failed(errNoStoredForm())))
	return errNoStoredForm()
}

// UnmarshalYAML fails, as [Set.UnmarshalJSON] does.
func (s *Set) UnmarshalYAML(func(any) error) error { return s.UnmarshalJSON(nil) }

// WithLabels returns s with --node-labels set to l, or absent if l is unset.
func (s Set) WithLabels(l labels.List) Set {
	return withList(s, kubelet.NodeLabels, opaque.Open(l))
}

// WithTaints returns s with --register-with-taints set to l, or absent if l is unset.
func (s Set) WithTaints(l taints.List) Set {
	return withList(s, kubelet.RegisterWithTaints, opaque.Open(l))
}

// WithSysctls returns s with --allowed-unsafe-sysctls set to l, or absent if l is unset.
func (s Set) WithSysctls(l sysctls.List) Set {
	return withList(s, kubelet.AllowedUnsafeSysctls, opaque.Open(l))
}

func withList(s Set, of kubelet.Setting, l list.Public) Set {
	if !l.IsSet() {
		return s.Without(of.FlagName())
	}
	var b setting.Builder
	addList(&b, setting.FlagOf(of), l, kubeletargs.Source{})
	return setOf(s.inner().Put(b.Finish()))
}

// addList adds a flag whose value is a list that has already been checked.
func addList(b *setting.Builder, f setting.Flag, l list.Public, at kubeletargs.Source) {
	for _, p := range kubeletargs.ProblemsOf(l.Err()) {
		p.Flag = cmp.Or(p.Flag, f.Name)
		p.Source = report.Within(at, p.Source)
		p.Strict = false // the list does not hold what kubelet would have made of its text
		b.Add(p)
	}
	if l.IsSet() && l.Err() == nil {
		b.AddCanonical(f, l.Text(), at)
	}
}

// Labels returns the value of --node-labels. It is unset if s lacks the flag, and has failed if s has.
func (s Set) Labels() labels.List { return opaque.As[labels.List](listOf(s, kubelet.NodeLabels)) }

// Taints returns the value of --register-with-taints. It is unset if s lacks the flag, and has failed if s has.
func (s Set) Taints() taints.List {
	return opaque.As[taints.List](listOf(s, kubelet.RegisterWithTaints))
}

// Sysctls returns the value of --allowed-unsafe-sysctls. It is unset if s lacks the flag, and has failed if s has.
func (s Set) Sysctls() sysctls.List {
	return opaque.As[sysctls.List](listOf(s, kubelet.AllowedUnsafeSysctls))
}

func listOf(s Set, of kubelet.Setting) list.Public {
	if err := s.Err(); err != nil {
		return list.NewPublic("", err)
	}
	if g := s.inner().Get(of); g != nil {
		return list.NewPublic(g.Value, nil)
	}
	return list.Public{}
}
