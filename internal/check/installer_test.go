package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// An installed is a user's input to a made-up installer. In its texts, "@" is a placeholder.
type installed struct {
	preset        preset.Preset
	flags, fields string
	marks         setting.Marks
	version       string
}

func (in installed) problems(t *testing.T) []string {
	t.Helper()
	mask := hole.NewMask("", "")
	hide := strings.NewReplacer("@", mask.Token("${X}")).Replace
	b := setting.Masked(mask)
	b.AddArgv(strings.Fields(hide(in.flags)))
	set := b.Finish().WithPreset(in.preset).Edit(func(g *setting.Given) bool {
		g.Marks = in.marks
		return true
	})
	if in.fields != "" {
		root, err := document.ParseOneYAML(hide(in.fields))
		if err != nil {
			t.Fatal(err)
		}
		file := configfile.Embedded(root)
		file.Mask, file.Preset = mask, in.preset.Config
		files := configfile.Files{Main: &file}
		if in.preset.Config.AsDropIns {
			files = configfile.Files{HasDir: true, DropIns: []configfile.File{file}}
		}
		set = set.WithFiles(files)
	}
	target := check.Target{Version: "1.34", Partial: true}
	if in.version != "" {
		target.Version = in.version
	}
	var lines []string
	for _, p := range check.Run(check.Input{Flags: set, Target: target}) {
		lines = append(lines, brief(p))
	}
	return lines
}

// brief spells a problem's severity, subject and cause. A field has its line.
func brief(p kubeletargs.Problem) string {
	severity, subject := "error", "--"+p.Flag
	if p.Warning {
		severity = "warning"
	} else if p.Strict {
		severity = "loss"
	}
	if p.Flag == "" {
		subject = fmt.Sprintf("%s:%d", p.Field, p.Line)
	}
	return severity + " " + subject + " " + p.Cause
}

// acme returns a complete preset with a main file, and with more rows.
func acme(flags preset.Rows, config preset.Config) preset.Preset {
	own := preset.Rows{{Setting: kubelet.Kubeconfig, Value: "/kubeconfig"}}
	if config.FirstDropIn == nil {
		own = append(own, preset.Row{Setting: kubelet.Config, Value: "/acme.json"})
	}
	if config.AsDropIns {
		own = append(own, preset.Row{Setting: kubelet.ConfigDir, Value: "/acme.d"})
	}
	return preset.Preset{Installer: "acme", Complete: true, Flags: append(own, flags...), Config: &config}
}

func withFields(rows ...preset.Row) preset.Preset { return acme(nil, preset.Config{Fields: rows}) }
func withFlags(rows ...preset.Row) preset.Preset  { return acme(rows, preset.Config{}) }

func incomplete(p preset.Preset) preset.Preset {
	p.Complete = false
	return p
}

