package flags_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/kubeletargs/kubeletargs/flags"
)

func decodeSpec(t *testing.T, text string) (spec flags.Spec) {
	t.Helper()
	unmarshal := yaml.Unmarshal
	if json.Valid([]byte(text)) {
		unmarshal = json.Unmarshal
	}
	if err := unmarshal([]byte(text), &spec); err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestEveryComparisonOfSpecsAgrees(t *testing.T) {
	// Specs are equal within a group, and not between groups.
	groups := [][]string{
		{`null`},
		{`{}`, `{ }`},
		{`{"taints":[]}`, "taints: []", "\n\ntaints: [] # none"},
		{`{"taints":null}`},
		{`{"labels":{"a":"<","b":"2"},"sysctls":[]}`, `{"sysctls": [], "labels": {"b": "2", "a": "\u003c"}}`},
		{`{"labels":{"a":"1"}}`, "labels: {a: 1}"},
		{`{"labels":{"a":1}}`},
		{`{"labels":{"a":"1","a":"1"}}`},
		{`{"flags":{"cluster-dns":["10.0.0.1","10.0.0.2"]}}`},
		{`{"flags":{"cluster-dns":["10.0.0.2","10.0.0.1"]}}`},
		{`5`},
		{"labels: !Ref a"},
		{strings.Repeat("[", 99) + strings.Repeat("]", 99)},
	}
	group := map[string]int{}
	for i, texts := range groups {
		for _, text := range texts {
			group[text] = i
		}
	}
	type holder struct {
		Value   flags.Spec
		Pointer *flags.Spec
	}
	for textA := range group {
		for textB := range group {
			a, b := decodeSpec(t, textA), decodeSpec(t, textB)
			x, y := holder{a, a.DeepCopy()}, holder{b, &b}
			got := [...]bool{a.Equal(b), equality.Semantic.DeepEqual(x, y), reflect.DeepEqual(x, y)}
			if want := group[textA] == group[textB]; got != [...]bool{want, want, want} {
				t.Errorf("%s and %s: Equal, Semantic and reflect give %v, want %t", textA, textB, got, want)
			}
		}
	}
}

func TestDecodingIntoASpecLeavesItsCopies(t *testing.T) {
	original := decodeSpec(t, `{"taints":[]}`)
	var into flags.Spec
	original.DeepCopyInto(&into)
	copied := original.DeepCopy()
	if err := json.Unmarshal([]byte(`{"labels":{}}`), &original); err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal([]*flags.Spec{&into, copied})
	if err != nil || string(text) != `[{"taints":[]},{"taints":[]}]` {
		t.Errorf("got %s, %v", text, err)
	}
	if (*flags.Spec)(nil).DeepCopy() != nil {
		t.Error("the copy of nil is not nil")
	}
}

// printed returns a value under every verb, with every flag that adds detail.
func printed(value any, verbs string) string {
	var b strings.Builder
	for _, verb := range verbs {
		for _, flag := range []string{"", "+", "#"} {
			fmt.Fprintf(&b, "%"+flag+string(verb)+"\n", value)
		}
	}
	return b.String()
}

func showsSecret(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "hunter2") || strings.Contains(text, fmt.Sprintf("%x", "hunter2"))
}

const methodVerbs = "bcdefgoqstvxzEFGOUX" // for the others, %p, %T and %w, package fmt calls no method

func TestNoVerbPrintsASpecsSecret(t *testing.T) {
	type holder struct{ Exported, unexported any }
	texts := []string{`{"flags": {"manifest-url": "hunter2"}}`, "flags: {manifest-url: hunter2}", "flags: !a hunter2"}
	for _, text := range texts {
		spec := decodeSpec(t, text)
		for _, value := range []any{spec, &spec, holder{spec, spec}, &holder{&spec, &spec}} {
			if out := printed(value, methodVerbs+"pTw"); showsSecret(out) {
				t.Errorf("a %T of %s prints:\n%s", value, text, out)
			}
		}
	}
}

func TestAPairPrintsOnlyAPublicValue(t *testing.T) {
	secret := flags.Pair{Name: "manifest-url", Value: "hunter2"}
	for _, value := range []any{secret, &secret, []flags.Pair{secret}} {
		if out := printed(value, methodVerbs); showsSecret(out) {
			t.Errorf("a %T prints:\n%s", value, out)
		}
	}
	got := fmt.Sprintf("%v %+[1]v %[1]q %#[1]v", flags.Pair{Name: "v", Value: "2"})
	if want := `{v 2} {Name:v Value:2} {"v" "2"} flags.Pair{Name:"v", Value:"2"}`; got != want {
		t.Errorf("got %s", got)
	}
}
