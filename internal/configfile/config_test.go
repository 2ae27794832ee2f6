package configfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

const header = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"

// load reads a main file named m, unless it is "", and drop-ins named 1, 2 and so on.
// A text that starts with "+" has the header in place of that.
func load(release int, main string, dropIns ...string) (*configfile.Config, *report.Report) {
	parse := func(name, text string) configfile.File {
		if rest, ok := strings.CutPrefix(text, "+"); ok {
			text = header + rest
		}
		return configfile.Parse(name, []byte(text))
	}
	in := configfile.Input{Release: release, Files: configfile.Files{HasDir: dropIns != nil}}
	if main != "" {
		file := parse("m", main)
		file.Folder = "/etc/k"
		in.Main = &file
	}
	for i, text := range dropIns {
		in.DropIns = append(in.DropIns, parse(fmt.Sprint(i+1), text))
	}
	var r report.Report
	return configfile.Load(in, &r), &r
}

func TestValues(t *testing.T) {
	const taint = "+registerWithTaints: [{key: a, value: v, effect: NoSchedule}]"
	const otherTaint = "+registerWithTaints: [{key: b, effect: NoSchedule}]"
	for _, row := range []struct {
		name        string
		release     int
		main        string
		dropIns     []string
		field, want string
	}{
		{name: "a default", release: 34, main: "+", field: "maxPods", want: "110"},
		{name: "YAML's octal", release: 34, main: "+maxPods: 010", field: "maxPods", want: "8"},
		{name: "a zero that means the default", release: 34, main: "+syncFrequency: 0s", field: "syncFrequency", want: `"1m0s"`},
		{name: "a zero that stays", release: 34, main: "+healthzPort: 0", field: "healthzPort", want: "0"},
		{name: "a file closes the port", release: 34, main: "+", field: "readOnlyPort", want: "0"},
		{name: "a folder alone does not", release: 34, dropIns: []string{"+"}, field: "readOnlyPort", want: "10255"},
		{name: "a relative path", release: 34, main: "+staticPodPath: ../pods", field: "staticPodPath", want: `"/etc/pods"`},
		{name: "a relative path in a drop-in", release: 34, dropIns: []string{"+staticPodPath: p"}, field: "staticPodPath", want: `"p"`},
		{name: "one frequency sets another", release: 34, main: "+nodeStatusUpdateFrequency: 7s", field: "nodeStatusReportFrequency", want: `"7s"`},
		{name: "parallel pulls", release: 34, main: "+maxParallelImagePulls: 2", field: "serializeImagePulls", want: "false"},
		{name: "a negative limit", release: 34, main: "+podPidsLimit: -5", field: "podPidsLimit", want: "-1"},
		{
			name: "a default behind a gate", release: 34, main: "+featureGates: {KubeletCrashLoopBackOffMax: true}",
			field: "crashLoopBackOff.maxContainerRestartPeriod", want: `"5m0s"`,
		},
		{name: "that gate off", release: 34, main: "+", field: "crashLoopBackOff.maxContainerRestartPeriod", want: "null"},
		{name: "one threshold ends the others", release: 34, main: "+evictionHard: {a: b}", field: "evictionHard", want: `{"a":"b"}`},
		{
			name: "unless they are merged", release: 34, main: "+mergeDefaultEvictionSettings: true\nevictionHard: {memory.available: 1Gi}",
			field: "evictionHard",
			want:  `{"memory.available":"1Gi","imagefs.available":"15%","imagefs.inodesFree":"5%","nodefs.available":"10%","nodefs.inodesFree":"5%"}`,
		},
		{
			name: "a drop-in merges a map", release: 34, main: "+kubeReserved: {a: b, c: d}", dropIns: []string{"+kubeReserved: {a: null, e: f}"},
			field: "kubeReserved", want: `{"c":"d","e":"f"}`,
		},
		{name: "a null, early", release: 31, main: "+maxPods: 5", dropIns: []string{"+maxPods: 6", "+maxPods:"}, field: "maxPods", want: "5"},
		{name: "a null, late", release: 32, main: "+maxPods: 5", dropIns: []string{"+maxPods:"}, field: "maxPods", want: "110"},
		{name: "a null group", release: 32, main: "+logging: {verbosity: 3}", dropIns: []string{"+logging:"}, field: "logging.verbosity", want: "0"},
		{name: "a zero, early", release: 31, dropIns: []string{"+maxPods: 0"}, field: "maxPods", want: "0"},
		{name: "a zero, late", release: 32, dropIns: []string{"+maxPods: 0"}, field: "maxPods", want: "110"},
		{name: "upper case, early", release: 31, main: "+", dropIns: []string{"+MaxPods: 5"}, field: "maxPods", want: "5"},
		{name: "upper case, late", release: 32, main: "+", dropIns: []string{"+MaxPods: 5"}, field: "maxPods", want: "110"},
		{name: "lower case, late", release: 32, main: "+", dropIns: []string{"+maxpods: 5"}, field: "maxPods", want: "5"},
		{name: "the internal name", release: 31, dropIns: []string{"+resolverConfig: /r"}, field: "resolvConf", want: `"/r"`},
		{name: "an empty list is lost", release: 32, main: "+enforceNodeAllocatable: []", dropIns: []string{}, field: "enforceNodeAllocatable", want: `["pods"]`},
		{
			name: "an item inherits, early", release: 31, main: taint, dropIns: []string{otherTaint},
			field: "registerWithTaints", want: `[{"key":"b","value":"v","effect":"NoSchedule"}]`,
		},
		{
			name: "an item is replaced, late", release: 32, main: taint, dropIns: []string{otherTaint},
			field: "registerWithTaints", want: `[{"effect":"NoSchedule","key":"b"}]`,
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			c, r := load(row.release, row.main, row.dropIns...)
			if got := string(c.Node(kubelet.ByField(row.field)).JSON()); got != row.want || c.Refused {
				t.Errorf("got %s, want %s; %v", got, row.want, r.Problems())
			}
		})
	}
}

