package config_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

var (
	acme = preset.Preset{
		Installer: "acme", Complete: true,
		Flags: preset.Rows{
			{Setting: kubelet.Config, Value: "/acme.json"},
			{Setting: kubelet.Kubeconfig, Value: "/kubeconfig", Rule: preset.Overwrites},
			{Setting: kubelet.NodeIP, State: preset.Unknown},
			{Setting: kubelet.NodeLabels, Value: "by=acme", Rule: preset.MergesUnder},
			{Setting: kubelet.ProviderID, State: preset.Unknown},
		},
		Config: &preset.Config{AsDropIns: true, Fields: preset.Rows{
			{Setting: kubelet.CgroupDriver, Value: "systemd"},
			{Setting: kubelet.FeatureGates, Value: "MemoryQoS=true"},
			{Setting: kubelet.KubeReserved, State: preset.Unknown, Value: "pid=1", UnknownKeys: "cpu,memory"},
			{Setting: kubelet.MaxPods, State: preset.Unknown},
		}},
	}
	scaler = acme.With(preset.Preset{Installer: "scaler", Config: &preset.Config{LastDropIn: preset.Rows{
		{Setting: kubelet.MaxPods, State: preset.Unknown},
		{Setting: kubelet.RegisterWithTaints, State: preset.Unknown, Value: "new=:NoExecute"},
	}}})
	older = preset.Preset{
		Installer: "older", Complete: true,
		Flags: preset.Rows{
			{Setting: kubelet.Config, Value: "/older.json"},
			{Setting: kubelet.Kubeconfig, Value: "/kubeconfig"},
			{Setting: kubelet.NodeIP, Value: "::"},
		},
		Config: &preset.Config{Fields: preset.Rows{
			{Setting: kubelet.KubeReserved, Value: "cpu=1,pid=2"},
			{Setting: kubelet.ContainerRuntimeEndpoint, Value: "unix:///a.sock", Rule: preset.Overwrites},
		}},
	}
	partial = flags.Target{Version: "1.34", Partial: true}
)

// through returns the set of an input to a made-up installer, which takes any fields as a drop-in.
func through(t *testing.T, p preset.Preset, args, fields string) flags.Set {
	t.Helper()
	var b setting.Builder
	b.AddArgv(strings.Fields(args))
	set := b.Finish().WithPreset(p)
	if fields != "" {
		root, err := document.ParseOneYAML(fields)
		if err != nil {
			t.Fatal(err)
		}
		file := configfile.Embedded(root)
		file.Preset = p.Config
		set = set.WithFiles(configfile.Files{HasDir: true, DropIns: []configfile.File{file}})
	}
	return opaque.As[flags.Set](set)
}