func TestTheUsersSettingsAreJudgedWithTheInstallers(t *testing.T) {
	shutdown := preset.Rows{
		{Setting: kubelet.ShutdownGracePeriod, Since: 34, Value: "2m30s"},
		{Setting: kubelet.ShutdownGracePeriodCriticalPods, Since: 34, Value: "30s"},
	}
	under := acme(nil, preset.Config{AsDropIns: true, Fields: shutdown})
	over := under.With(preset.Preset{Installer: "scaler", Config: &preset.Config{LastDropIn: preset.Rows{
		{Setting: kubelet.MaxPods, State: preset.Unknown, Advice: "set it in the class"},
		{Setting: kubelet.EvictionSoftGracePeriod, Value: "memory.available=1m0s"},
		{Setting: kubelet.RegisterWithTaints, State: preset.Unknown, Value: "new=:NoExecute", Needed: true},
		{Setting: kubelet.PodMaxPIDs, Rule: preset.Ignores},
	}}})
	first := acme(nil, preset.Config{AsDropIns: true, FirstDropIn: preset.Rows{
		{Setting: kubelet.AllowedUnsafeSysctls, Value: "net.a,net.b", Needed: true, Mild: true},
		{Setting: kubelet.CPUManagerPolicy, Value: "static"},
		{Setting: kubelet.KubeReserved, State: preset.Unknown, UnknownKeys: "cpu"},
	}})
	copies := first.With(preset.Preset{Flags: preset.Rows{
		{Setting: kubelet.ConfigDir, Value: "/acme.d", Rule: preset.MergesUnder},
	}})
	endpoint := preset.Row{Setting: kubelet.ContainerRuntimeEndpoint, Value: "unix:///a.sock", Rule: preset.Overwrites}
	periods := func(rule preset.Rule) preset.Row {
		return preset.Row{Setting: kubelet.EvictionSoftGracePeriod, Value: "memory.available=1m0s", Rule: rule}
	}
	const twoThresholds = "--eviction-soft=memory.available<1Gi,pid.available<5 "
	const needsPeriod = "--eviction-soft the threshold for memory.available needs a period in "
	cgroup := preset.Row{Setting: kubelet.KubeReservedCgroup, Value: "/k", UnlessFlag: kubelet.ReservedCPUs}
	gates := preset.Row{Setting: kubelet.FeatureGates, Value: "CustomCPUCFSQuotaPeriod=true"}

	for _, c := range []struct {
		name string
		in   installed
		want []string
	}{
		{"nothing", installed{preset: over}, nil},
		{"its value breaks a rule", installed{preset: under, fields: "shutdownGracePeriod: 20s"}, []string{
			`error shutdownGracePeriod:1 acme sets shutdownGracePeriodCriticalPods to "30s": ` +
				"the period is a part of shutdownGracePeriod (20s), and cannot be longer",
		}},
		{"before its release", installed{preset: under, fields: "shutdownGracePeriod: 20s", version: "1.33"}, nil},
		{"its value meets a rule", installed{preset: under, fields: "shutdownGracePeriodCriticalPods: 45s"}, nil},
		{
			"its value needs a gate", installed{
				preset: withFields(preset.Row{Setting: kubelet.LoggingFormat, Value: "json"}),
				flags:  "--feature-gates=LoggingBetaOptions=false",
			},
			[]string{`error --feature-gates acme sets logging.format to "json": ` +
				"the json format needs the feature gate LoggingBetaOptions"},
		},
		{
			"its gate stays under the user's", installed{
				preset: withFields(gates), flags: "--cpu-cfs-quota-period=5ms --feature-gates=MemoryQoS=true",
			}, nil,
		},
		{
			"its gates as a flag", installed{
				preset: withFlags(gates), fields: "cpuCFSQuotaPeriod: 5ms\nfeatureGates: {MemoryQoS: true}",
			}, nil,
		},
		{
			"complete", installed{preset: withFields(), flags: "--eviction-soft=memory.available<1Gi"},
			[]string{"error " + needsPeriod + "evictionSoftGracePeriod"},
		},
		{
			"not complete", installed{preset: incomplete(withFields()), flags: "--eviction-soft=memory.available<1Gi"},
			[]string{"warning " + needsPeriod + "evictionSoftGracePeriod, unless other flags or a config file see to that"},
		},
		{
			"complete but for its file", installed{
				preset: withFlags(preset.Row{Setting: kubelet.Config, State: preset.Unseen}),
				flags:  "--eviction-soft=memory.available<1Gi",
			},
			[]string{"warning " + needsPeriod + "--eviction-soft-grace-period, unless other flags or a config file see to that"},
		},
		{"its own options are not judged", installed{
			preset: withFields(preset.Row{Setting: kubelet.TopologyManagerPolicyOptions, Value: "a=b"}),
			flags:  "--topology-manager-policy=restricted",
		}, nil},
		{"a row that a flag leaves out", installed{preset: withFields(cgroup), flags: "--reserved-cpus=0"}, nil},
		{"a list with no flag", installed{
			preset: withFields(preset.Row{
				Setting: kubelet.ShutdownGracePeriodByPodPriority, Value: `[{"priority":0,"shutdownGracePeriodSeconds":5}]`,
			}),
			fields: "shutdownGracePeriod: 20s",
		}, []string{"error shutdownGracePeriod:1 the setting cannot be used with shutdownGracePeriodByPodPriority"}},

		{
			"an overwritten field", installed{preset: withFields(endpoint), fields: "containerRuntimeEndpoint: b"},
			[]string{`loss containerRuntimeEndpoint:1 acme overwrites the value with "unix:///a.sock"`},
		},
		{"the same field", installed{preset: withFields(endpoint), fields: "containerRuntimeEndpoint: unix:///a.sock"}, nil},
		{
			"an overwritten flag", installed{preset: withFlags(endpoint), flags: "--container-runtime-endpoint=tcp://b"},
			[]string{`loss --container-runtime-endpoint acme overwrites the value with "unix:///a.sock"`},
		},
		{"a release before the catalogue's", installed{
			preset: withFlags(preset.Row{Setting: kubelet.MaxPods, Since: 27, Rule: preset.Ignores}),
			flags:  "--max-pods=5", version: "1.26",
		}, []string{"warning :0 kubelet 1.26 is older than the known releases, so only rules that it is known to have were applied"}},
		{"the same flag", installed{preset: withFlags(endpoint), flags: "--container-runtime-endpoint=unix:///a.sock"}, nil},
		{"a flag over a field", installed{preset: withFields(endpoint), flags: "--container-runtime-endpoint=/b"}, nil},
		{
			"a hidden field", installed{
				preset: withFlags(preset.Row{Setting: kubelet.V, Value: "2", Mild: true}), fields: "logging:\n  verbosity: 4",
			},
			[]string{`warning logging.verbosity:2 acme hides the value with its own --v, which gives "2"`},
		},
		{
			"an ignored flag", installed{
				preset: withFlags(preset.Row{Setting: kubelet.MaxPods, Rule: preset.Ignores}), flags: "--max-pods=-1",
			},
			[]string{"loss --max-pods acme never passes this setting on to kubelet"},
		},
		{
			"an ignored field", installed{preset: over, fields: "podPidsLimit: 5"},
			[]string{"loss podPidsLimit:1 scaler never passes this setting on to kubelet"},
		},

		{
			"a flag that yields", installed{
				preset: withFlags(periods(preset.Yields)), flags: twoThresholds + "--eviction-soft-grace-period=pid.available=1s",
			},
			[]string{"error " + needsPeriod + "--eviction-soft-grace-period"},
		},
		{"a flag that merges", installed{
			preset: withFlags(periods(preset.MergesUnder)),
			flags:  twoThresholds + "--eviction-soft-grace-period=pid.available=1s",
		}, nil},
		{"an appended flag", installed{
			preset: withFlags(periods(preset.AsMarked)), marks: setting.Appended,
			flags: twoThresholds + "--eviction-soft-grace-period=pid.available=1s",
		}, nil},
		{
			"a prepended flag", installed{
				preset: withFlags(periods(preset.AsMarked)), marks: setting.Prepended,
				flags: "--eviction-soft-grace-period=memory.available=1s,pid.available=1s",
			},
			[]string{`loss --eviction-soft-grace-period acme overwrites "memory.available" with "1m0s"`},
		},
		{"a field that merges", installed{
			preset: withFields(periods(preset.MergesUnder)), flags: twoThresholds,
			fields: "evictionSoftGracePeriod: {pid.available: 1s}",
		}, nil},
		{
			"a field that merges over", installed{
				preset: withFields(periods(preset.MergesOver)), flags: twoThresholds,
				fields: "evictionSoftGracePeriod:\n  pid.available: 1s\n  memory.available: 1s",
			},
			[]string{`loss evictionSoftGracePeriod:3 acme overwrites "memory.available" with "1m0s"`},
		},

		{
			"a last drop-in", installed{preset: over, fields: "maxPods: -1\nevictionSoft: {memory.available: 1Gi}"},
			[]string{"loss maxPods:1 scaler overwrites the value with a value of its own; set it in the class"},
		},
		{
			"a flag discards its taints", installed{preset: over, flags: "--register-with-taints=a=@:NoSchedule"},
			[]string{`loss --register-with-taints the flag discards "new:NoExecute", which scaler gives`},
		},
		{"a flag keeps them", installed{preset: over, flags: "--register-with-taints=new:NoExecute"}, nil},
		{"a flag may keep them", installed{preset: over, flags: "--register-with-taints=@"}, nil},
		{
			"a field discards an item", installed{preset: first, fields: "allowedUnsafeSysctls: [net.a, net.c]"},
			[]string{`warning allowedUnsafeSysctls:1 the field discards "net.b", which acme gives`},
		},
		{
			"a flag discards keys", installed{
				preset: withFields(preset.Row{
					Setting: kubelet.KubeReserved, State: preset.Unknown, Value: "pid=1", UnknownKeys: "cpu,memory", Needed: true,
				}),
				flags: "--kube-reserved=pid=2,memory=1Gi",
			},
			[]string{`loss --kube-reserved the flag discards "cpu", which acme gives`},
		},
		{
			"a flag discards only its thresholds", installed{
				preset: withFields(preset.Row{Setting: kubelet.EvictionHard, Value: "nodefs.available<5%"}),
				flags:  "--eviction-hard=pid.available<5",
			},
			[]string{"warning --eviction-hard any one hard threshold switches off the defaults and a config file's, " +
				"so there is none for nodefs.available"},
		},
		{"a key from the machine", installed{preset: first, fields: "kubeReserved: {memory: 1Gi}"}, nil},
		{
			"that key given", installed{preset: first, fields: "kubeReserved: {cpu: '0'}"},
			[]string{`error kubeReserved:1 acme sets cpuManagerPolicy to "static": ` +
				"the static policy needs reservedSystemCPUs, or cpu in kubeReserved or systemReserved"},
		},
		{
			"another folder", installed{preset: under, flags: "--config-dir=/mine", fields: "maxPods: -1"},
			[]string{
				"warning --config-dir the folder was not shown, so what it holds was not judged",
				`loss --config-dir kubelet takes only one, and so loses the fields that acme writes to "/acme.d"`,
			},
		},
		{
			"another main file", installed{preset: withFields(), flags: "--config=/mine", fields: "maxPods: -1"},
			[]string{
				"warning --config the file was not shown, so what it holds was not judged",
				`loss --config kubelet takes only one, and so loses the fields that acme writes to "/acme.json"`,
			},
		},
		{"the same folder", installed{preset: under, flags: "--config-dir=/acme.d/", fields: "maxPods: 5"}, nil},
		{
			"a folder that it copies", installed{preset: copies, flags: "--config-dir=/mine --kube-reserved=pid=1"},
			[]string{
				"warning --config-dir the folder was not shown, so what it holds was not judged",
				`warning --kube-reserved acme sets cpuManagerPolicy to "static": the static policy needs reservedSystemCPUs, ` +
					"or cpu in --kube-reserved or systemReserved, unless other flags or a config file see to that",
			},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := c.in.problems(t); !slices.Equal(got, c.want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(c.want, "\n"))
			}
		})
	}
}
