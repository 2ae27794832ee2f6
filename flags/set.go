// Package flags holds a set of kubelet flags.
//
//	argv = {flag}
//	flag = "--" name "=" value
//	     | "--" name value        two arguments; not for a boolean or an unknown flag
//	     | "--" name              a boolean, or an unknown flag
//	     | "-v" ["="] level
//
// An underscore in a name is a hyphen. Each flag's value has its own grammar and
// its own rule for repeats, and both are kubelet's.
//
// A [Set] comes from argv ([Parse]), from what an installer already holds
// ([FromMap], [FromPairs], [Set.With]) or from a spec ([ParseSpec], [Spec]). Sets
// are layered with [Merge] and compared with [Diff].
//
// The only way back to argv is [Set.Argv], which first checks the set for a
// kubelet release. If it succeeds, that kubelet accepts the flags and means by
// them what it would mean by the input. Equal sets give the same bytes, in every
// release of this module.
package flags

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/catalog"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

const (
	labelsFlag  = "node-labels"
	taintsFlag  = "register-with-taints"
	sysctlsFlag = "allowed-unsafe-sysctls"
	gatesFlag   = "feature-gates"
)

// A Set is an immutable set of kubelet flags, safe to share. The zero Set has no
// flags. A flag with an empty value is present, which differs from absent.
//
// A Set that is returned with an error holds the flags that were fine, and
// remembers the error: [Set.Check] lists it among the other problems, and
// [Set.Argv] refuses. Methods take a flag's name with or without its dashes.
type Set struct {
	entries  []entry // in order of name
	problems kubeletargs.Problems
	warnings kubeletargs.Problems // of reading
}

// An entry is one flag, with its repeats folded.
type entry struct {
	flag
	value   string   // in the form that its grammar stores
	clears  bool     // in a merge, it replaces the layers below and does not add to them
	origins []origin // for messages only
}

// A flag is a name and what is known of it.
type flag struct {
	name    string
	facts   *catalog.Flag // nil if no release has the flag
	grammar grammar
}

func lookup(name string) flag {
	name = strings.ReplaceAll(name, "_", "-")
	facts := catalog.FindFlag(name)
	return flag{name, facts, grammarOf(facts)}
}

// plain returns a name as a set holds it.
func plain(name string) string {
	return strings.ReplaceAll(strings.TrimLeft(name, "-"), "_", "-")
}

