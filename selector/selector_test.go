package selector_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apilabels "k8s.io/apimachinery/pkg/labels"

	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/selector"
)

func TestParse(t *testing.T) {
	tc.RunValues(t, "selector", selector.Parse,
		tc.Gives("every operator on one key", "a>1,a=1,a<1,a!=1,a notin (1),a in (1,2),a in (1),a,!a,a==1", "!a,a,a in (1),a in (1,2),a notin (1),a!=1,a<1,a=1,a>1"),
		tc.Gives("keywords as keys and values", "in in (notin)", "in in (notin)"),
		tc.Gives("empty values in sets", "a in (),b in (c,)", "a in (),b in (,c)"),
		tc.Gives("only spaces", " \t\r\n", ""),
		tc.Refused("a trailing comma", "a,", "expected a key"),
		tc.Refused("a signed bound", "a>-1", "no sign"),
		tc.Refused("an operator in upper case", "a IN (b)", `did you mean "a in (b)"?`),
		tc.Refused("commas that older releases refuse", "a in (b,,)", "expected a value"),
		tc.Refused("every problem at once", "a in (_,b),c=!,D/e", `"_"`, `"!"`, `"D/e"`),
	)
}

func TestZeroSelectorMatchesNothing(t *testing.T) {
	var zero selector.Selector
	api, _ := zero.API()
	fromNil, _ := selector.FromAPI(nil)
	_, err := selector.Parse(zero.String())
	if zero.Matches(labels.List{}) || zero.AsSelector().Matches(apilabels.Set{}) || api != nil || !fromNil.IsZero() || err == nil || zero.Equal(selector.MustParse("")) {
		t.Error("the zero Selector became one that matches")
	}
}

func TestLabelSelector(t *testing.T) {
	got, err := selector.MustParse("a=1,a=2,b!=3,c,!d,e in (,x)").API()
	want := &metav1.LabelSelector{MatchLabels: map[string]string{"a": "1"}, MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: "a", Operator: "In", Values: []string{"2"}}, {Key: "b", Operator: "NotIn", Values: []string{"3"}},
		{Key: "c", Operator: "Exists"}, {Key: "d", Operator: "DoesNotExist"}, {Key: "e", Operator: "In", Values: []string{"", "x"}},
	}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
	if back, err := selector.FromAPI(want); err != nil || back.String() != "a in (2),a=1,b notin (3),c,!d,e in (,x)" {
		t.Errorf("got %q, %v", back, err)
	}

	_, err = selector.MustParse("cores>4").API()
	tc.Mentions(t, err, "cores>4")
	_, err = selector.FromAPI(&metav1.LabelSelector{MatchLabels: map[string]string{"a": " b"}, MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: "a", Operator: "In"}, {Key: "a", Operator: "in", Values: []string{"b,c"}}, {Key: "a", Operator: "Exists", Values: []string{"b"}}}})
	tc.Mentions(t, err, "matchLabels[a]", "matchExpressions[0].values", "matchExpressions[1].operator", "matchExpressions[1].values[0]", "matchExpressions[2].values")
}

func FuzzParse(f *testing.F) { tc.FuzzValues(f, "selector", selector.Parse) }

func ExampleParse() {
	s, err := selector.Parse("zone in (b, a), tier == web, !spot")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s)
	fmt.Println(s.Matches(labels.MustParseList("tier=web,zone=a")))
	// Output:
	// !spot,tier=web,zone in (a,b)
	// true
}

func ExampleFromAPI() {
	s, err := selector.FromAPI(&metav1.LabelSelector{MatchLabels: map[string]string{"tier": "web"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.AsSelector().Matches(apilabels.Set{"tier": "web"}))
	// Output: true
}

func ExampleSelector_MatchesMap() {
	s := selector.MustParse("tier=web,cores>4")
	fmt.Println(s.MatchesMap(map[string]string{"tier": "web", "cores": "8"}))
	// Output: true
}
