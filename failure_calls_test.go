package kubeletargs_test

import (
	"errors"
	"slices"
	"testing/fstest"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/scan"
	"github.com/kubeletargs/kubeletargs/selector"
	"github.com/kubeletargs/kubeletargs/shellquote"
	"github.com/kubeletargs/kubeletargs/shellquote/windows"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/systemd"
	"github.com/kubeletargs/kubeletargs/taints"
)

// apiCalls returns a row for each exported function and method that returns a set, a list or problems.
// A row whose arguments include a set, a template or a list is also run with a failed one in its place.
func apiCalls() []apiCall {
	return slices.Concat(
		problemCalls(), listCalls(), selectorCalls(), setCalls(), specCalls(),
		configCalls(), formatCalls(), templateCalls(), scanCalls(), quotingCalls(), flagstestCalls(),
	)
}

const configHeader = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"

// yamlDecoder returns what a YAML library passes to UnmarshalYAML.
func yamlDecoder(text string) func(any) error {
	return func(v any) error { return yaml.Unmarshal([]byte(text), v) }
}

func nodeWith(path, text string) fstest.MapFS { return fstest.MapFS{path: {Data: []byte(text)}} }

func problemCalls() []apiCall {
	problems := kubeletargs.Problems{{Code: kubeletargs.Syntax, Cause: "it is wrong"}}
	return []apiCall{
		fails(kubeletargs.ProblemsOf, errors.New("it is wrong")),
		fails(kubeletargs.Problem.Unwrap, problems[0]),
		fails(kubeletargs.Problems.Unwrap, problems),
		fails(kubeletargs.Problems.Err, problems),
	}
}

func listCalls() []apiCall {
	label := labels.MustParseList("a=1,node-role.kubernetes.io/worker=")
	taint := taints.MustParseList("a:NoSchedule")
	sysctl := sysctls.MustParseList("net.*")
	return []apiCall{
		fails(labels.ParseList, "_"),
		fails(labels.FromMap, map[string]string{"_": ""}),
		fails(labels.FromSlice, []string{"_"}),
		fails((*labels.List).UnmarshalJSON, new(labels.List), []byte(`{"_": ""}`)),
		fails((*labels.List).UnmarshalYAML, new(labels.List), yamlDecoder(`{_: ""}`)),
		succeeds(labels.MustParseList, "a=1"),
		succeeds(labels.List.Err, label),
		succeeds(labels.List.Hash, label),
		succeeds(labels.List.MarshalJSON, label),
		succeeds(labels.List.MarshalYAML, label),
		succeeds(labels.List.Merge, label, label),
		succeeds(labels.List.Split, label),
		succeeds(labels.List.Without, label, "<invalid>"),

		fails(taints.ParseEffect, "Never"),
		fails(taints.ParseList, "a"),
		fails(taints.Of, taints.Taint{Key: "a"}),
		fails(taints.FromAPI, []corev1.Taint{{Key: "a"}}),
		fails(taints.FromAPIPointer, &[]corev1.Taint{{Key: "a"}}),
		fails(taints.FromMap, map[string]string{"a": ""}),
		fails(taints.FromMultiMap, map[string][]string{"a": nil}),
		fails(taints.FromSlice, []string{"a"}),
		fails((*taints.List).UnmarshalJSON, new(taints.List), []byte(`[{"key": "a"}]`)),
		fails((*taints.List).UnmarshalYAML, new(taints.List), yamlDecoder(`[{key: a}]`)),
		succeeds(taints.MustParseList, "a:NoSchedule"),
		succeeds(taints.List.Err, taint),
		succeeds(taints.List.Hash, taint),
		succeeds(taints.List.Map, taint),
		succeeds(taints.List.MarshalJSON, taint),
		succeeds(taints.List.MarshalYAML, taint),
		succeeds(taints.List.Merge, taint, taint),
		succeeds(taints.List.Without, taint, "<invalid>", taints.Effect(0)),

		fails(sysctls.ParseList, "A"),
		fails(sysctls.FromSlice, []string{"A"}),
		fails((*sysctls.List).UnmarshalJSON, new(sysctls.List), []byte(`["A"]`)),
		fails((*sysctls.List).UnmarshalYAML, new(sysctls.List), yamlDecoder(`[A]`)),
		succeeds(sysctls.MustParseList, "net.*"),
		succeeds(sysctls.List.Err, sysctl),
		succeeds(sysctls.List.Hash, sysctl),
		succeeds(sysctls.List.MarshalJSON, sysctl),
		succeeds(sysctls.List.MarshalYAML, sysctl),
		succeeds(sysctls.List.Merge, sysctl, sysctl),
		succeeds(sysctls.List.Without, sysctl, "<invalid>"),
	}
}

