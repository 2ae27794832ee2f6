// Package selector holds label selectors, with apimachinery's grammar.
//
//	selector = [term {"," term}]      spaces may stand between any two parts
//	term     = ["!"] key
//	         | key ("=" | "==" | "!=") [value]
//	         | key ("<" | ">") integer
//	         | key ("in" | "notin") "(" [value] {"," [value]} ")"
//
// Keys and values are those of labels. A [Selector] is valid by construction,
// and Kubernetes reads its text as the same selector. Text that fails to parse
// gives the zero Selector, which matches nothing, so an ignored error never
// selects every Node.
package selector

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/labels"
)

// A Selector is an immutable test of labels, safe to share. The zero Selector
// matches nothing; the empty one, which Parse("") gives, matches everything. In
// JSON and YAML it is its text, or null if zero.
type Selector struct {
	text  string
	terms []term // not nil, except in the zero Selector
}

// A term is one requirement.
type term struct {
	key    string
	op     operator
	values string // sorted, and joined by commas
}

// The operators are in the order in which the terms of one key sort as text.
type operator uint8

const (
	absent operator = iota
	exists
	in
	notIn
	notEqual
	less
	equal
	greater
)

// spellings holds the text before a term's key, after it, and after its values.
var spellings = [...]struct{ before, between, after string }{
	absent:   {before: "!"},
	in:       {between: " in (", after: ")"},
	notIn:    {between: " notin (", after: ")"},
	notEqual: {between: "!="},
	less:     {between: "<"},
	equal:    {between: "="},
	greater:  {between: ">"},
}

// String returns the canonical text: terms in order of key and then text, set
// values sorted, no repeats. The zero Selector gives "<nothing>", which does not parse.
func (s Selector) String() string {
	if s.IsZero() {
		return "<nothing>"
	}
	return s.text
}

// IsZero reports whether s is the zero Selector.
func (s Selector) IsZero() bool { return s.terms == nil }

// Equal reports whether s and other have the same canonical text.
func (s Selector) Equal(other Selector) bool { return s.String() == other.String() }

// Hash returns a hash of the canonical text, which is the same in every release.
// Libraries such as hashstructure call it, since they cannot see inside a Selector.
func (s Selector) Hash() (uint64, error) { return list.Hash(s.String()), nil }

// Matches reports whether the labels meet every term. A list that was returned
// with an error meets none.
func (s Selector) Matches(l labels.List) bool {
	fails := func(t term) bool { return !t.matches(l.Lookup(t.key)) }
	return l.Err() == nil && !s.IsZero() && !slices.ContainsFunc(s.terms, fails)
}

// MatchesMap reports whether the labels in m, such as a Node's, meet every term.
// It does not validate them, and allocates nothing.
func (s Selector) MatchesMap(m map[string]string) bool {
	for i := range s.terms {
		t := &s.terms[i]
		if value, found := m[t.key]; !t.matches(value, found) {
			return false
		}
	}
	return !s.IsZero()
}

func (t *term) matches(value string, found bool) bool {
	switch t.op {
	case absent:
		return !found
	case exists:
		return found
	case equal:
		return found && value == t.values
	case notEqual:
		return !found || value != t.values
	case in:
		return found && t.has(value)
	case notIn:
		return !found || !t.has(value)
	}
	if !found || !isInt64(value) {
		return false
	}
	have, _ := strconv.ParseInt(value, 10, 64)
	bound, _ := strconv.ParseInt(t.values, 10, 64) // Parse checked it
	return t.op == less && have < bound || t.op == greater && have > bound
}

// isInt64 reports whether strconv.ParseInt takes s. To try it would allocate an error.
func isInt64(s string) bool {
	digits, limit := strings.TrimPrefix(s, "+"), "9223372036854775807"
	if strings.HasPrefix(s, "-") {
		digits, limit = s[1:], "9223372036854775808"
	}
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return false
	}
	digits = strings.TrimLeft(digits, "0")
	return len(digits) < len(limit) || len(digits) == len(limit) && digits <= limit
}

// has reports whether value is among t's. Those are too short for a search for commas to pay.
func (t *term) has(value string) bool {
	start := 0
	for end := range len(t.values) {
		if t.values[end] != ',' {
			continue
		}
		if t.values[start:end] == value {
			return true
		}
		start = end + 1
	}
	return t.values[start:] == value
}

// MarshalJSON implements [json.Marshaler].
func (s Selector) MarshalJSON() ([]byte, error) { return json.Marshal(s.plain()) }

// UnmarshalJSON implements [json.Unmarshaler].
func (s *Selector) UnmarshalJSON(data []byte) error { return s.store(document.ParseJSON(data)) }

// MarshalYAML implements the Marshaler of yaml.v2 and yaml.v3.
func (s Selector) MarshalYAML() (any, error) { return s.plain(), nil }

// UnmarshalYAML implements the Unmarshaler that yaml.v2 and yaml.v3 share.
func (s *Selector) UnmarshalYAML(decode func(any) error) error {
	return s.store(document.Decode[*string](decode, "a selector as a string"))
}

// store sets s to the selector that n holds, unless there is an error.
func (s *Selector) store(n document.Node, err error) error {
	var parsed Selector
	switch {
	case err != nil:
	case n.Kind == document.Scalar && !n.Bare:
		parsed, err = Parse(n.Text)
	case n.Kind != document.Null:
		err = report.Errorf(kubeletargs.Syntax, "expected a selector as a string")
	}
	if err == nil {
		*s = parsed
	}
	return err
}

func (s Selector) plain() *string {
	if s.IsZero() {
		return nil
	}
	return &s.text
}
