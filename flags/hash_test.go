package flags_test

import (
	"encoding/json"
	"hash/fnv"
	"testing"

	"github.com/kubeletargs/kubeletargs/flags"
)

func TestHashIsThatOfTheCanonicalArguments(t *testing.T) {
	for _, c := range []struct{ name, line, hashed string }{
		{name: "no flags"},
		{name: "another spelling", line: "-v 2 --node_labels b=2,a=1", hashed: "--node-labels=a=1,b=2\x00--v=2\x00"},
		{name: "an empty flag", line: "--node-labels=", hashed: "--node-labels=\x00"},
		{name: "a secret", line: "--manifest-url-header=A:b", hashed: "--manifest-url-header=A:b\x00"},
		{name: "an unknown flag with no value", line: "--fork", hashed: "--fork\x00"},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := fnv.New64a()
			want.Write([]byte(c.hashed))
			if got, err := mustParse(t, c.line).Hash(); err != nil || got != want.Sum64() {
				t.Errorf("got %x, %v", got, err)
			}
		})
	}
}

func TestALayerThatReplacesHashesApart(t *testing.T) {
	want := fnv.New64a()
	want.Write([]byte("--node-labels=a=1\x00replaces true\x00"))
	if got, err := mustParse(t, "--node-labels=a=1").Replacing("node-labels").Hash(); err != nil || got != want.Sum64() {
		t.Errorf("got %x, %v", got, err)
	}
}

func TestEverySpecHasAHash(t *testing.T) {
	for _, c := range []struct {
		name, a, b string
		alike      bool
	}{
		{name: "two spellings", a: `{"labels": {"a": "1"}}`, b: `{"flags": {"node-labels": "a=1"}}`, alike: true},
		{name: "two values", a: `{"labels": {"a": "1"}}`, b: `{"labels": {"a": "2"}}`},
		{name: "unset and empty", a: `null`, b: `{"taints": []}`},
		{name: "blank and empty", a: `{"flags": {"node-labels": ""}}`, b: `{"labels": {}}`},
		{name: "two faults", a: `{"labels": 1}`, b: `{"labels": 2}`},
		{name: "a fault and no flags", a: `{"labels": 1}`, b: `{}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			var specs [2]flags.Spec
			if err := json.Unmarshal([]byte("["+c.a+","+c.b+"]"), &specs); err != nil {
				t.Fatal(err)
			}
			a, errA := specs[0].Hash()
			b, errB := specs[1].Hash()
			if errA != nil || errB != nil || (a == b) != c.alike {
				t.Errorf("got %x, %v and %x, %v", a, errA, b, errB)
			}
		})
	}
}
