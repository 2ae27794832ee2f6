package selector_test

import (
	"hash/fnv"
	"testing"

	apilabels "k8s.io/apimachinery/pkg/labels"

	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/selector"
)

var everyOperator = []string{"", "a", "!a", "a=", "a=1", "a!=1", "a in (1,10)", "a notin (,x)", "a>1", "a<10", "a>0,b"}

func TestMatchesMapAgreesAndAllocatesNothing(t *testing.T) {
	for _, c := range []struct {
		name string
		node map[string]string
	}{
		{name: "nil"},
		{name: "an empty value", node: map[string]string{"a": ""}},
		{name: "a number", node: map[string]string{"a": "1"}},
		{name: "two labels", node: map[string]string{"a": "10", "b": ""}},
		{name: "a leading zero", node: map[string]string{"a": "02"}},
		{name: "a word", node: map[string]string{"a": "x"}},
		{name: "a word that starts as a number", node: map[string]string{"a": "2x"}},
		{name: "the largest number", node: map[string]string{"a": "9223372036854775807"}},
		{name: "too large a number", node: map[string]string{"a": "9223372036854775808"}},
		{name: "a sign, which no Node has", node: map[string]string{"a": "-1"}},
		{name: "the smallest number", node: map[string]string{"a": "-9223372036854775808"}},
		{name: "too small a number", node: map[string]string{"a": "-9223372036854775809"}},
		{name: "a sign alone", node: map[string]string{"a": "-"}},
		{name: "a comma, which no Node has", node: map[string]string{"a": "1,10"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			list, invalid := labels.FromMap(c.node)
			for _, text := range everyOperator {
				s := selector.MustParse(text)
				want := s.AsSelector().Matches(apilabels.Set(c.node))
				if got := s.MatchesMap(c.node); got != want {
					t.Errorf("%q: MatchesMap gives %t, unlike apimachinery", text, got)
				}
				if got := s.Matches(list); got != (want && invalid == nil) {
					t.Errorf("%q: Matches gives %t", text, got)
				}
				if n := testing.AllocsPerRun(10, func() { s.MatchesMap(c.node) }); n > 0 {
					t.Errorf("%q: %v allocations", text, n)
				}
			}
			if (selector.Selector{}).MatchesMap(c.node) {
				t.Error("the zero Selector matches")
			}
		})
	}
}

func TestHashIsThatOfTheCanonicalText(t *testing.T) {
	for _, c := range []struct {
		name      string
		selector  selector.Selector
		canonical string
	}{
		{name: "nothing", canonical: "<nothing>"},
		{name: "everything", selector: selector.MustParse("")},
		{name: "another spelling", selector: selector.MustParse("b in (2, 1), a == 1"), canonical: "a=1,b in (1,2)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := fnv.New64a()
			want.Write([]byte(c.canonical))
			if got, err := c.selector.Hash(); err != nil || got != want.Sum64() {
				t.Errorf("got %x, %v", got, err)
			}
		})
	}
}
