package labels_test

import (
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/labels"
)

func TestParseList(t *testing.T) {
	longest := strings.Repeat("a", 253) + "/" + strings.Repeat("b", 63) + "=" + strings.Repeat("c", 63)
	tc.RunValues(t, "labels", labels.ParseList,
		tc.Gives("the longest of everything", longest, longest),
		tc.Gives("a line end is trimmed, as kubelet trims it", "a=b\r\n", "a=b"),
		tc.Gives("bare keys with no pair before them", "b,a", "a=,b="),
		tc.Refused("a prefix too long", "a"+longest, "254", "253"),
		tc.Refused("a name too long", strings.Repeat("k", 64)+"=v", "64", "63"),
		tc.Refused("a key's rule names its prefix", "a/b/c=d", `contains "/"`, `DNS name and "/"`),
		tc.Refused("a value that ends badly", "a=b-", `ends with "-"`),
		tc.Refused("a part of a prefix that ends badly", "a-.b/c", `contains "-"`),
		tc.Refused("a byte-order mark", "\uFEFFa=b", "U+FEFF", `did you mean "a=b"?`),
		tc.Refused("invalid UTF-8", "a=\xff", "0xFF"),
		tc.Refused("spaces for commas", "a=b c=d", `did you mean "a=b,c=d"?`),
		tc.Refused("every problem at once", "a=_,b=c,=d,e=1,e=2", `"_"`, "key is empty", "twice"),
	)
}

func TestProblemPointsAtTheFault(t *testing.T) {
	_, err := labels.ParseList("a=b, c = d!e")
	want := kubeletargs.Problems{{Code: kubeletargs.InvalidValue, Key: "c", Text: "a=b, c = d!e", Offset: 10,
		Cause: `label "c": value "d!e" contains "!" (a value is letters and digits, with "-", "_" or "." between them)`}}
	if diff := cmp.Diff(want, kubeletargs.ProblemsOf(err)); diff != "" {
		t.Error(diff)
	}
}

func TestFromMapIsLiteral(t *testing.T) {
	for _, m := range []map[string]string{{"a": " b"}, {"a ": "b"}, {"a": `"b"`}, {"a": "b,c=d"}, {"a=b": ""}, {"": ""}} {
		if list, err := labels.FromMap(m); err == nil {
			t.Errorf("%q gives %q", m, list)
		}
	}
}

func TestMapsAreNotShared(t *testing.T) {
	in := map[string]string{"a": "1"}
	list, _ := labels.FromMap(in)
	in["a"], list.Map()["a"] = "2", "3"
	if list.String() != "a=1" {
		t.Errorf("got %q", list)
	}
}

func TestLookupFindsEachKeyAndNoOther(t *testing.T) {
	m := map[string]string{}
	for i := range 300 {
		m[fmt.Sprint("k", i*2)] = strings.Repeat("v", i%60)
		list, _ := labels.FromMap(m)
		for j := range i*2 + 2 {
			key := fmt.Sprint("k", j)
			want, wantOK := m[key]
			if got, ok := list.Lookup(key); got != want || ok != wantOK {
				t.Fatalf("%s of %d labels: got %q, %t", key, list.Len(), got, ok)
			}
		}
	}
}

func TestMergeAndSplitKeepUnsetApartFromEmpty(t *testing.T) {
	var unset labels.List
	empty, own, reserved := labels.MustParseList(""), labels.MustParseList("a=1"), labels.MustParseList("k8s.io/a=")
	pair := func(a, b labels.List) [2]labels.List { return [2]labels.List{a, b} }
	for name, c := range map[string][2][2]labels.List{
		"merge":          {pair(unset.Merge(unset), unset.Merge(empty)), pair(unset, empty)},
		"merge adds":     {pair(own.Merge(empty), unset.Merge(own)), pair(own, own)},
		"split unset":    {pair(unset.Split()), pair(unset, unset)},
		"split empty":    {pair(empty.Split()), pair(empty, unset)},
		"split reserved": {pair(reserved.Split()), pair(unset, reserved)},
		"split both":     {pair(own.Merge(reserved).Split()), pair(own, reserved)},
	} {
		if diff := cmp.Diff(c[1], c[0]); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestParsingAllocatesOnlyItsResult(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       int
	}{
		{name: "unsorted", text: "j=1,i=1,h=1,g=1,f=1,e=1,d=1,c=1,b=1,a=1", want: 1},
		{name: "canonical", text: "a=1,b=1,c=1", want: 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := tc.Allocations(func() { _ = labels.MustParseList(c.text).String() }); got != c.want {
				t.Errorf("got %v allocations, want %v", got, c.want)
			}
		})
	}
}

func FuzzParseList(f *testing.F) { tc.FuzzValues(f, "labels", labels.ParseList) }

func FuzzSanitize(f *testing.F) {
	for _, seed := range []string{"", "ok", "a b", "a/b", "-", "世界", "a.", strings.Repeat("a-", 40)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value := labels.Sanitize(text)
		if _, err := labels.FromMap(map[string]string{"k": value}); err != nil || labels.Sanitize(value) != value {
			t.Errorf("%q gives %q: %v", text, value, err)
		}
		if labels.Sanitize(text+"!") == labels.Sanitize(text+"?") {
			t.Errorf("two texts that start with %q collide", text)
		}
	})
}

func ExampleParseList() {
	list, err := labels.ParseList("tier=web, example.com/gpu")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list)

	_, err = labels.ParseList("tier=web,tier=db")
	fmt.Println(errors.Is(err, kubeletargs.Duplicate))
	// Output:
	// example.com/gpu=,tier=web
	// true
}

func ExampleFromMap() {
	defaults, err := labels.FromMap(map[string]string{"tier": "web", "zone": "a"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(defaults.Merge(labels.MustParseList("zone=b")))
	// Output: tier=web,zone=b
}

func ExampleList_Split() {
	kubelet, api := labels.MustParseList("node-role.kubernetes.io/edge=,topology.kubernetes.io/zone=a").Split()
	fmt.Println(kubelet, api)
	// Output: topology.kubernetes.io/zone=a node-role.kubernetes.io/edge=
}

func ExampleSanitize() {
	fmt.Println(labels.Sanitize("feature/New login"))
	// Output: feature-New-login-448ebf28686a
}

func ExampleFromSlice() {
	list, err := labels.FromSlice([]string{"zone=a", "tier=web"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list.Without("zone").Slice())
	// Output: [tier=web]
}