func TestProblems(t *testing.T) {
	const inJSON = `{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", `
	for _, row := range []struct {
		name    string
		release int // 34 if zero
		main    string
		dropIns []string
		want    string // "code file:line field", then "warning" or a fix
		refused bool
	}{
		{name: "empty", main: "\n", want: "syntax m:0 ", refused: true},
		{name: "flow style is taken for JSON", main: "{kind: x}", want: "syntax m:1 ", refused: true},
		{name: "a comma too many in JSON", main: inJSON + "\n}", want: "syntax m:2 ", refused: true},
		{name: "no kind", main: "apiVersion: kubelet.config.k8s.io/v1beta1", want: "invalid-value m:1 kind", refused: true},
		{name: "a second document", main: "+---\nmaxPods: 1", want: "dropped m:3 "},
		{name: "letter case", main: "+MaxPods: 1", want: "unknown-field m:3 MaxPods maxPods"},
		{name: "misspelt", main: "+logging:\n  fromat: json", want: "unknown-field m:4 logging.fromat format"},
		{name: "misplaced", main: "+swapBehavior: NoSwap", want: "unknown-field m:3 swapBehavior memorySwap.swapBehavior"},
		{name: "indented too far", main: "+logging:\n  maxPods: 1", want: "unknown-field m:4 logging.maxPods maxPods"},
		{name: "a flag's name", main: "+podManifestPath: /a", want: "unknown-field m:3 podManifestPath staticPodPath"},
		{name: "dots in a key", main: "+logging.format: json", want: "unknown-field m:3 logging.format"},
		{name: "from a later release", release: 29, main: "+podLogsDir: /a", want: "unknown-field m:3 podLogsDir"},
		{name: "and left unset", release: 29, main: "+crashLoopBackOff: {}\nlogging: {options: {text: {infoBufferSize: '0'}}}"},
		{name: "an object's name", main: "+metadata: {name: a}", want: "unknown-field m:3 metadata warning"},
		{name: "a key of an item", main: "+registerWithTaints:\n- key: a\n  efect: b", want: "unknown-field m:5 registerWithTaints effect"},
		{name: "repeated", main: "+maxPods: 1\nmaxPods: 2", want: "duplicate m:4 maxPods"},
		{name: "repeated in a drop-in", dropIns: []string{"+kubeReserved: {a: b, a: c}"}, want: "duplicate 1:3 kubeReserved.a", refused: true},
		{name: "a number in quotes", main: `+maxPods: "1"`, want: "invalid-value m:3 maxPods", refused: true},
		{name: "a number for text", main: "+kubeReserved:\n  cpu: 1", want: "invalid-value m:4 kubeReserved", refused: true},
		{name: "a fraction in JSON", main: inJSON + `"maxPods": 1.0}`, want: "invalid-value m:1 maxPods", refused: true},
		{name: "a duration with no value", main: "+syncFrequency:", want: "invalid-value m:3 syncFrequency", refused: true},
		{name: "a value for a group", main: "+logging: json", want: "invalid-value m:3 logging", refused: true},
		{name: "a wrong type that a later drop-in replaces", dropIns: []string{"+maxPods: x", "+maxPods: 1"}},
		{name: "reset by its flag", main: "+logging: {options: {json: {splitStream: true}}}", want: "dropped m:3 logging.options.json.splitStream"},
		{name: "ignored in an early drop-in", release: 31, dropIns: []string{"+resolvConf: /r"}, want: "dropped 1:3 resolvConf"},
		{name: "an early null", release: 31, main: "+maxPods: 5", dropIns: []string{"+maxPods:"}, want: "dropped 1:3 maxPods warning"},
		{name: "an early drop-in needs no version", release: 31, dropIns: []string{"kind: KubeletConfiguration"}, want: "invalid-value 1:1 apiVersion warning"},
		{name: "a late one does", dropIns: []string{"kind: KubeletConfiguration"}, want: "invalid-value 1:1 apiVersion", refused: true},
		{name: "an empty list is lost", main: "+enforceNodeAllocatable: []", dropIns: []string{}, want: "dropped m:3 enforceNodeAllocatable warning"},
	} {
		t.Run(row.name, func(t *testing.T) {
			if row.release == 0 {
				row.release = 34
			}
			c, r := load(row.release, row.main, row.dropIns...)
			var got []string
			for _, p := range r.Problems() {
				if p.Strict == row.refused && !p.Warning {
					t.Errorf("strict is %t for %v", p.Strict, p)
				}
				text := fmt.Sprintf("%s %s:%d %s", string(p.Code), p.File, p.Line, p.Field)
				if p.Warning {
					text += " warning"
				} else if p.Fix != "" {
					text += " " + p.Fix
				}
				got = append(got, text)
			}
			if strings.Join(got, "; ") != row.want || c.Refused != row.refused {
				t.Errorf("got %q, refused %t; want %q\n%v", got, c.Refused, row.want, r.Problems())
			}
		})
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(uint8(0), "+maxPods: 1\nlogging: {vmodule: [{filePattern: a}]}", "+MaxPods:\nlogging:")
	f.Add(uint8(5), "+evictionHard: {a: b}\nreservedMemory: [{limits: {memory: 1e3}}]", "+evictionHard: {a: null}")
	f.Fuzz(func(t *testing.T, release uint8, main, dropIn string) {
		c, r := load(kubelet.Oldest+int(release)%(kubelet.Newest-kubelet.Ancient), main, dropIn)
		if c.Refused && !r.Failed() {
			t.Error("refused with no error")
		}
		for _, v := range c.Values {
			if v.Invalid && !c.Refused {
				t.Errorf("%s is invalid, and the file is not refused", v.Setting.FieldPath())
			}
		}
	})
}
