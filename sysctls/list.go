// Package sysctls holds the sysctls that pods may set, as --allowed-unsafe-sysctls
// takes them.
//
//	list    = [pattern {"," pattern}]       CSV: no spaces, no empty items
//	pattern = word {("." | "/") word}       at most 253 characters; may end in "*"
//	word    = lower-case letters and digits, with "-" or "_" between them
//
// If a pattern's first separator is a slash, its dots and slashes trade places:
// net/ipv4/conf/eth0.10/forwarding is net.ipv4.conf.eth0/10.forwarding.
//
// A [List] is valid by construction, and kubelet reads its text as exactly those
// patterns. Whether kubelet takes a sysctl to be namespaced depends on the
// release, so package flags checks that.
package sysctls

import (
	"iter"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A List is an immutable set of names and globs, safe to share and to compare with ==.
// The zero List is unset, which differs from empty. In JSON and YAML it is
// a list of strings, or null if unset.
//
// A List that is returned with an error has failed, and so has every list or set
// of flags that is made from it. It is neither unset nor empty: it reads as the
// one item "<invalid>", which nothing accepts, and it cannot be marshalled.
type List struct{ box }

type box = opaque.Box[list.Public]

func listOf(p list.Public) List { return List{opaque.Of(p)} }

func (l List) inner() list.Public { return *opaque.Within(&l.box) }

func newList(canonical string, err error) (List, error) {
	return listOf(list.NewPublic(canonical, err)), err
}

// ParseList reads text as kubelet does. The empty text gives an empty list.
func ParseList(text string) (List, error) { return newList(list.Sysctls.Parse(text)) }

// MustParseList reads a constant as kubelet does, and panics on an error.
func MustParseList(text string) List { return report.Must(ParseList(text)) }

// FromSlice returns the given patterns, taken literally. A nil slice is unset.
func FromSlice(patterns []string) (List, error) {
	if patterns == nil {
		return List{}, nil
	}
	items := make([]list.Item, len(patterns))
	for i, pattern := range patterns {
		items[i].Key = pattern
	}
	return newList(list.Sysctls.From(items, report.Index))
}

// String returns the canonical text: dot form, sorted, with no repeats.
func (l List) String() string { return l.inner().Text() }

// Slice returns the patterns in a new slice, which is nil only if l is unset.
func (l List) Slice() []string { return l.inner().Slice() }

// All returns the patterns, in dot form and in order.
func (l List) All() iter.Seq[string] {
	return strings.FieldsFuncSeq(l.String(), func(r rune) bool { return r == ',' })
}

// Lookup returns the dot form of a pattern, and whether l has that very pattern.
// To ask whether a glob covers a name, use [List.Allows].
func (l List) Lookup(pattern string) (string, bool) {
	pattern = list.DotForm(pattern)
	_, found := list.Sysctls.Lookup(l.String(), pattern)
	return pattern, found
}

// Allows reports whether l lets a pod set the sysctl, named in dot or slash form.
// The sysctls that kubelet always allows are not considered.
func (l List) Allows(name string) bool {
	if list.Sysctl(name) != nil || strings.HasSuffix(name, "*") {
		return false
	}
	name = list.DotForm(name)
	for pattern := range l.All() {
		prefix, isGlob := strings.CutSuffix(pattern, "*")
		if name == pattern || isGlob && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// Len returns the number of patterns.
func (l List) Len() int { return list.Len(l.String()) }

// IsZero reports whether l is unset.
func (l List) IsZero() bool { return !l.inner().IsSet() }

// Err returns the error that l, or a list that it was made from, was returned with.
func (l List) Err() error { return l.inner().Err() }

// Equal reports whether l and other are the same. Unset does not equal empty.
func (l List) Equal(other List) bool { return l == other }

// Hash returns a hash of the canonical text, and the error of a failed list. The hash
// is the same in every release, and 0 if l is unset. Libraries such as hashstructure
// call it, since they cannot see inside a List.
func (l List) Hash() (uint64, error) { return l.inner().Hash() }

// Merge returns the patterns of both lists.
func (l List) Merge(other List) List { return listOf(l.inner().Merge(&list.Sysctls, other.inner())) }

// Without returns l without the pattern, named in dot or slash form. Removing the
// last pattern leaves an empty list, not an unset one.
func (l List) Without(pattern string) List {
	pattern = list.DotForm(pattern)
	return listOf(l.inner().Filter(&list.Sysctls, func(it list.Item) bool { return it.Key != pattern }))
}
