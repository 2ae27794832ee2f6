package kubeletargs_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	yamlv3 "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/selector"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

type tagged[T any] struct {
	Plain     T `json:"plain" yaml:"plain"`
	OmitEmpty T `json:"omitEmpty,omitempty" yaml:"omitEmpty,omitempty"`
	OmitZero  T `json:"omitZero,omitzero" yaml:"omitZero,omitempty"`
}

func via(marshal func(any) ([]byte, error), unmarshal func([]byte, any) error) func(in, out any) error {
	return func(in, out any) error {
		data, err := marshal(in)
		if err != nil {
			return err
		}
		return unmarshal(data, out)
	}
}

var codecs = map[string]func(in, out any) error{
	"encoding/json":    via(json.Marshal, json.Unmarshal),
	"sigs.k8s.io/yaml": via(yaml.Marshal, func(data []byte, out any) error { return yaml.Unmarshal(data, out) }),
	"yaml.v3":          via(yamlv3.Marshal, yamlv3.Unmarshal),
	"unstructured": func(in, out any) error {
		object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(in)
		if err != nil {
			return err
		}
		return runtime.DefaultUnstructuredConverter.FromUnstructured(object, out)
	},
}

func survive[T any](t *testing.T, states ...T) {
	for name, copyThrough := range codecs {
		for _, v := range states {
			in, out := tagged[T]{v, v, v}, tagged[T]{}
			if err := copyThrough(&in, &out); err != nil || !cmp.Equal(in, out) {
				t.Errorf("%v through %s: %v\n%s", reflect.TypeFor[T](), name, err, cmp.Diff(in, out))
			}
		}
	}
}

func TestUnsetEmptyAndFilledSurviveEveryEncoder(t *testing.T) {
	survive(t, labels.List{}, labels.MustParseList(""), labels.MustParseList("a=1.10,b=,null=null,on=yes,010=1e3"))
	survive(t, taints.List{}, taints.MustParseList(""), taints.MustParseList("a=010:NoSchedule,on:NoExecute"))
	survive(t, sysctls.List{}, sysctls.MustParseList(""), sysctls.MustParseList("*,net.*"))
	survive(t, selector.Selector{}, selector.MustParse(""), selector.MustParse("!a,b in (c),d>1"), selector.MustParse("null"))
	var empty, filled flags.Spec
	_, _ = empty.UnmarshalJSON([]byte(`{}`)), filled.UnmarshalJSON([]byte(`{"labels":{"a":"1.10"},"taints":[]}`))
	survive(t, flags.Spec{}, empty, filled)
}

type stored struct {
	Labels   labels.List       `json:"labels"`
	Taints   taints.List       `json:"taints"`
	Sysctls  sysctls.List      `json:"sysctls"`
	Selector selector.Selector `json:"selector"`
}

func TestStoredFormsKeepTheirShapes(t *testing.T) {
	v := stored{labels.MustParseList("a=1"), taints.MustParseList("a=b:NoSchedule,c:NoExecute"), sysctls.MustParseList("net.*"), selector.MustParse("a=b")}
	asJSON, _ := json.Marshal(v)
	asYAML, _ := yamlv3.Marshal(v)
	testcases.Golden(t, "testdata/stored.txt", string(asJSON)+"\n"+string(asYAML))
}

func TestDecodingLosesNothing(t *testing.T) {
	for in, want := range map[string]string{
		`{"labels": {"a": 1.10}}`:          "quote it",
		`{"labels": {"a": "1", "a": "2"}}`: `"a" is given twice`,
		`{"labels": ["a=b"]}`:              "expected labels as a map",
		`{"taints": [{"key": "a", "valeu": "b", "effect": "NoSchedule"}]}`: `did you mean "value"?`,
		`{"sysctls": ["net.* "]}`: "space",
		`{"selector": "a=_"}`:     `"_"`,
	} {
		v := stored{Labels: labels.MustParseList("kept=")}
		testcases.Mentions(t, json.Unmarshal([]byte(in), &v), want)
		if v.Labels.String() != "kept=" {
			t.Errorf("%s changed the labels to %q", in, v.Labels)
		}
	}
	var v stored
	if err := yamlv3.Unmarshal([]byte("labels: {a: 1.10, b: yes, c: }"), &v); err != nil || v.Labels.String() != "a=1.10,b=yes,c=" {
		t.Errorf("got %q, %v", v.Labels, err)
	}
}
