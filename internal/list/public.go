package list

import (
	"cmp"
	"hash/fnv"
	"io"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Public is what a public list holds. It is unset, which is the zero Public, or
// has items, or has failed.
//
// The text of a failed list is one item that no grammar accepts. So each
// accessor gives something that is neither unset nor empty, and that the next
// reader refuses.
type Public struct {
	text    string
	isSet   bool
	failure *kubeletargs.Problems // a pointer, so that a list stays comparable
}

// NewPublic returns the list with the canonical text or, if there is an error, a failed list.
func NewPublic(text string, err error) Public {
	if err != nil {
		problems := slices.Clone(kubeletargs.ProblemsOf(err)) // the caller gets err, and may edit it
		return Public{text: report.Invalid, isSet: true, failure: &problems}
	}
	return Public{text: text, isSet: true}
}

// Text returns the canonical text.
func (v Public) Text() string { return v.text }

// IsSet reports whether v is anything but unset.
func (v Public) IsSet() bool { return v.isSet }

// Err returns the error of a failed list, and otherwise nil.
func (v Public) Err() error {
	if v.failure == nil {
		return nil
	}
	return v.failure.Err()
}

// Slice returns the text of each item, or nil if v is unset.
func (v Public) Slice() []string {
	switch {
	case !v.isSet:
		return nil
	case v.text == "":
		return []string{}
	}
	return strings.Split(v.text, ",")
}

// Merge returns the items of both lists, or a failed list if either has failed.
func (v Public) Merge(g *Grammar, over Public) Public {
	if failure := cmp.Or(v.failure, over.failure); failure != nil {
		return Public{text: report.Invalid, isSet: true, failure: failure}
	}
	return Public{text: g.Merge(v.text, over.text), isSet: v.isSet || over.isSet}
}

// Filter returns the items that keep accepts. An unset or failed list stays so.
func (v Public) Filter(g *Grammar, keep func(Item) bool) Public {
	if v.failure == nil {
		v.text = g.Filter(v.text, keep)
	}
	return v
}

// Hash returns the hash of the canonical text, or the error of a failed list.
func (v Public) Hash() (uint64, error) {
	if !v.isSet {
		return 0, nil
	}
	return Hash(v.text), v.Err()
}

// Hash returns the FNV-1a hash of canonical text. Callers name things after it,
// so it never changes.
func Hash(text string) uint64 {
	h := fnv.New64a()
	_, _ = io.WriteString(h, text) // a hash never fails
	return h.Sum64()
}
