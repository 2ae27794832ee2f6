package resolve_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A node is what one kubelet is told. In its texts, "@" is a placeholder.
type node struct {
	flags, main string
	dropIns     []string
	preset      preset.Preset

	partial, conditional bool
}

func (n node) table() resolve.Table {
	mask := hole.NewMask("", "")
	hide := strings.NewReplacer("@", mask.Token("${X}")).Replace
	parse := func(fields string) configfile.File {
		const header = "apiVersion: " + configfile.APIVersion + "\nkind: " + configfile.Kind + "\n"
		file := configfile.Parse("f", []byte(header+hide(fields)))
		file.Mask = mask
		return file
	}
	files := configfile.Files{HasDir: n.dropIns != nil}
	if n.main != "" {
		main := parse(n.main)
		files.Main = &main
	}
	for _, fields := range n.dropIns {
		files.DropIns = append(files.DropIns, parse(fields))
	}
	b := setting.Masked(mask)
	b.AddArgv(strings.Fields(hide(n.flags)))
	set := b.Finish().WithFiles(files).WithPreset(n.preset)
	return resolve.New(resolve.Input{
		Set: set, Files: resolve.FilesOf(set), Release: 34, Partial: n.partial, Conditional: n.conditional,
	})
}

var installer = preset.Preset{
	Installer: "test",
	Flags: []preset.Row{
		{Setting: kubelet.MaxPods, Value: "17"},
		{Setting: kubelet.ProviderID, State: preset.Unknown},
		{Setting: kubelet.ConfigDir, State: preset.Unseen},
	},
	Derived: []kubeletargs.Word{{Text: "--cluster-domain=derived"}},
	Config: &preset.Config{AsDropIns: true, Fields: []preset.Row{
		{Setting: kubelet.CgroupDriver, Value: "systemd"},
		{Setting: kubelet.KubeReserved, State: preset.Unknown},
	}},
}

