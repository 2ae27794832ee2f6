package labels_test

import (
	"encoding/json"
	"hash/fnv"
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/labels"
)

// ignoring drops an error, which the list must keep.
func ignoring[T any](v T, _ error) T { return v }

func TestAFailedListStaysFailed(t *testing.T) {
	failed := ignoring(labels.ParseList("a=1,b=_"))
	kubelet, api := failed.Split()
	sound := labels.MustParseList("b=2")
	for _, c := range []struct {
		name string
		list labels.List
	}{
		{name: "itself", list: failed},
		{name: "merged under", list: failed.Merge(sound)},
		{name: "merged over", list: sound.Merge(failed)},
		{name: "merged over an unset list", list: labels.List{}.Merge(failed)},
		{name: "through String", list: ignoring(labels.ParseList(failed.String()))},
		{name: "through Slice", list: ignoring(labels.FromSlice(failed.Slice()))},
		{name: "without the key at fault", list: failed.Without("b")},
		{name: "without its one item", list: failed.Without(failed.String())},
		{name: "kubelet's part", list: kubelet},
		{name: "the API's part", list: api},
		{name: "through Map", list: ignoring(labels.FromMap(failed.Map()))},
		{name: "through All", list: ignoring(labels.FromMap(maps.Collect(failed.All())))},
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
		{name: "canonical", text: "a=,b=2", canonical: "a=,b=2"},
		{name: "another spelling", text: "b=2, a=", canonical: "a=,b=2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := fnv.New64a()
			want.Write([]byte(c.canonical))
			if got, err := labels.MustParseList(c.text).Hash(); err != nil || got != want.Sum64() {
				t.Errorf("got %x, %v", got, err)
			}
		})
	}
	if got, err := (labels.List{}).Hash(); err != nil || got != 0 {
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
		{name: "sorted, with a bare key", in: []string{"b=2", "a"}, want: []string{"a=", "b=2"}},
		{name: "the same label twice", in: []string{"a=1", "a=1"}, want: []string{"a=1"}},
		{name: "a key with two values", in: []string{"a=1", "a=2"}, code: ka.Duplicate},
		{name: "two labels in an item", in: []string{"a=1", "b=2,c=3"}, code: ka.InvalidValue, path: "[1]"},
		{name: "a blank item", in: []string{""}, code: ka.InvalidKey, path: "[0]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			list, err := labels.FromSlice(c.in)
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

func TestWithout(t *testing.T) {
	for _, c := range []struct {
		name       string
		list, want labels.List
		key        string
	}{
		{name: "unset stays unset", key: "a"},
		{name: "one of two", list: labels.MustParseList("a=1,ab=2"), key: "a", want: labels.MustParseList("ab=2")},
		{name: "the last leaves it empty", list: labels.MustParseList("a=1"), key: "a", want: labels.MustParseList("")},
		{name: "a key that it lacks", list: labels.MustParseList("a=1"), key: "b", want: labels.MustParseList("a=1")},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := c.list.Without(c.key); got != c.want {
				t.Errorf("got %#v", got.Slice())
			}
		})
	}
}
