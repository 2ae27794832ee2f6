package kubeletargs_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/scan"
)

// planted is in each secret. It is a number, so that it can also pass for a valid value.
const planted = "7391846"

// A mapSetting is a setting whose value is a map, with one entry that is valid in it.
type mapSetting struct {
	flag, field     string
	key, sep, value string
	takesAnyName    bool // so only a malformed key, or a secret setting's name, does not belong
}

var mapSettings = []mapSetting{
	{flag: "cpu-manager-policy-options", field: "cpuManagerPolicyOptions",
		key: "full-pcpus-only", sep: "=", value: "true"},
	{flag: "eviction-hard", field: "evictionHard", key: "memory.available", sep: "<", value: "5%"},
	{flag: "eviction-minimum-reclaim", field: "evictionMinimumReclaim", key: "pid.available", sep: "=", value: "12"},
	{flag: "eviction-soft", field: "evictionSoft", key: "nodefs.available", sep: "<", value: "1Gi"},
	{flag: "eviction-soft-grace-period", field: "evictionSoftGracePeriod", key: "pid.available", sep: "=", value: "9s"},
	{flag: "feature-gates", field: "featureGates", key: "MemoryQoS", sep: "=", value: "true"},
	{flag: "kube-reserved", field: "kubeReserved", key: "cpu", sep: "=", value: "250m"},
	{flag: "node-labels", key: "tier", sep: "=", value: "web", takesAnyName: true},
	{flag: "qos-reserved", field: "qosReserved", key: "memory", sep: "=", value: "50%"},
	{flag: "register-with-taints", key: "pool", sep: "=", value: "gpu:NoSchedule", takesAnyName: true},
	{flag: "reserved-memory", field: "reservedMemory", key: "0:memory", sep: "=", value: "1Gi"},
	{flag: "system-reserved", field: "systemReserved", key: "memory", sep: "=", value: "1Gi"},
	{flag: "topology-manager-policy-options", field: "topologyManagerPolicyOptions",
		key: "max-allowable-numa-nodes", sep: "=", value: "16"},
	{field: "defaultPodSysctls", key: "net.core.somaxconn", sep: "=", value: "1024"},
}

func TestEachMapSettingIsPlantedIn(t *testing.T) {
	for s := range kubelet.NumSettings {
		isMap := strings.HasPrefix(s.FlagType(), "map")
		for release := kubelet.Oldest; release <= kubelet.Newest; release++ {
			field := s.Field(release)
			isMap = isMap || field != nil && strings.HasPrefix(string(field.Type), "map")
		}
		isListed := slices.ContainsFunc(mapSettings, func(m mapSetting) bool {
			return m.flag == s.FlagName() && m.field == s.FieldPath()
		})
		if isMap && !isListed && !s.Row().Secret {
			t.Errorf("--%s or %s is a map, and has no row in mapSettings", s.FlagName(), s.FieldPath())
		}
	}
}

func TestTheValueOfAKeyThatDoesNotBelongIsNeverShown(t *testing.T) {
	random := rand.New(rand.NewPCG(18, 3))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for _, m := range mapSettings {
		for range 24 {
			key := pick("staticPodURL", "manifest-url", "storage_driver_password", "_token", "tökén", "a/b/C")
			if !m.takesAnyName {
				key = pick(key, key, "token", "pwd", "API_KEY", m.key[:len(m.key)-1]+"Z")
			}
			secret := strings.ReplaceAll(pick(
				"§", "§", "§Mi", "§s", "§%", "-§", "a§:b", "a§b", "https://h/§", "https://h/x?token=§",
				"Bearer §", " §", `"§"`, "§==", "a§"+strings.Repeat("x", 120),
			), "§", planted)
			for _, input := range m.inputs(key, secret, pick) {
				if line := lineWith(input.everyOutput(), planted); line != "" {
					t.Errorf("%s\nshows its secret in\n%.400s", input, line)
				}
			}
		}
	}
}

