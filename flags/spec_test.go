package flags_test

import (
	"encoding/json"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/kubeletargs/kubeletargs/flags"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

var goodSpecs = map[string]string{
	"":                 "",
	"# nothing\n---\n": "",
	"{labels: null, taints: , flags: {v: null}}":         "",
	"{labels: {}, taints: [], sysctls: []}":              "--allowed-unsafe-sysctls= --node-labels= --register-with-taints=",
	"taints: [{key: a, value: null, effect: NoExecute}]": "--register-with-taints=a=:NoExecute",
	`{"labels": {"a.b\/c": "1.10"}, "flags": {"v": 2}}`:  "--node-labels=a.b/c=1.10 --v=2",
	"taints: {}": "--register-with-taints=",
	"labels: {a: 1.10, b: 010, c: yes, d: null, e: , 1e3: 2001-01-01}":                                            "--node-labels=1e3=2001-01-01,a=1.10,b=010,c=yes,d=null,e=",
	"\uFEFF---\r\n# ours\r\nlabels:\r\n\r\n  a: b # why\r\n...\r\n":                                               "--node-labels=a=b",
	"{labels: [a=1, 'b=2'], sysctls: 'net.*,kernel.sem'}":                                                         "--allowed-unsafe-sysctls=kernel.sem,net.* --node-labels=a=1,b=2",
	"taints: ['a=1:NO_SCHEDULE', {key: b, value: 1.10, effect: no-execute}]":                                      "--register-with-taints=a=1:NoSchedule,b=1.10:NoExecute",
	"taints: {a: '1:NO_SCHEDULE', b: NoExecute}":                                                                  "--register-with-taints=a=1:NoSchedule,b=:NoExecute",
	"flags: {--max_pods: 110, fail-swap-on: False, resolv-conf: '', -v: 2}":                                       "--fail-swap-on=false --max-pods=110 --resolv-conf= --v=2",
	"flags: {eviction-hard: {memory.available: 5%}, cluster-dns: [10.0.0.2, 10.0.0.1], feature-gates: {A: True}}": "--cluster-dns=10.0.0.2,10.0.0.1 --eviction-hard=memory.available<5% --feature-gates=A=true",
	"flags: {cpu-manager-policy-options: {b: true, a: true}, fork: [b, a]}":                                       "--cpu-manager-policy-options=a=true --cpu-manager-policy-options=b=true --fork=b --fork=a",
	"flags: {kube-reserved: &r {cpu: 1, pid: 1}, system-reserved: {<<: *r, cpu: 2}}":                              "--kube-reserved=cpu=1,pid=1 --system-reserved=cpu=2,pid=1",
}

func TestParseSpec(t *testing.T) {
	for in, want := range goodSpecs {
		if set, err := flags.ParseSpec("f", []byte(in)); err != nil || flat(set) != want {
			t.Errorf("%q:\n got %s, %v\nwant %s", in, flat(set), err, want)
		}
	}
}

var badSpecs = map[string]string{
	"Labels: {}":                                  `f:1: Labels: key "Labels" is not labels, taints, sysctls or flags; did you mean "labels"?`,
	"labels: {}\nlabels: {}":                      `f:2: labels: key "labels" is given twice`,
	"labels:\n a: 1\n a: 1":                       `f:3: labels[a]: key "a" is given twice`,
	"labels:\n a: ' b'":                           `f:2: labels[a]: --node-labels: label "a": value " b" starts with a space`,
	"labels: {a: [b]}":                            "expected a single value, found a list",
	"labels: {a: !Ref b}":                         "tag",
	"labels:\n a: {{ x }}":                        "needs quotes",
	"labels: {}\nflags: {node-labels: a=b}":       "given twice",
	"flags: {max-pods: 1, --max-pods: 1}":         "given twice",
	"flags:\n max-pods:":                          `write "" for an empty one`,
	"flags: {max-pods: 010}":                      "octal",
	"flags: {max-pods: [1]}":                      "found a list",
	"flags: {cluster-dns: {a: b}}":                "found a map",
	"flags: {kube-reserved: {cpu: '1,memory=1'}}": "quantity",
	"flags: {topology-manager-policy-options: {prefer-closest-numa-nodes: 'b,c=d'}}": "split",
	"flags: {manifest-url-header: {A: ' hunter2'}}":                                  "not shown",
	"flags: [--v=2]":                              "expected a map, found a list",
	"taints: [{key: a, efect: NoSchedule}]":       `taints[0].efect`,
	"taints: ['a:NoSchedule-']":                   "would drop",
	"taints: ['a:NoSchedule', 'a=b:NO_SCHEDULE']": "twice",
	"labels: {zone: a,b}":                         `a comma ends the value of "zone"`,
	"{\n\"labels\": {\"v\": 1.1}}":                "f:2: labels[v]: the value of \"v\" is not a string",
	"flags: {manifest-url-header: {A:hunter2}}":   "flags[manifest-url-header][A:...]",
	"labels:\n  a: b\n\tc: d":                     "f:3: not valid YAML: found a tab character that violates indentation; the line has U+0009",
	"```yaml\nlabels: {}":                         "f:1: not valid YAML: found character that cannot start any token; the line has \"`\"",
	"labels:\n  a:\u00a0b\n  c: d":                "f:2: not valid YAML: mapping values are not allowed in this context; the line has U+00A0",
	"- a":                                         "expected a map",
	"labels: {}\n---\ntaints: []":                 "f:3: a second YAML document",
	"labels:\n\ta: b":                             "f:2: not valid YAML",
	"labels: &a {b: *a}":                          "too deeply",
}

func TestParseSpecNamesThePlace(t *testing.T) {
	for in, want := range badSpecs {
		t.Run(in, func(t *testing.T) {
			_, err := flags.ParseSpec("f", []byte(in))
			tc.Mentions(t, err, want)
		})
	}
}

func TestAllProblemsComeAtOnce(t *testing.T) {
	set, _ := flags.ParseSpec("f", []byte("lables: {}\nlabels:\n a: _\n k8s.io/b: c\ntaints: [x]\nflags:\n max-pod: 1\n port: 0"))
	_, err := set.Argv(flags.Target{})
	tc.Mentions(t, err, "f:1:", "f:3:", "f:4:", "f:5:", "f:7:", "f:8:")
}

func TestAnyJSONDecodesIntoASpec(t *testing.T) {
	for in, want := range map[string]string{
		`5`:                       "expected a map",
		`{"labels": {"a": 1.1}}`:  `labels[a]: the value of "a" is not a string; quote it`,
		`{"labels": {"a": null}}`: "quote it",
		`{"flags": {"node-labels": {"a": true}}}`:                       "flags[node-labels][a]",
		`{"taints": [{"key": "a", "value": 1, "effect": "NoExecute"}]}`: "taints[0].value",
		`{"flags": {"v": 1, "v": 2}}`:                                   "twice",
		`{"flags": {"max-pods": 1.5}}`:                                  "flags[max-pods]",
		strings.Repeat("[", 999) + strings.Repeat("]", 999):             "too deeply",
	} {
		var spec flags.Spec
		if err := json.Unmarshal([]byte(in), &spec); err != nil {
			t.Fatal(err)
		}
		_, err := spec.Build()
		tc.Mentions(t, err, want)
		if out, err := spec.MarshalJSON(); err != nil || string(out) != in {
			t.Errorf("%s comes back as %s, %v", in, out, err)
		}
	}
}

func TestSpecInYAMLKeepsTextAndLines(t *testing.T) {
	var file struct{ Pools []flags.Spec }
	if err := yaml.Unmarshal([]byte("pools:\n- labels: {v: 1.10}\n- 7\n- flags: {port: x}\n- labels: !Ref a"), &file); err != nil {
		t.Fatal(err)
	}
	if set, err := file.Pools[0].Build(); err != nil || flat(set) != "--node-labels=v=1.10" {
		t.Errorf("got %s, %v", set, err)
	}
	for i, want := range []string{"line 3:", "line 4: flags[port]", "line 5:"} {
		_, err := file.Pools[i+1].Build()
		tc.Mentions(t, err, want)
	}
}

// FuzzSpec checks that a spec means the same after it has been stored as JSON.
func FuzzSpec(f *testing.F) {
	for _, specs := range []map[string]string{goodSpecs, badSpecs} {
		for in := range specs {
			f.Add([]byte(in))
		}
	}
	f.Add([]byte(`{"labels": {"a": "b"}, "flags": {"v": 2, "runonce": false}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var spec flags.Spec
		if json.Valid(data) {
			if err := json.Unmarshal(data, &spec); err != nil {
				t.Fatal(err)
			}
			if _, err := spec.Build(); err != nil {
				tc.WellFormed(t, err)
			}
		}
		want, err := flags.ParseSpec("f", data)
		if err != nil {
			tc.WellFormed(t, err)
			return
		}
		if spec = (flags.Spec{}); yaml.Unmarshal(data, &spec) != nil || spec.IsZero() {
			return
		}
		stored, err := json.Marshal(spec)
		if err == nil {
			err = json.Unmarshal(stored, &spec)
		}
		if got, buildErr := spec.Build(); err != nil || buildErr != nil || !got.Equal(want) {
			t.Errorf("%q is stored as %s, which gives %v, %v, %v", data, stored, got, err, buildErr)
		}
	})
}