func TestSettingsHaveTheInstallersOwn(t *testing.T) {
	set := through(t, scaler, "--kubeconfig=/mine --node-labels=a=b --feature-gates=NodeSwap=true",
		"cgroupDriver: cgroupfs\nkubeReserved: {memory: 1Gi}\nproviderID: mine")
	var got []string
	for _, s := range config.Resolve(set, partial).Settings() {
		for i, v := range slices.Concat(s.Values, s.Overrode) {
			line := fmt.Sprintf("%s[%s]=%s %s %s", s.Name(), v.Key, v.Text, v.From, v.Installer)
			if v.Unknown {
				line += " unknown"
			}
			if i >= len(s.Values) {
				line += " lost"
			}
			got = append(got, strings.Join(strings.Fields(line), " "))
		}
	}
	want := []string{
		"--config[]=/acme.json installer acme",
		"--feature-gates[MemoryQoS]=true installer acme",
		"--feature-gates[NodeSwap]=true flag",
		"--kubeconfig[]=/kubeconfig installer acme",
		"--kubeconfig[]=/mine flag lost",
		"--node-ip[]= installer acme unknown",
		"--node-labels[a]=b flag",
		"--node-labels[by]=acme installer acme",
		"--provider-id[]= installer acme unknown",
		"--provider-id[]=mine file lost",
		"cgroupDriver[]=cgroupfs file",
		"cgroupDriver[]=systemd installer acme lost",
		"kubeReserved[memory]=1Gi file",
		"kubeReserved[pid]=1 installer acme",
		"kubeReserved[cpu]= installer acme unknown",
		"kubeReserved[memory]= installer acme unknown lost",
		"maxPods[]= installer scaler unknown",
		"registerWithTaints[new:NoExecute]= installer scaler",
		"registerWithTaints[]= installer scaler unknown",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestAnInstallersConfigurationLeavesOutWhatIsUnknown(t *testing.T) {
	effective := config.Resolve(through(t, scaler, "--port=1", "kubeReserved: {memory: 1Gi}"), partial)
	fields := effective.Configuration()
	for name, want := range map[string]any{
		"port": int64(1), "cgroupDriver": "systemd", "podPidsLimit": int64(-1), "maxPods": nil, "providerID": nil,
		"kubeReserved":       map[string]any{"memory": "1Gi", "pid": "1"},
		"registerWithTaints": []any{map[string]any{"key": "new", "effect": "NoExecute"}},
	} {
		if !reflect.DeepEqual(fields[name], want) {
			t.Errorf("%s is %#v", name, fields[name])
		}
	}
	want := []string{"kubeReserved.cpu", "maxPods", "providerID", "registerWithTaints"}
	if got := effective.Unknown(); !slices.Equal(got, want) {
		t.Errorf("unknown are %q", got)
	}

	patch := scaler
	patch.Complete = false
	if e := config.Resolve(through(t, patch, "", "port: 1"), partial); e.Configuration() != nil || e.Unknown() != nil {
		t.Error("a part of an installer's input has a configuration")
	}
}

func TestAPatchHasAConfigurationThoughMoreMayCome(t *testing.T) {
	patch := older
	patch.Complete, patch.IsPatch = false, true
	file := configfile.Embedded(document.Object(document.String("/b").Named("containerRuntimeEndpoint")))
	file.Preset = patch.Config
	fields := opaque.As[flags.Set](setting.Set{}.WithPreset(patch).WithFiles(configfile.Files{Main: &file}))
	soft := through(t, patch, "--eviction-soft=memory.available<1Gi", "")

	alone := config.Resolve(soft, partial)
	if alone.Configuration() == nil || len(alone.Problems) != 1 || !alone.Problems[0].Warning {
		t.Errorf("alone: %v, %v", alone.Configuration(), alone.Problems)
	}
	if problems := flags.Merge(through(t, older, "", ""), soft).Check(partial); problems.Err() == nil {
		t.Errorf("over a whole input: %v", problems)
	}
	got := config.Resolve(flags.Merge(fields, fields), partial).Configuration()
	if got["containerRuntimeEndpoint"] != "unix:///a.sock" {
		t.Errorf("a second patch is not overwritten: %v", got)
	}
}

func TestAnInstallerAddsToTheUsersList(t *testing.T) {
	adds := older.With(preset.Preset{Config: &preset.Config{Fields: preset.Rows{
		{Setting: kubelet.ClusterDNS, State: preset.Unknown, Value: "10.0.0.1,10.0.0.2", Rule: preset.MergesUnder},
	}}})
	file := configfile.Embedded(document.Object(document.Strings([]string{"10.0.0.3", "10.0.0.1"}).Named("clusterDNS")))
	file.Preset = adds.Config
	set := setting.Set{}.WithPreset(adds).WithFiles(configfile.Files{Main: &file})
	effective := config.Resolve(opaque.As[flags.Set](set), partial)
	got := effective.Configuration()["clusterDNS"]
	if !reflect.DeepEqual(got, []any{"10.0.0.3", "10.0.0.1", "10.0.0.2"}) || effective.Problems != nil {
		t.Errorf("got %v, %v", got, effective.Problems)
	}
	if unknown := effective.Unknown(); !slices.Equal(unknown, []string{"clusterDNS"}) {
		t.Errorf("unknown are %q", unknown)
	}
}

func TestDiffAcrossInstallers(t *testing.T) {
	unseen := preset.Preset{Installer: "other", Flags: preset.Rows{{Setting: kubelet.Config, State: preset.Unseen}}}
	for _, c := range []struct {
		name     string
		from, to flags.Set
		want     []string
	}{
		{"a move", through(t, older, "--port=1", ""), through(t, acme, "", "port: 1"), []string{
			"added node-labels by", "changed cgroup-driver", "changed container-runtime-endpoint",
			"added feature-gates MemoryQoS", "changed kube-reserved pid",
		}},
		{"a value that the user pins", through(t, acme, "", ""), through(t, acme, "--node-ip=10.0.0.1", "maxPods: 5"), []string{
			"added node-ip", "added max-pods",
		}},
		{"a file that was not seen", through(t, unseen, "--port=1", ""), through(t, acme, "", "port: 2"), []string{
			"changed port",
		}},
	} {
		var got []string
		for _, change := range config.Diff(config.Resolve(c.from, partial), config.Resolve(c.to, partial)) {
			got = append(got, strings.TrimSpace(fmt.Sprint(change.Kind, " ", change.Flag, " ", change.Key)))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

func TestEmbedKeepsAFlagWhoseFieldWouldBeLost(t *testing.T) {
	for _, c := range []struct {
		preset preset.Preset
		flag   string
	}{{older, "--container-runtime-endpoint=unix:///b.sock"}, {acme, "--provider-id=a"}} {
		embedded, err := config.Embed(through(t, c.preset, c.flag+" --port=1", ""), partial, config.InMainFile)
		if err != nil || embedded.Flags.String() != c.flag {
			t.Errorf("of %s, %q stays: %v", c.flag, embedded.Flags, err)
		}
	}
}