func TestTheValueOfAnUnknownKeyIsNeverShown(t *testing.T) {
	var inputs []leakInput
	for _, shape := range []string{"§", "a§", "https://h/?t=§", "[a§]", "{a: b§}"} {
		secret := strings.ReplaceAll(shape, "§", planted)
		for _, fields := range []string{
			"token: §", "staticPodUrl: §", "static-pod-url: §",
			"logging: {staticPodURL: §}", "logging: {options: {token: §}}",
			"authentication: {x509: {password: §}}", "registerWithTaints: [{key: a, effect: NoSchedule, token: §}]",
			"logging: {vmodule: [{filePattern: a, token: §}]}", "reservedMemory: [{numaNode: 0, token: §}]",
			"staticPodURLHeader: {a: §}", "kubeReserved: {token: §, token: §}",
		} {
			inputs = append(inputs, leakInput{kind: "config", text: strings.ReplaceAll(fields, "§", secret)})
		}
		for _, spec := range []string{
			"token: §", "flags: {token: §}", "taints: [{key: a, effect: NoSchedule, token: §}]",
		} {
			inputs = append(inputs, leakInput{kind: "spec", text: strings.ReplaceAll(spec, "§", secret)})
		}
	}
	for _, input := range inputs {
		if line := lineWith(input.everyOutput(), planted); line != "" {
			t.Errorf("%s\nshows its secret in\n%.400s", input, line)
		}
	}
}

func TestTheValueOfAKeyThatBelongsIsShown(t *testing.T) {
	for _, m := range mapSettings {
		value, _, _ := strings.Cut(m.value, ":")
		var sets []flags.Set
		if m.flag != "" {
			set := setOfArgs("--" + m.flag + "=" + m.key + m.sep + m.value)
			if !strings.Contains(set.String(), m.value) || flags.Diff(flags.Set{}, set)[0].New != value {
				t.Errorf("%s is shown as %s and %s", m.flag, set, flags.Diff(flags.Set{}, set))
			}
			sets = append(sets, set)
		}
		if m.field != "" {
			sets = append(sets, leakInput{kind: "config", text: m.inField(m.soundEntry())}.set())
		}
		for _, set := range sets {
			e := config.Resolve(set, flags.Target{})
			values := e.Settings()[0].Values
			if !slices.ContainsFunc(values, func(v config.Value) bool { return v.Text == value }) {
				t.Errorf("%s%s is explained as %v", m.flag, m.field, values)
			}
			if fields := fmt.Sprint(e.Configuration()[m.field]); m.field != "" && !strings.Contains(fields, value) {
				t.Errorf("%s is %s in the configuration", m.field, fields)
			}
		}
	}
}

func TestAProblemStillNamesAKeyThatDoesNotBelong(t *testing.T) {
	for _, c := range []struct{ arg, key, message string }{
		{"--kube-reserved=memry=1Gi", "memry",
			`--kube-reserved: resource "memry" is not cpu, memory, ephemeral-storage or pid; did you mean "memory"?`},
		{"--kube-reserved=token=abc", "token",
			`--kube-reserved: the value is not valid (it is not shown, since the key "token" does not belong here)`},
		{"--node-labels=a= b_,_b=c", "a", `--node-labels: label "a": value "b_" ends with "_"`},
		{`--kube-reserved="cpu=1"`, "", `which no shell removed; did you mean "cpu=1"?`},
		{"--node-labels=Example.com/a=b", "Example.com/a", `did you mean "example.com/a=b"?`},
		{"--feature-gates=MemoryQOS=true", "MemoryQOS", `did you mean "MemoryQoS=true"?`},
	} {
		if p := setOfArgs(c.arg).Check(flags.Target{})[0]; p.Key != c.key || !strings.Contains(p.Error(), c.message) {
			t.Errorf("%s: the key is %q, and the message %s", c.arg, p.Key, p)
		}
	}
}

// inputs returns each way to give the setting its sound entry beside the key and the secret.
func (m mapSetting) inputs(key, secret string, pick func(...string) string) (inputs []leakInput) {
	entry := strconv.Quote(key) + ": " + strconv.Quote(secret)
	if secret == planted {
		entry = pick(entry, strconv.Quote(key)+": "+planted)
	}
	entries := pick(entry, m.soundEntry()+", "+entry, entry+", "+m.soundEntry())
	if m.field != "" {
		inputs = append(inputs,
			leakInput{kind: pick("config", "config", "drop-in", "nodeadm"), text: m.inField(entries)},
			leakInput{kind: "fields", text: m.inField(entries)})
	}
	if m.flag == "" {
		return inputs
	}
	sound := m.key + m.sep + pick(m.value, m.value, "_")
	item := key + pick(m.sep, m.sep, m.sep, " "+m.sep+" ", "=", ":", ": ") + secret
	list := pick(item, item, sound+","+item, item+","+sound, sound+",,"+item, `"`+sound+","+item+`"`, key+"=true,"+item)
	inSpec := pick("{"+entries+"}", "["+strconv.Quote(item)+"]")
	return append(inputs,
		leakInput{kind: "argument", text: "--" + m.flag + "=" + list},
		leakInput{kind: "spec", text: "flags: {" + m.flag + ": " + inSpec + "}"})
}

