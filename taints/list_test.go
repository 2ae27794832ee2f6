package taints_test

import (
	"encoding/json"
	"hash/fnv"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/taints"
)

// ignoring drops an error, which the list must keep.
func ignoring[T any](v T, _ error) T { return v }

func TestAFailedListStaysFailed(t *testing.T) {
	failed := ignoring(taints.ParseList("a:NoExecute,b"))
	twoEffects := taints.MustParseList("a:NoExecute,a:NoSchedule")
	sound := taints.MustParseList("b:NoExecute")
	for _, c := range []struct {
		name string
		list taints.List
	}{
		{name: "itself", list: failed},
		{name: "merged under", list: failed.Merge(sound)},
		{name: "merged over", list: sound.Merge(failed)},
		{name: "merged over an unset list", list: taints.List{}.Merge(failed)},
		{name: "through String", list: ignoring(taints.ParseList(failed.String()))},
		{name: "through Slice", list: ignoring(taints.FromSlice(failed.Slice()))},
		{name: "without the taint at fault", list: failed.Without("b", taints.NoExecute)},
		{name: "without its one item", list: failed.Without(failed.String(), 0)},
		{name: "through API", list: ignoring(taints.FromAPI(failed.API()))},
		{name: "through APIPointer", list: ignoring(taints.FromAPIPointer(failed.APIPointer()))},
		{name: "through MultiMap", list: ignoring(taints.FromMultiMap(failed.MultiMap()))},
		{name: "through Map", list: ignoring(taints.FromMap(ignoring(failed.Map())))},
		{name: "through a Map that cannot hold it", list: ignoring(taints.FromMap(ignoring(twoEffects.Map())))},
		{name: "through All", list: ignoring(taints.Of(slices.Collect(failed.All())...))},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.list.Err() == nil || c.list.IsZero() || c.list.Len() == 0 {
				t.Errorf("it reads as %q, with the error %v", c.list, c.list.Err())
			}
			if data, err := json.Marshal(c.list); err == nil {
				t.Errorf("its JSON is %s", data)
			}
			if data, err := yaml.Marshal(c.list); err == nil {
				t.Errorf("its YAML is %s", data)
			}
			if hash, err := c.list.Hash(); err == nil {
				t.Errorf("its hash is %x", hash)
			}
		})
	}
}

func TestHashIsThatOfTheCanonicalText(t *testing.T) {
	for _, c := range []struct{ name, text, canonical string }{
		{name: "empty"},
		{name: "canonical", text: "a=1:NoExecute,b=:NoSchedule", canonical: "a=1:NoExecute,b=:NoSchedule"},
		{name: "another spelling", text: "b:NoSchedule,a=1:NoExecute", canonical: "a=1:NoExecute,b=:NoSchedule"},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := fnv.New64a()
			want.Write([]byte(c.canonical))
			if got, err := taints.MustParseList(c.text).Hash(); err != nil || got != want.Sum64() {
				t.Errorf("got %x, %v", got, err)
			}
		})
	}
	if got, err := (taints.List{}).Hash(); err != nil || got != 0 {
		t.Errorf("an unset list gives %x, %v", got, err)
	}
}

func TestFromSliceAndSlice(t *testing.T) {
	for _, c := range []struct {
		name     string
		in, want []string
		code     ka.Code
		path     string
	}{
		{name: "nil is unset"},
		{name: "empty stays empty", in: []string{}, want: []string{}},
		{name: "sorted", in: []string{"b:NoSchedule", "a=1:NoExecute"}, want: []string{"a=1:NoExecute", "b=:NoSchedule"}},
		{name: "no effect", in: []string{"a:NoExecute", "b"}, code: ka.Syntax, path: "[1]"},
		{name: "a taint to remove", in: []string{"a:NoExecute-"}, code: ka.Dropped, path: "[0]"},
		{name: "two taints in an item", in: []string{"a:NoExecute,b:NoExecute"}, code: ka.InvalidKey, path: "[0]"},
		{name: "a key and effect twice", in: []string{"a=1:NoExecute", "a=2:NoExecute"}, code: ka.Duplicate},
	} {
		t.Run(c.name, func(t *testing.T) {
			list, err := taints.FromSlice(c.in)
			if c.code != "" {
				if problems := ka.ProblemsOf(err); len(problems) != 1 || problems[0].Code != c.code || problems[0].Path != c.path {
					t.Errorf("got %#v", problems)
				}
				return
			}
			if diff := cmp.Diff(c.want, list.Slice()); diff != "" || err != nil {
				t.Error(diff, err)
			}
		})
	}
}

func TestFromMultiMapAndMultiMap(t *testing.T) {
	for _, c := range []struct {
		name     string
		in, want map[string][]string
		code     ka.Code
		path     string
	}{
		{name: "nil is unset"},
		{name: "empty stays empty", in: map[string][]string{}, want: map[string][]string{}},
		{
			name: "a key with two effects",
			in:   map[string][]string{"a": {"1:NoSchedule", ":NoExecute"}},
			want: map[string][]string{"a": {":NoExecute", "1:NoSchedule"}},
		},
		{name: "the colon is added", in: map[string][]string{"a": {"NoExecute"}}, want: map[string][]string{"a": {":NoExecute"}}},
		{name: "a key with no effect", in: map[string][]string{"a": nil}, code: ka.InvalidValue, path: "[a]"},
		{name: "an effect twice", in: map[string][]string{"a": {"1:NoExecute", "2:NoExecute"}}, code: ka.Duplicate},
	} {
		t.Run(c.name, func(t *testing.T) {
			list, err := taints.FromMultiMap(c.in)
			if c.code != "" {
				if problems := ka.ProblemsOf(err); len(problems) != 1 || problems[0].Code != c.code || problems[0].Path != c.path {
					t.Errorf("got %#v", problems)
				}
				return
			}
			if diff := cmp.Diff(c.want, list.MultiMap()); diff != "" || err != nil {
				t.Error(diff, err)
			}
		})
	}
}

func TestWithout(t *testing.T) {
	for _, c := range []struct {
		name       string
		list, want taints.List
		key        string
	}{
		{name: "unset stays unset", key: "a"},
		{name: "one effect of two", list: taints.MustParseList("a:NoExecute,a:NoSchedule"), key: "a", want: taints.MustParseList("a:NoSchedule")},
		{name: "the last leaves it empty", list: taints.MustParseList("a=1:NoExecute"), key: "a", want: taints.MustParseList("")},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := c.list.Without(c.key, taints.NoExecute); got != c.want {
				t.Errorf("got %#v", got.Slice())
			}
		})
	}
}

func TestARepeatIsBlamedWhereItStands(t *testing.T) {
	const text = "a=1:NoSchedule,a=2:NoSchedule,a=3:NoExecute"
	_, err := taints.ParseList(text)
	if problems := ka.ProblemsOf(err); len(problems) != 1 || problems[0].Offset != strings.Index(text, "a=2") {
		t.Errorf("got %#v", problems)
	}
}