func selectorCalls() []apiCall {
	comparison := selector.MustParse("a>1")
	return []apiCall{
		fails(selector.Parse, "_"),
		fails(selector.FromAPI, &metav1.LabelSelector{MatchLabels: map[string]string{"_": ""}}),
		fails(selector.Selector.API, comparison),
		fails((*selector.Selector).UnmarshalJSON, new(selector.Selector), []byte(`"_"`)),
		fails((*selector.Selector).UnmarshalYAML, new(selector.Selector), yamlDecoder(`_`)),
		succeeds(selector.Selector.Hash, comparison),
		succeeds(selector.Selector.MarshalJSON, comparison),
		succeeds(selector.Selector.MarshalYAML, comparison),
	}
}

func setCalls() []apiCall {
	set := setOfArgs("--v=2", "--max-pods=60")
	target := flags.Target{Version: "1.34"}
	return []apiCall{
		fails(flags.Parse, []string{"--v=x"}),
		fails(flags.ParseSpec, "", []byte("taints: [a]")),
		fails(flags.FromPairs, []flags.Pair{{Name: "v", Value: "x"}}),
		fails(flags.FromMap[string], map[string]string{"v": "x"}),
		fails(flags.FromFields, map[string]any{"maxPods": "x"}),
		fails(flags.MapOf[map[string]string], set, "v"),
		succeeds(flags.MapOf[map[string]string], set, "kube-reserved"),
		fails(flags.Set.With, set, "v", "x"),
		fails(flags.Set.Forbid, set, "v"),
		fails(flags.Set.Upgrade, set, flags.Target{Version: "next"}),
		fails(flags.Set.MarshalText, set),
		fails((*flags.Set).UnmarshalJSON, new(flags.Set), []byte(`{}`)),
		fails((*flags.Set).UnmarshalYAML, new(flags.Set), yamlDecoder(`{}`)),
		succeeds(flags.Merge, set, set),
		succeeds(flags.Override, set, set),
		succeeds(flags.Set.Argv, set, target),
		succeeds(flags.Set.Check, set, target),
		succeeds(flags.Set.Err, set),
		succeeds(flags.Set.Forbid, set, "port"),
		succeeds(flags.Set.Forgive, set, target),
		succeeds(flags.Set.Hash, set),
		succeeds(flags.Set.Labels, set),
		succeeds(flags.Set.Pairs, set, target),
		succeeds(flags.Set.Replacing, set, "register-with-taints"),
		succeeds(flags.Set.Sysctls, set),
		succeeds(flags.Set.Taints, set),
		succeeds(flags.Set.Upgrade, set, target),
		succeeds(flags.Set.With, set, "max-pods", "1"),
		succeeds(flags.Set.WithLabels, set, labels.MustParseList("a=1")),
		succeeds(flags.Set.WithSysctls, set, sysctls.MustParseList("net.*")),
		succeeds(flags.Set.WithTaints, set, taints.MustParseList("")),
		succeeds(flags.Set.Without, set, "max-pods", "register-with-taints"),
		succeeds(flags.Set.WithoutEmpty, set),
	}
}

