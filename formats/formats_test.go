package formats_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

func mustParse(t testing.TB, argv ...string) flags.Set {
	t.Helper()
	set, err := flags.Parse(argv)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func flat(s flags.Set) string { return strings.ReplaceAll(s.String(), "\n", " ") }

var (
	pool = []string{"--node-labels=tier=web,example.com/gpu,v=1.10", "--register-with-taints=b:NoExecute,a=010:NoSchedule",
		"--allowed-unsafe-sysctls=net.*", "--eviction-hard=memory.available<5%", "--fail-swap-on=false", "--resolv-conf=", "--provider-id=x://é$a#`"}
	awkward = []string{`--root-dir=/a b/it's 100%\${c}`}
	quoted  = []string{`--provider-id=a"b`}
	empties = []string{"--node-labels=", "--register-with-taints="}
)

// writable returns f with the option that it needs to write what it reads by default.
func writable(f formats.Format) formats.Format {
	if f == formats.DropIn {
		return f.With("KUBELET_EXTRA_ARGS")
	}
	return f
}

// TestGolden guards the promise of stable bytes.
func TestGolden(t *testing.T) {
	for _, f := range append(formats.All(), formats.Kubeadm.With("v1beta3"), formats.ClusterAPI.With("v1beta1")) {
		var all strings.Builder
		for _, argv := range [][]string{pool, awkward, quoted, empties, nil} {
			set := mustParse(t, argv...)
			text, err := writable(f).Encode(set, flags.Target{})
			if errors.Is(err, kubeletargs.CannotCarry) {
				text = "cannot carry --" + kubeletargs.ProblemsOf(err)[0].Flag
			} else if back, backErr := f.Decode("", []byte(text)); err != nil || backErr != nil || !back.Equal(set) {
				t.Errorf("%s: %q, %v reads back as %s, %v", f, text, err, flat(back), backErr)
			}
			all.WriteString(strings.ReplaceAll(text, "\x00", "␀") + "∎\n")
		}
		tc.Golden(t, "testdata/to-"+string(f)+".txt", all.String())
	}
}

var waiveUnknown = flags.Target{Waive: []kubeletargs.Code{kubeletargs.UnknownFlag}}

func TestEncodeRefusesWhatARouteWouldChange(t *testing.T) {
	options := []string{"--cpu-manager-policy-options=full-pcpus-only=true", "--cpu-manager-policy-options=strict-cpu-reservation=true"}
	var many []string
	for i := range 101 {
		many = append(many, "--fork"+strconv.Itoa(i)+"=a")
	}
	for _, c := range []struct {
		format formats.Format
		argv   []string
		want   string
	}{
		{formats.Shell, []string{"--max-pods=-1"}, "--max-pods"},
		{formats.Shell, []string{"--eviction-soft=pid.available<1"}, "grace"},
		{formats.Kubeadm, []string{"--root-dir=/a\u00a0b"}, "--root-dir: kubeadm does not quote values, so systemd would split or change this one at U+00A0"},
		{formats.Kubeadm, []string{"--provider-id={{ x }}"}, "Jinja"},
		{formats.Kubeadm, []string{"--fork"}, `would add "="`},
		{formats.Kubeadm, []string{"--fork=b", "--fork=a"}, "would sort"},
		{formats.Kubeadm.With("v1beta3"), options, "each name once"},
		{formats.ClusterAPI, options, "each name once"},
		{formats.ClusterAPI, []string{"--cert-dir=" + strings.Repeat("é", 1025)}, "1024 characters"},
		{formats.ClusterAPI, many, "100 extra arguments"},
		{formats.Nodeadm, []string{"--lock-file=" + strings.Repeat("a", 70000), "--cert-dir=" + strings.Repeat("a", 70000)}, "131"},
		{formats.K3s, []string{"--fork"}, `"=true"`},
		{formats.K3s, []string{"--fork-=a"}, "prepend"},
		{formats.K3s, []string{"--root-dir=/a "}, "trim"},
		{formats.ClusterAPI, []string{"--provider-id=${ID}"}, "clusterctl"},
		{formats.ClusterAPI, []string{"--provider-id=a$$b"}, "clusterctl"},
		{formats.DropIn, nil, "env-file"},
		{formats.EnvFile.With("1X"), nil, "1X"},
		{"shel", nil, `did you mean "shell"?`},
		{formats.Shell.With("x"), nil, "does not take"},
		{formats.Kubeadm.With("v2"), nil, "v1beta3 or v1beta4"},
	} {
		text, err := c.format.Encode(mustParse(t, c.argv...), waiveUnknown)
		if tc.Mentions(t, err, c.want); text != "" {
			t.Errorf("%s gives %q with its error", c.format, text)
		}
	}
}

func TestParseChecksTheOption(t *testing.T) {
	for name, isValid := range map[string]bool{
		"kubeadm=join": true, "kubeadm=v1beta3": true, "kubeadm=bogus": false, "kubeadm=v1beta1": false, "kubeadm=": false,
		"cluster-api=v1beta1": true, "cluster-api=v1beta4": false, "drop-in=A": true, "drop-in=a-b": false,
		"exec-start=/opt/kubelet": true, "exec-start=a/b": false, `windows=a"b`: false, "k3s=x": false,
	} {
		if _, err := formats.Parse(name); isValid != (err == nil) || !isValid && !errors.Is(err, kubeletargs.InvalidTarget) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestKubeadmMustReadTheVersionThatIsWritten(t *testing.T) {
	for option, version := range map[string]string{"v1beta4": "1.30", "v1beta3": "1.37"} {
		_, err := formats.Kubeadm.With(option).Encode(flags.Set{}, flags.Target{Version: version})
		if !errors.Is(err, kubeletargs.CannotCarry) {
			t.Errorf("%s on %s: %v", option, version, err)
		}
	}
}

func TestRenderWarnsOnceThatKubeadmWaitsForTheNode(t *testing.T) {
	read, _ := formats.Kubeadm.Decode("f", []byte(extraArgs+"    register-node: 'false'"))
	for _, set := range []flags.Set{read, mustParse(t, "--register-node=0")} {
		_, warnings, err := formats.ClusterAPI.Render(set, flags.Target{})
		if err != nil || len(warnings) != 1 || warnings[0].Flag != "register-node" {
			t.Errorf("got %v, %v", warnings, err)
		}
	}
}

func TestFormatsAdjustTheTarget(t *testing.T) {
	for f, argv := range map[formats.Format]string{formats.EnvFile: "--eviction-soft=pid.available<1", formats.Windows: "--windows-service"} {
		if _, err := f.Encode(mustParse(t, argv), flags.Target{}); err != nil {
			t.Errorf("%s: %v", f, err)
		}
	}
	for version, want := range map[string]string{"1.30": `v: "2"`, "1.31": `- name: "v"`} {
		if text, _ := formats.Kubeadm.Encode(mustParse(t, "--v=2"), flags.Target{Version: version}); !strings.Contains(text, want) {
			t.Errorf("%s:\n%s", version, text)
		}
	}
}

func TestDecodeShowsNoSecret(t *testing.T) {
	for _, c := range []struct {
		format formats.Format
		in     string
	}{
		{format: formats.Shell, in: "--manifest-url-header=A:hunter2 $X"},
		{format: formats.DropIn, in: "Environment=KUBELET_EXTRA_ARGS=--manifest-url-header=A:hunter2%2"},
		{format: formats.ExecStart, in: "Environment=H=A:hunter2%2\nExecStart=/kubelet --manifest-url-header=${H}"},
		{format: formats.Kubeadm, in: extraArgs + "    manifest-url-header: 'A: hunter2'"},
		{format: formats.Kubeadm, in: extraArgs + "  - name: manifest-url-header=A:hunter2"},
		{format: formats.Kubeadm, in: extraArgs + "  - {name: manifest-url-header, value: A:b,X:hunter2}"},
		{format: formats.Kubeadm, in: extraArgs + "    {manifest-url-header=A:hunter2}"},
		{format: formats.DropIn, in: "Environment=X=--manifest-url-header=A:Basic hunter2=="},
		{format: formats.K3s, in: "kubelet-arg: [manifest-url-header, 'A:hunter2']"},
		{format: formats.K3s, in: "kubelet-arg: [manifest-url-header=hunter2]"},
		{format: formats.Nodeadm, in: "flags: ['--manifest-url-header=A: hunter2']"},
	} {
		_, err := c.format.Decode("f", []byte(c.in))
		for _, p := range tc.WellFormed(t, err) {
			if shown := p.Error() + p.Text; strings.Contains(shown, "hunter2") {
				t.Errorf("%s: %s", c.format, shown)
			}
		}
	}
}

func TestReadNode(t *testing.T) {
	for _, node := range tc.Nodes(t) {
		t.Run(node.Why, func(t *testing.T) {
			root := fstest.MapFS{}
			for name, text := range node.Files {
				root[name] = &fstest.MapFile{Data: []byte(text)}
			}
			got, err := formats.ReadNode(root)
			if node.Report != nil {
				tc.Mentions(t, err, node.Report...)
			} else if diff := cmp.Diff(mustParse(t, node.Argv...), got.Flags); diff != "" || err != nil {
				t.Error(diff, err)
			}
		})
	}
}

func TestWhatCannotBeKnownIsSaidOnce(t *testing.T) {
	for _, command := range []string{"/kubelet --hostname-override=%H", "/bin/bash -ec 'exec kubelet --v=2'"} {
		node, _ := formats.ReadNode(fstest.MapFS{"etc/systemd/system/kubelet.service": {Data: []byte("[Service]\nExecStart=" + command)}})
		if problems := node.Flags.Check(flags.Target{}); len(problems) != 1 || !errors.Is(problems.Err(), kubeletargs.Unresolved) {
			t.Errorf("%s: %v", command, problems)
		}
	}
}

func TestReadNodeShowsNoSecret(t *testing.T) {
	node, _ := formats.ReadNode(fstest.MapFS{"etc/systemd/system/kubelet.service": {Data: []byte(
		"[Service]\nExecStart=/kubelet --manifest-url-header=A:hunter2 hunter2 --v=2 --storage-driver-password hunter2 $UNSET")}})
	var shown []string
	for _, w := range node.Words {
		shown = append(shown, w.Text)
	}
	want := []string{"--manifest-url-header=(hidden)", "(hidden)", "--v=2", "--storage-driver-password", "(hidden)"}
	if diff := cmp.Diff(want, shown); diff != "" || len(node.Warnings) != 1 || node.Warnings[0].Text != "" {
		t.Error(diff, node.Warnings)
	}
}

func TestEdit(t *testing.T) {
	set := mustParse(t, "--v=2", "--node-labels=a=1,b=2", "--port=1")
	for in, want := range map[string]string{
		"A=1": "A=1\nKUBELET_EXTRA_ARGS=\"--node-labels=a=1,b=2 --port=1 --v=2\"\n",
		"KUBELET_EXTRA_ARGS=-v 2   --port=1 --node_labels=b=2,a=1":                            "KUBELET_EXTRA_ARGS=-v 2   --port=1 --node_labels=b=2,a=1",
		"KUBELET_EXTRA_ARGS='--node-labels a=1 --max-pods 3 -v 2 --node-labels=c=3'\r\n# end": "KUBELET_EXTRA_ARGS=\"--node-labels=a=1,b=2 -v 2 --port=1\"\r\n# end",
	} {
		if got, err := formats.EnvFile.Edit([]byte(in), set, flags.Target{}); err != nil || string(got) != want {
			t.Errorf("%q:\n got %q, %v\nwant %q", in, got, err, want)
		}
	}
	_, err := formats.EnvFile.Edit([]byte("KUBELET_EXTRA_ARGS=stray"), set, flags.Target{})
	tc.Mentions(t, err, "is not a flag")
	_, err = formats.K3s.Edit(nil, set, flags.Target{})
	tc.Mentions(t, err, "can be edited")
}

func FuzzEncode(f *testing.F) {
	for _, argv := range [][]string{pool, awkward, quoted, empties, {"--fork", "--fork=a"}} {
		f.Add(strings.Join(argv, "\n"))
	}
	f.Fuzz(func(t *testing.T, lines string) {
		set, err := flags.Parse(strings.Split(lines, "\n"))
		if err != nil {
			return
		}
		for _, format := range formats.All() {
			text, err := writable(format).Encode(set, waiveUnknown)
			if err != nil {
				tc.WellFormed(t, err)
			} else if back, err := format.Decode("", []byte(text)); err != nil || !back.Equal(set) {
				t.Errorf("%s: %q reads back as %q, %v", format, text, flat(back), err)
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	for _, c := range decodeCases {
		f.Add(string(c.format), c.in)
	}
	f.Add("kubeadm", "{kubeadmConfigSpec: {joinConfiguration}}")
	f.Add("k3s", "kubelet-arg: [node-labels+=a=b]")
	f.Fuzz(func(t *testing.T, name, text string) {
		format := formats.Format(name)
		set, err := format.Decode("f", []byte(text))
		if err != nil {
			tc.WellFormed(t, err)
			return
		}
		if again, err := format.Encode(set, waiveUnknown); err == nil {
			// No format writes config fields, or the taint that kubeadm gives a control-plane Node by itself.
			flagsAlone := opaque.As[flags.Set](setting.Of(opaque.Open(set).Given()...))
			back, err := format.Decode("", []byte(again))
			isSame := back.Equal(flagsAlone)
			if format == formats.K3s { // which may write "node-labels+=" as the key "node-label+", with the same effect
				third, _ := format.Encode(back, waiveUnknown)
				isSame = len(flags.Diff(set, back)) == 0 && third == again
			}
			if err != nil || !isSame {
				t.Errorf("%q is written as %q, which reads as %q, %v", text, again, flat(back), err)
			}
		}
	})
}

// FuzzEachFormatCarriesValidSets has the sets that kubelet accepts, which FuzzEncode seldom finds.
func FuzzEachFormatCarriesValidSets(f *testing.F) {
	for i, seed := range flagstest.Seeds() {
		f.Add(seed, uint8(i))
	}
	f.Fuzz(func(t *testing.T, data []byte, n uint8) {
		releases := flags.Releases()
		target := flags.Target{Version: releases[int(n)%len(releases)], Windows: n%4 == 0}
		set := flagstest.Set(data, target)
		for _, format := range formats.All() {
			write := func(set flags.Set) (string, error) { return writable(format).Encode(set, target) }
			if err := (flagstest.Writer{Write: write, Format: format, Target: target}).Test(set); err != nil {
				t.Errorf("%s for %+v: %v", format, target, err)
			}
		}
	})
}