func TestEntries(t *testing.T) {
	const vmodule = "logging: {vmodule: [{filePattern: a, verbosity: 1}]}"
	for _, c := range []struct {
		name    string
		node    node
		setting kubelet.Setting
		state   resolve.State
		from    resolve.Origin
		value   string
	}{
		{"nothing", node{}, kubelet.ReadOnlyPort, resolve.Default, resolve.FromKubelet, "10255"},
		{
			"a file changes the default", node{main: "v: 1"},
			kubelet.AnonymousAuth, resolve.Default, resolve.FromKubelet, "false",
		},
		{"a field", node{main: "maxPods: 5"}, kubelet.MaxPods, resolve.Given, resolve.FromField, "5"},
		{
			"a zero for the default", node{main: "maxPods: 0"},
			kubelet.MaxPods, resolve.Default, resolve.FromKubelet, "110",
		},
		{
			"a drop-in", node{main: "maxPods: 5", dropIns: []string{"maxPods: 6"}},
			kubelet.MaxPods, resolve.Given, resolve.FromField, "6",
		},
		{
			"a flag", node{flags: "--max-pods=7", main: "maxPods: 5"},
			kubelet.MaxPods, resolve.Given, resolve.FromFlag, "7",
		},
		{
			"a flag replaces a map", node{flags: "--kube-reserved=cpu=1", main: "kubeReserved: {memory: 1Gi}"},
			kubelet.KubeReserved, resolve.Given, resolve.FromFlag, "cpu=1",
		},
		{
			"gates merge", node{flags: "--feature-gates=B=true", main: "featureGates: {A: true, B: false}"},
			kubelet.FeatureGates, resolve.Given, resolve.FromFlag, "A=true,B=true",
		},
		{
			"vmodule appends", node{flags: "--vmodule=b=2", main: vmodule},
			kubelet.Vmodule, resolve.Given, resolve.FromFlag, "a=1,b=2",
		},
		{
			"an empty address is ignored", node{flags: "--address=", main: "address: 10.0.0.1"},
			kubelet.Address, resolve.Given, resolve.FromField, "10.0.0.1",
		},

		{"other flags", node{partial: true}, kubelet.MaxPods, resolve.Unseen, resolve.FromKubelet, "110"},
		{
			"a file that was not shown", node{flags: "--config=/c"},
			kubelet.MaxPods, resolve.Unseen, resolve.FromKubelet, "110",
		},
		{
			"drop-ins that were not shown", node{flags: "--config-dir=/d", main: "maxPods: 5"},
			kubelet.MaxPods, resolve.Unseen, resolve.FromField, "5",
		},
		{
			"a flag beats them", node{flags: "--config-dir=/d --max-pods=7"},
			kubelet.MaxPods, resolve.Given, resolve.FromFlag, "7",
		},

		{
			"a placeholder in a flag", node{flags: "--max-pods=@"},
			kubelet.MaxPods, resolve.Unknown, resolve.FromFlag, "",
		},
		{
			"a placeholder in a field", node{main: "kubeReserved: {cpu: @, memory: 1Gi}"},
			kubelet.KubeReserved, resolve.Unknown, resolve.FromField, "memory=1Gi",
		},
		{
			"a placeholder under merged gates", node{flags: "--feature-gates=B=true", main: "featureGates: @"},
			kubelet.FeatureGates, resolve.Unknown, resolve.FromFlag, "B=true",
		},
		{
			"an absence under conditions", node{conditional: true},
			kubelet.MaxPods, resolve.Unknown, resolve.FromKubelet, "",
		},
		{"a wrong type", node{main: "maxPods: x"}, kubelet.MaxPods, resolve.Invalid, resolve.FromField, ""},
		{
			"a faulty item", node{main: "kubeReserved: {cpu: x, memory: 1Gi}"},
			kubelet.KubeReserved, resolve.Invalid, resolve.FromField, "memory=1Gi",
		},

		{
			"the installer's field", node{preset: installer},
			kubelet.CgroupDriver, resolve.Default, resolve.FromInstaller, "systemd",
		},
		{
			"its field from the machine", node{preset: installer},
			kubelet.KubeReserved, resolve.Unknown, resolve.FromInstaller, "",
		},
		{
			"the user's file in place of its own", node{preset: installer, main: "v: 1"},
			kubelet.CgroupDriver, resolve.Default, resolve.FromKubelet, "cgroupfs",
		},
		{
			"its flag over a field", node{preset: installer, partial: true, main: "maxPods: 5"},
			kubelet.MaxPods, resolve.Unseen, resolve.FromInstaller, "17",
		},
		{
			"its flag under the user's", node{preset: installer, partial: true, flags: "--max-pods=7"},
			kubelet.MaxPods, resolve.Given, resolve.FromFlag, "7",
		},
		{
			"its flag, where there are no others", node{preset: installer, main: "maxPods: 5"},
			kubelet.MaxPods, resolve.Given, resolve.FromField, "5",
		},
		{
			"its flag from the machine", node{preset: installer, partial: true, main: "providerID: a"},
			kubelet.ProviderID, resolve.Unknown, resolve.FromInstaller, "",
		},
		{
			"its folder", node{preset: installer, partial: true},
			kubelet.ConfigDir, resolve.Unseen, resolve.FromInstaller, "",
		},
		{
			"a flag that it makes of a key", node{preset: installer, main: "clusterDomain: a"},
			kubelet.ClusterDomain, resolve.Given, resolve.FromFlag, "derived",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			table := c.node.table()
			got := table.Get(c.setting)
			if got.State != c.state || got.From != c.from || got.Value != c.value {
				t.Errorf("got %+v", got)
			}
			isUsers := c.from == resolve.FromField || c.from == resolve.FromFlag
			if (got.Given != nil) != isUsers || table.Gives(c.setting) != isUsers {
				t.Errorf("Given is %v, and Gives says %v", got.Given, table.Gives(c.setting))
			}
		})
	}
}

func TestAKeyIsThereThoughItsValueIsAPlaceholder(t *testing.T) {
	const open = "kubeReserved: {cpu: @}"
	for _, c := range []struct {
		name, value string
		node        node
		keys        []string
	}{
		{"a flag", "pid=1", node{flags: "--kube-reserved=cpu=@,@=1,pid=1"}, []string{"cpu"}},
		{"a later repeat", "cpu=1", node{flags: "--kube-reserved=cpu=@ --kube-reserved=cpu=1"}, nil},
		{"a field", "pid=1", node{main: "kubeReserved: {cpu: @, @: '1', pid: '1'}"}, []string{"cpu"}},
		{"a flag over it", "pid=1", node{main: open, flags: "--kube-reserved=pid=1"}, nil},
		{
			"a drop-in beside it", "pid=1",
			node{main: open, dropIns: []string{"kubeReserved: {pid: '1'}"}}, []string{"cpu"},
		},
		{"a drop-in over it", "cpu=1", node{main: open, dropIns: []string{"kubeReserved: {cpu: '1'}"}}, nil},
		{"a drop-in that deletes it", "", node{main: open, dropIns: []string{"kubeReserved: {cpu: null}"}}, nil},
		{"in a drop-in", "", node{main: "kubeReserved: {cpu: '1'}", dropIns: []string{open}}, []string{"cpu"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			table := c.node.table()
			keys, value := table.OpenKeys(kubelet.KubeReserved), table.Get(kubelet.KubeReserved).Value
			if !slices.Equal(keys, c.keys) || value != c.value {
				t.Errorf("got %q beside %q", keys, value)
			}
		})
	}
}
