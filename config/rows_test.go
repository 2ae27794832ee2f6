package config_test

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// A spelling is one value as a row and as a field.
type spelling struct{ row, field string }

var spellings = []struct {
	setting kubelet.Setting
	values  [2]spelling
}{
	{kubelet.MaxPods, [2]spelling{{"5", "maxPods: 5"}, {"6", "maxPods: 6"}}},
	{kubelet.AnonymousAuth, [2]spelling{
		{"true", "authentication: {anonymous: {enabled: true}}"}, {"false", "authentication: {anonymous: {enabled: false}}"},
	}},
	{kubelet.ClusterDNS, [2]spelling{{"10.0.0.1", "clusterDNS: [10.0.0.1]"}, {"10.0.0.2", "clusterDNS: [10.0.0.2]"}}},
	{kubelet.EvictionHard, [2]spelling{
		{"memory.available<1Gi", "evictionHard: {memory.available: 1Gi}"},
		{"memory.available<2Gi,pid.available<5", "evictionHard: {memory.available: 2Gi, pid.available: '5'}"},
	}},
	{kubelet.FeatureGates, [2]spelling{
		{"MemoryQoS=true", "featureGates: {MemoryQoS: true}"}, {"QOSReserved=true", "featureGates: {QOSReserved: true}"},
	}},
	{kubelet.NodeStatusUpdateFrequency, [2]spelling{
		{"5s", "nodeStatusUpdateFrequency: 5s"}, {"1m0s", "nodeStatusUpdateFrequency: 60s"},
	}},
	{kubelet.MemoryThrottlingFactor, [2]spelling{
		{"0.5", "memoryThrottlingFactor: 0.5"}, {"0.7", "memoryThrottlingFactor: 0.7"},
	}},
	{kubelet.ShutdownGracePeriodByPodPriority, [2]spelling{
		{`[{"priority":1}]`, "shutdownGracePeriodByPodPriority: [{priority: 1}]"},
		{`[{"priority":2}]`, "shutdownGracePeriodByPodPriority: [{priority: 2}]"},
	}},
}

// someRows returns the rows of a file, and its fields.
func someRows(r *rand.Rand) (rows preset.Rows, fields string) {
	for _, s := range spellings {
		if r.IntN(3) == 0 {
			value := s.values[r.IntN(2)]
			rows, fields = append(rows, preset.Row{Setting: s.setting, Value: value.row}), fields+value.field+"\n"
		}
	}
	return rows, fields
}

// Files, which a real kubelet confirms, are the reference for rows.
func TestRowsComeToWhatTheSameFilesDo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var rows [5]preset.Rows // the main file, the three drop-ins, and the user's flags
		var fields [5]string
		for i := range rows {
			rows[i], fields[i] = someRows(r)
		}
		args := []string{"--kubeconfig=/k"}
		for _, row := range rows[4] {
			if name := row.Setting.FlagName(); name != "" {
				args = append(args, "--"+name+"="+row.Value)
			}
		}
		own := preset.Preset{
			Installer: "acme", Complete: true,
			Flags:  preset.Rows{{Setting: kubelet.Config, Value: "/c"}, {Setting: kubelet.ConfigDir, Value: "/d"}},
			Config: &preset.Config{AsDropIns: true, Fields: rows[0], FirstDropIn: rows[1], LastDropIn: rows[3]},
		}
		layers := []flags.Set{mainFile(t, fields[0]), through(t, preset.Preset{}, strings.Join(args, " "), "")}
		for _, text := range fields[1:4] {
			dropIn, _ := config.ParseDropIn("d", []byte(configfile.Empty().YAML()+text)) // the set remembers its errors
			layers = append(layers, dropIn)
		}
		version := []string{"1.31", "1.34"}[r.IntN(2)]
		want := config.Resolve(flags.Merge(layers...), flags.Target{Version: version})
		got := config.Resolve(through(t, own, strings.Join(args, " "), fields[2]), flags.Target{Version: version, Partial: true})
		if want.Configuration() == nil || !reflect.DeepEqual(got.Configuration(), want.Configuration()) {
			t.Fatalf("in %s, %q differ:\n%s", version, fields, config.Diff(want, got))
		}
		if changes := config.Diff(want, got); len(changes) > 0 {
			t.Fatalf("in %s, %q have the same configuration, and the changes\n%s", version, fields, changes)
		}
	}
}
