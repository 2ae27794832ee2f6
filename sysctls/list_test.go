package sysctls_test

import (
	"encoding/json"
	"hash/fnv"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/sysctls"
)

// ignoring drops an error, which the list must keep.
func ignoring[T any](v T, _ error) T { return v }

func TestAFailedListStaysFailed(t *testing.T) {
	failed := ignoring(sysctls.ParseList("net.*,A"))
	sound := sysctls.MustParseList("kernel.sem")
	for _, c := range []struct {
		name string
		list sysctls.List
	}{
		{name: "itself", list: failed},
		{name: "merged under", list: failed.Merge(sound)},
		{name: "merged over", list: sound.Merge(failed)},
		{name: "merged over an unset list", list: sysctls.List{}.Merge(failed)},
		{name: "through String", list: ignoring(sysctls.ParseList(failed.String()))},
		{name: "through Slice", list: ignoring(sysctls.FromSlice(failed.Slice()))},
		{name: "without the pattern at fault", list: failed.Without("A")},
		{name: "without its one item", list: failed.Without(failed.String())},
		{name: "through All", list: ignoring(sysctls.FromSlice(slices.Collect(failed.All())))},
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
		{name: "canonical", text: "kernel.sem,net.core.*", canonical: "kernel.sem,net.core.*"},
		{name: "another spelling", text: "net/core/*,kernel.sem", canonical: "kernel.sem,net.core.*"},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := fnv.New64a()
			want.Write([]byte(c.canonical))
			if got, err := sysctls.MustParseList(c.text).Hash(); err != nil || got != want.Sum64() {
				t.Errorf("got %x, %v", got, err)
			}
		})
	}
	if got, err := (sysctls.List{}).Hash(); err != nil || got != 0 {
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
		{name: "in dot form, once each", in: []string{"net/core/*", "net.core.*", "kernel.sem"}, want: []string{"kernel.sem", "net.core.*"}},
		{name: "two patterns in an item", in: []string{"net.*", "kernel.sem,kernel.msgmax"}, code: ka.InvalidKey, path: "[1]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			list, err := sysctls.FromSlice(c.in)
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
		list, want sysctls.List
		pattern    string
	}{
		{name: "unset stays unset", pattern: "net.*"},
		{name: "in slash form", list: sysctls.MustParseList("kernel.sem,net.*"), pattern: "kernel/sem", want: sysctls.MustParseList("net.*")},
		{name: "a name under a glob", list: sysctls.MustParseList("net.*"), pattern: "net.core.x", want: sysctls.MustParseList("net.*")},
		{name: "the last leaves it empty", list: sysctls.MustParseList("net.*"), pattern: "net.*", want: sysctls.MustParseList("")},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := c.list.Without(c.pattern); got != c.want {
				t.Errorf("got %#v", got.Slice())
			}
		})
	}
}

func TestLookup(t *testing.T) {
	list := sysctls.MustParseList("kernel.sem,net.*")
	for _, c := range []struct {
		name, pattern, want string
		found               bool
	}{
		{name: "in slash form", pattern: "kernel/sem", want: "kernel.sem", found: true},
		{name: "a glob", pattern: "net.*", want: "net.*", found: true},
		{name: "a name under a glob", pattern: "net/core/x", want: "net.core.x"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, found := list.Lookup(c.pattern); got != c.want || found != c.found {
				t.Errorf("got %q, %t", got, found)
			}
		})
	}
}