func specCalls() []apiCall {
	var faulty, unreadable flags.Spec
	_ = faulty.UnmarshalJSON([]byte(`{"taints": ["a"]}`))      // it never fails
	_ = unreadable.UnmarshalYAML(yamlDecoder(`labels: {a: [`)) // nor does this
	return []apiCall{
		fails(flags.Spec.Build, faulty),
		fails(flags.Spec.Build, unreadable),
		fails(flags.Spec.MarshalJSON, unreadable),
		fails(flags.Spec.MarshalYAML, unreadable),
		succeeds(flags.Spec.Hash, faulty),
		succeeds(flags.Spec.MarshalJSON, faulty),
		succeeds((*flags.Spec).UnmarshalJSON, new(flags.Spec), []byte(`{"taints": ["a"]}`)),
		succeeds((*flags.Spec).UnmarshalYAML, new(flags.Spec), yamlDecoder(`taints: [a]`)),
	}
}

func configCalls() []apiCall {
	const gated = configHeader + "featureGates: {CSIMigration: true, MemoryQoS: false}\n"
	set := setOfArgs("--v=2", "--max-pods=60")
	target := flags.Target{Version: "1.34"}
	carrying := func(text string) flags.Set { return unchecked(config.Parse("config.yaml", []byte(text))) }
	missing := config.Read(fstest.MapFS{}, setOfArgs("--config=/config.yaml"))
	return []apiCall{
		fails(config.Parse, "config.yaml", []byte("[")),
		fails(config.ParseDropIn, "10.conf", []byte("[")),
		fails(config.Embed, setOfArgs("--max-pods=-1"), target, config.InDropIn),
		fails(config.Upgrade, set, flags.Target{}),
		fails(config.Upgrade, missing, target),
		fails(flags.Set.SplitConfig, set, target, ""),
		fails(flags.Set.SplitConfig, set, target, "/a\x00"),
		fails(flags.Set.SplitConfig, missing, target, ""),
		fails(flags.SplitFields, map[string]any{"maxPods": -1}, target, "/config.yaml"),
		fails(flags.SplitFields, []string{"--v=2"}, target, ""),
		succeeds(config.Parse, "config.yaml", []byte(configHeader)),
		succeeds(config.At, carrying(configHeader), "/config.yaml"),
		succeeds(config.Read, nodeWith("config.yaml", configHeader), setOfArgs("--config=/config.yaml")),
		succeeds(config.Resolve, set, target),
		succeeds(config.Embed, set, target, config.InDropIn),
		succeeds(config.Upgrade, carrying(gated), target),
		succeeds(flags.Set.SplitConfig, set, target, "/config.yaml"),
		succeeds(flags.Set.SplitConfig, carrying(configHeader), target, ""),
	}
}

func formatCalls() []apiCall {
	set := setOfArgs("--v=2", "--max-pods=60")
	target := flags.Target{Version: "1.34"}
	registration := formats.NodeRegistration{KubeletExtraArgs: []flags.Pair{{Name: "v", Value: "x"}}}
	calls := []apiCall{
		fails(formats.Parse, "unknown"),
		fails(formats.Format.Decode, formats.Format("unknown"), "", []byte("")),
		fails(formats.ParseNodeadmFlags, []string{"--v=x"}),
		fails(formats.ReadNode, fstest.MapFS{}),
		fails(formats.NodeRegistration.Flags, registration),
		fails(formats.NodeRegistration.Template, registration),
		succeeds(formats.Format.Edit, formats.EnvFile, []byte("A=1\n"), set, target),
		succeeds(formats.Format.Registration, formats.Kubeadm, set, target),
		succeeds(formats.Format.Render, formats.Shell, set, target),
		succeeds(formats.NodeadmFlags, set, target),
	}
	for _, f := range formats.All() {
		calls = append(calls, fails(formats.Format.Decode, f, "", []byte(`"`)))
		if f == formats.DropIn {
			f = f.With("KUBELET_ARGS")
		}
		calls = append(calls, succeeds(formats.Format.Encode, f, set, target))
	}
	return calls
}