func (s Set) search(name string) (int, bool) {
	return slices.BinarySearchFunc(s.entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
}

// find returns the entry with the plain name, or nil.
func (s Set) find(name string) *entry {
	if i, ok := s.search(name); ok {
		return &s.entries[i]
	}
	return nil
}

// Err returns the errors that s, or a set that it was made from, was returned with.
func (s Set) Err() error { return s.problems.Err() }

// Names returns the names of the flags, without dashes, in order.
func (s Set) Names() []string {
	names := make([]string, len(s.entries))
	for i, e := range s.entries {
		names[i] = e.name
	}
	return names
}

// Get returns a flag's canonical value, and whether s has the flag. If the flag
// takes several arguments, their values are joined by commas.
func (s Set) Get(name string) (value string, ok bool) {
	e := s.find(plain(name))
	if e == nil {
		return "", false
	}
	return e.text(), true
}

func (e *entry) text() string {
	args := e.grammar.appendArgs(nil, e.name, e.value)
	for i, arg := range args {
		_, args[i], _ = strings.Cut(arg, "=")
	}
	return strings.Join(args, ",")
}

// String returns the flags for people to read, one on each line, with values
// that may be secret hidden. Use [Set.Argv] for anything that a program reads.
func (s Set) String() string {
	var lines []string
	for _, e := range s.entries {
		if report.SecretFlag(e.name) || report.Secret(e.value) && e.grammar.items() == nil {
			lines = append(lines, "--"+e.name+"="+report.Hidden)
		} else {
			lines = e.grammar.appendArgs(lines, e.name, e.value)
		}
	}
	return strings.Join(lines, "\n")
}

// With returns s with the flag set, in place of any value or error that it had.
// Several values are the items of a list or map, and none make it empty.
func (s Set) With(name string, values ...string) (Set, error) {
	var b builder
	if f, ok := b.named(plain(name), kubeletargs.Source{}); ok {
		b.addItems(f, wordsOf(values, kubeletargs.Source{}), kubeletargs.Source{})
	}
	one, err := b.finish()
	return Merge(s.Without(name), one), err
}

// Without returns s without the named flags, and without any errors in them.
func (s Set) Without(names ...string) Set {
	for _, name := range names {
		name = plain(name)
		s = s.remove(name)
		s.problems = slices.DeleteFunc(slices.Clone(s.problems), func(p kubeletargs.Problem) bool { return p.Flag == name && name != "" })
	}
	return s
}

func (s Set) remove(name string) Set {
	if i, ok := s.search(name); ok {
		s.entries = slices.Concat(s.entries[:i], s.entries[i+1:])
	}
	return s
}

// MarshalText fails, so that an encoder does not silently write a Set as {}.
// Store a [Spec], or the result of [Set.Argv].
func (Set) MarshalText() ([]byte, error) {
	return nil, report.Errorf(kubeletargs.CannotCarry, "a flags.Set has no stored form; store a flags.Spec, or its argv")
}

// UnmarshalJSON fails, as [Set.MarshalText] does.
func (s *Set) UnmarshalJSON([]byte) error {
	_, err := s.MarshalText()
	return err
}

// Equal reports whether s and other have the same flags and canonical values.
func (s Set) Equal(other Set) bool {
	return len(s.problems) == len(other.problems) &&
		slices.EqualFunc(s.entries, other.entries, func(a, b entry) bool { return a.name == b.name && a.value == b.value })
}

// WithLabels returns s with --node-labels set to l, or absent if l is unset.
func (s Set) WithLabels(l labels.List) Set { return s.withList(labelsFlag, l) }

// WithTaints returns s with --register-with-taints set to l, or absent if l is unset.
func (s Set) WithTaints(l taints.List) Set { return s.withList(taintsFlag, l) }

// WithSysctls returns s with --allowed-unsafe-sysctls set to l, or absent if l is unset.
func (s Set) WithSysctls(l sysctls.List) Set { return s.withList(sysctlsFlag, l) }

type valueList interface {
	IsZero() bool
	String() string
}

func (s Set) withList(name string, l valueList) Set {
	if s = s.remove(name); l.IsZero() {
		return s
	}
	return Merge(s, Set{entries: []entry{{flag: lookup(name), value: l.String(), clears: l.String() == ""}}})
}

// Labels returns the value of --node-labels, which is unset if s lacks the flag.
func (s Set) Labels() labels.List { return listOf(s.find(labelsFlag), labels.ParseList) }

// Taints returns the value of --register-with-taints, which is unset if s lacks the flag.
func (s Set) Taints() taints.List { return listOf(s.find(taintsFlag), taints.ParseList) }

// Sysctls returns the value of --allowed-unsafe-sysctls, which is unset if s lacks the flag.
func (s Set) Sysctls() sysctls.List { return listOf(s.find(sysctlsFlag), sysctls.ParseList) }

// listOf parses a stored list, which cannot fail. Merging may have grown the list
// past the limit for one text, so it is read in pieces.
func listOf[L interface{ Merge(L) L }](e *entry, parse func(string) (L, error)) (list L) {
	if e == nil {
		return list
	}
	rest := e.value
	for len(rest) > report.MaxText {
		cut := strings.LastIndexByte(rest[:report.MaxText], ',')
		piece, _ := parse(rest[:cut])
		list, rest = list.Merge(piece), rest[cut+1:]
	}
	piece, _ := parse(rest)
	if rest == e.value {
		return piece
	}
	return list.Merge(piece)
}