func (m mapSetting) soundEntry() string {
	if m.field == "featureGates" {
		return strconv.Quote(m.key) + ": " + m.value
	}
	return strconv.Quote(strings.TrimPrefix(m.key, "0:")) + ": " + strconv.Quote(m.value)
}

// inField returns the setting's field with the entries, as text that is both YAML and part of a JSON object.
func (m mapSetting) inField(entries string) string {
	if m.field == "reservedMemory" {
		return `"reservedMemory": [{"numaNode": 0, "limits": {` + entries + `}}]`
	}
	return strconv.Quote(m.field) + ": {" + entries + "}"
}

// A leakInput is text of some kind that has a secret in it.
type leakInput struct{ kind, text string }

func (in leakInput) String() string { return in.kind + ": " + in.text }

// file returns the input as a file that a scan reads.
func (in leakInput) file() (name, text string) {
	switch in.kind {
	case "argument":
		return "etc/systemd/system/kubelet.service",
			"[Service]\nExecStart=/usr/bin/kubelet '" + strings.ReplaceAll(in.text, "%", "%%") + "'\n"
	case "spec":
		return "pool.yaml", in.text
	case "nodeadm":
		const header = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n"
		return "node.yaml", header + "spec: {kubelet: {config: {" + in.text + "}}}"
	}
	return "config.yaml", configHeader + in.text
}

func (in leakInput) set() flags.Set {
	name, text := in.file()
	switch in.kind {
	case "argument":
		return setOfArgs(in.text)
	case "spec":
		return setOfSpec(text)
	case "nodeadm":
		return setOfText(formats.Nodeadm, text)
	case "fields":
		return unchecked(flags.FromFields(json.RawMessage("{" + in.text + "}")))
	case "drop-in":
		return unchecked(config.ParseDropIn(name, []byte(text)))
	}
	return unchecked(config.Parse(name, []byte(text)))
}

// everyOutput returns all that the library says of the input to people. It leaves out
// what encoders write for kubelet, which has every value.
func (in leakInput) everyOutput() string {
	var b strings.Builder
	show := func(outputs ...any) {
		for _, output := range outputs {
			fmt.Fprintf(&b, "%v\n%#v\n", output, output)
		}
		for _, p := range gather[kubeletargs.Problem](outputs) {
			fmt.Fprintln(&b, p.Excerpt())
		}
	}
	name, text := in.file()
	show(scan.CheckText(name, []byte(text), scan.Options{}).Problems())
	if flag, value, _ := strings.Cut(in.text, "="); in.kind == "argument" {
		show(unchecked(formats.ReadNode(fstest.MapFS{name: {Data: []byte(text)}})))
		show(fmt.Sprintf("%#v", flags.Pair{Name: flag[len("--"):], Value: value}))
		template, err := formats.ParseTemplate([]string{in.text + ",{{ more }}"}, formats.Jinja)
		show(template, err, template.Check(flags.Target{}))
	}

	policies := setOfArgs("--cpu-manager-policy=static", "--topology-manager-policy=restricted")
	lenient := flags.Target{Version: "1.37", Waive: kubeletargs.Codes()}
	for _, target := range []flags.Target{{Version: "1.37"}, lenient} {
		set := unchecked(in.set().Forgive(target))
		e, empty := config.Resolve(set, target), config.Resolve(flags.Set{}, target)
		show(set, set.Err(), set.Labels().Err(), flags.Diff(flags.Set{}, set), flags.Merge(set, policies).Check(target))
		show(e.Problems, e.Settings(), e.Configuration(), config.Diff(empty, e), config.Diff(e, empty))

		upgraded, err := config.Upgrade(set, target)
		show(upgraded.Dropped, err)
		split, err := set.SplitConfig(target, "/config.yaml")
		show(split.Warnings, err)
		for _, f := range []formats.Format{formats.ClusterAPI, formats.K3s, formats.PowerShell, formats.Windows} {
			_, warnings, err := f.Render(set, target)
			show(warnings, err)
		}
	}
	return b.String()
}

func lineWith(text, part string) string {
	for line := range strings.Lines(text) {
		if strings.Contains(line, part) {
			return line
		}
	}
	return ""
}