func templateCalls() []apiCall {
	template := unchecked(formats.ParseTemplate([]string{"--provider-id=a{{ b }}"}, formats.Jinja))
	target := flags.Target{Version: "1.34"}
	return []apiCall{
		fails(formats.NewTemplate, []flags.Pair{{Name: "v", Value: "x"}}, formats.Jinja),
		fails(formats.ParseTemplate, []string{"--v=x"}, formats.Jinja),
		fails(formats.ParseSpecTemplate, "", []byte("taints: [a]"), formats.Jinja),
		fails(formats.Format.DecodeTemplate, formats.ExecStart, "", []byte("ExecStart=kubelet --v=x $A"), formats.Jinja),
		fails(formats.Template.MarshalText, template),
		fails((*formats.Template).UnmarshalJSON, new(formats.Template), []byte(`{}`)),
		fails((*formats.Template).UnmarshalYAML, new(formats.Template), yamlDecoder(`{}`)),
		succeeds(formats.MergeTemplates, template, template),
		succeeds(formats.Template.Check, template, target),
		succeeds(formats.Template.Encode, template, formats.Shell, target),
		succeeds(formats.Template.Hash, template),
		succeeds(formats.Template.Over, template, setOfArgs("--v=2")),
		succeeds(formats.Template.Registration, template, formats.Kubeadm, target),
		succeeds(formats.Template.Render, template, formats.Shell, target),
	}
}

func scanCalls() []apiCall {
	const unit = "[Service]\nExecStart=/usr/bin/kubelet --v=x\n"
	result := scan.Result{Unjudged: kubeletargs.Problems{{Code: kubeletargs.Unreadable, Cause: "it is missing"}}}
	return []apiCall{
		fails(scan.Check, nodeWith("kubelet.service", unit), ".", scan.Options{}),
		fails(scan.CheckText, "kubelet.service", []byte(unit), scan.Options{}),
		fails(scan.Result.Err, result),
		fails(scan.Result.Problems, result),
	}
}

func flagstestCalls() []apiCall {
	write := func(set flags.Set) (string, error) { return formats.Shell.Encode(set, flags.Target{}) }
	return []apiCall{
		succeeds(flagstest.Labels, []byte("any bytes")),
		succeeds(flagstest.Taints, []byte("any bytes")),
		succeeds(flagstest.Sysctls, []byte("any bytes")),
		succeeds(flagstest.Set, []byte("any bytes"), flags.Target{}),
		fails(flagstest.Set, []byte("any bytes"), flags.Target{Version: "latest"}),
		succeeds(flagstest.Check, formats.Shell, "--v=2", flags.Target{}, "", setOfArgs("--max-pods=1")),
		succeeds(flagstest.Writer.Test, flagstest.Writer{Write: write, Format: formats.Shell}, setOfArgs("--v=2")),
	}
}

func quotingCalls() []apiCall {
	const nul = "\x00" // which no argument can hold
	return []apiCall{
		fails(shellquote.Join, []string{nul}),
		fails(shellquote.Quote, nul),
		fails(shellquote.Split, nul),
		fails(windows.Array, []string{nul}),
		fails(windows.Join, []string{nul}),
		fails(windows.Literal, nul),
		fails(windows.ParseArray, nul),
		fails(windows.ParseLiteral, nul),
		fails(windows.Split, nul),
		fails(systemd.EditEnvironmentFile, "", "A", []string{nul}),
		fails(systemd.Environment, "A", []string{nul}),
		fails(systemd.EnvironmentFile, "A", []string{nul}),
		fails(systemd.EnvironmentFileWord, nul),
		fails(systemd.EnvironmentWords, []string{nul}),
		fails(systemd.ExecStart, []string{nul}),
		fails(systemd.ParseEnvironment, "A", nul),
		fails(systemd.ParseEnvironmentFile, "A", nul),
		fails(systemd.ParseExecStart, nul),
		fails(systemd.Resolve, fstest.MapFS{}, "kubelet"),
	}
}
