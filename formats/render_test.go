package formats_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

func TestRenderGivesWarningsApartFromErrors(t *testing.T) {
	for _, c := range []struct {
		name             string
		format           formats.Format
		argv             []string
		warnings, errors []tc.Finding
	}{
		{name: "neither", format: formats.Shell, argv: []string{"--v=2"}},
		{
			name: "a conflict on a whole command line", format: formats.Shell,
			argv:   []string{"--image-gc-high-threshold=70"},
			errors: []tc.Finding{tc.Error(ka.Conflict, "image-gc-high-threshold")},
		},
		{
			name: "a conflict that the installer could settle", format: formats.EKSBootstrap,
			argv:     []string{"--image-gc-high-threshold=70"},
			warnings: []tc.Finding{tc.Warning(ka.Conflict, "image-gc-high-threshold")},
		},
		{
			name: "a warning beside an error", format: formats.EKSBootstrap,
			argv:     []string{"--image-gc-high-threshold=70", "--max-pods=-1"},
			warnings: []tc.Finding{tc.Warning(ka.Conflict, "image-gc-high-threshold")},
			errors:   []tc.Finding{tc.Error(ka.InvalidValue, "max-pods")},
		},
		{name: "an unknown format", format: "shel", errors: []tc.Finding{tc.Error(ka.InvalidTarget, "")}},
	} {
		t.Run(c.name, func(t *testing.T) {
			set := mustParse(t, c.argv...)
			target := flags.Target{Version: "1.34"}
			text, warnings, err := c.format.Render(set, target)
			tc.Finds(t, warnings, c.warnings...)
			tc.Finds(t, ka.ProblemsOf(err), c.errors...)
			if encoded, _ := c.format.Encode(set, target); text != encoded {
				t.Errorf("got %q, where Encode gives %q", text, encoded)
			}
		})
	}
}

func TestRenderRefusesWhatTheFormatCannotCarry(t *testing.T) {
	text, _, err := formats.Kubeadm.Render(mustParse(t, "--root-dir=/my disk"), flags.Target{})
	if problems := ka.ProblemsOf(err); text != "" || len(problems) != 1 || problems[0].Flag != "root-dir" {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestNodeadmFlagsAreThoseOfItsYAML(t *testing.T) {
	for _, c := range []struct {
		name string
		argv []string
	}{
		{name: "plain", argv: []string{"--max-pods=58", "--node-labels=a=1"}},
		{name: "a space", argv: []string{"--root-dir=/my disk"}},
		{name: "quotes and a backslash", argv: []string{`--provider-id=a'b"c\d`}},
		{name: "an empty value", argv: []string{"--register-with-taints="}},
	} {
		t.Run(c.name, func(t *testing.T) {
			set := mustParse(t, c.argv...)
			entries, _, err := formats.NodeadmFlags(set, flags.Target{})
			if err != nil {
				t.Fatal(err)
			}
			var written struct{ Flags []string }
			text, _ := formats.Nodeadm.Encode(set, flags.Target{})
			if err := yaml.Unmarshal([]byte(text), &written); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(written.Flags, entries); diff != "" {
				t.Error(diff)
			}
			if again, err := formats.ParseNodeadmFlags(entries); err != nil || !again.Equal(set) {
				t.Errorf("%q gives %q, %v", entries, again, err)
			}
		})
	}
}

func TestNodeadmFlagsRefusesWhatKubeletWould(t *testing.T) {
	entries, _, err := formats.NodeadmFlags(mustParse(t, "--max-pods=-1"), flags.Target{})
	tc.Finds(t, ka.ProblemsOf(err), tc.Error(ka.InvalidValue, "max-pods"))
	if entries != nil {
		t.Errorf("got %q", entries)
	}
}

func TestParseNodeadmFlags(t *testing.T) {
	for _, c := range []struct {
		name    string
		entries []string
		want    string
		code    ka.Code
		path    string
	}{
		{name: "none"},
		{name: "quotes that systemd removes", entries: []string{`--node-labels="a=1"`}, want: "--node-labels=a=1"},
		{name: "two flags in an entry", entries: []string{"--v=2 --max-pods=1"}, want: "--max-pods=1 --v=2"},
		{name: "a flag in two entries", entries: []string{"--v", "2"}, want: "--v=2"},
		{name: "a space that splits a value", entries: []string{"--v=2", "--root-dir=/my disk"}, code: ka.StrayWord, path: "flags[1]"},
		{name: "a line end", entries: []string{"--v=2\n", "--max-pods=1"}, code: ka.Dropped, path: "flags[0]"},
		{name: "too long", entries: []string{strings.Repeat("a", ka.MaxText+1)}, code: ka.Limit, path: "flags[0]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			set, err := formats.ParseNodeadmFlags(c.entries)
			problems := ka.ProblemsOf(err)
			switch {
			case c.code == "" && (err != nil || flat(set) != c.want):
				t.Errorf("got %s, %v", flat(set), err)
			case c.code != "" && (len(problems) != 1 || problems[0].Code != c.code || problems[0].Path != c.path):
				t.Errorf("got %#v", problems)
			}
		})
	}
}

func TestAPlaceholderHashesUnlikeItsText(t *testing.T) {
	hash := func(kinds formats.Placeholders, argv ...string) uint64 {
		template, _ := formats.ParseTemplate(argv, kinds) // Hash returns the error too
		h, err := template.Hash()
		if err != nil {
			t.Fatal(err)
		}
		return h
	}
	filledIn := hash(formats.Variables, "--provider-id=${A}")
	if filledIn == hash(formats.Jinja, "--provider-id=${A}") || filledIn == hash(formats.Variables, "--provider-id=${B}") {
		t.Error("templates that are written differently hash alike")
	}
	if filledIn != hash(formats.Variables|formats.Jinja, "--provider_id", "${A}") {
		t.Error("templates that are written alike hash differently")
	}
}

func TestTheDestinationDecidesWhichConfigApplies(t *testing.T) {
	const (
		reserving = "kubeReserved: {cpu: 100m}"
		nodeadm   = "flags: [--cpu-manager-policy=static]\nconfig: {" + reserving + "}"
		kubeadm   = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: JoinConfiguration\n" +
			"nodeRegistration: {kubeletExtraArgs: {cpu-manager-policy: static}}\n---\n" +
			"apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n" + reserving
	)
	unreserved := []tc.Finding{tc.Error(ka.Conflict, "cpu-manager-policy")}
	for _, c := range []struct {
		name     string
		from, to formats.Format
		text     string
		errors   []tc.Finding
	}{
		{name: "nodeadm's fields stay with nodeadm", from: formats.Nodeadm, to: formats.Nodeadm, text: nodeadm},
		{name: "nodeadm's fields reach no unit", from: formats.Nodeadm, to: formats.ExecStart, text: nodeadm, errors: unreserved},
		{name: "kubeadm's file stays with kubeadm", from: formats.Kubeadm, to: formats.EnvFile, text: kubeadm},
		{name: "kubeadm's file reaches no script", from: formats.Kubeadm, to: formats.Shell, text: kubeadm, errors: unreserved},
		{name: "nodeadm's cgroups are on no other node", from: formats.Nodeadm, to: formats.Shell, text: "flags: [--reserved-cpus=0]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			set, err := c.from.Decode("", []byte(c.text))
			if err != nil {
				t.Fatal(err)
			}
			_, err = c.to.Encode(set, flags.Target{Version: "1.34"})
			tc.Finds(t, ka.ProblemsOf(err), c.errors...)
		})
	}
}

func TestANewFileTakesThePlaceOfNodeadms(t *testing.T) {
	set, _ := formats.Nodeadm.Decode("", []byte("flags: [--reserved-cpus=0]"))
	if _, err := set.SplitConfig(flags.Target{Version: "1.34"}, "/etc/kubelet.yaml"); err != nil {
		t.Error(err)
	}
}

func TestAnInstallersOwnConfigFileCounts(t *testing.T) {
	// Kubelet fails with this gate, unless it has a config file or folder.
	set, _ := flags.Parse([]string{"--feature-gates=KubeletCrashLoopBackOffMax=true"})
	target := flags.Target{Version: "1.34"}
	for _, format := range []formats.Format{formats.Kubeadm, formats.ClusterAPI, formats.EKSBootstrap, formats.K3s} {
		if _, warnings, err := format.Render(set, target); err != nil || len(warnings) > 0 {
			t.Errorf("%s: got warnings %v and error %v", format, warnings, err)
		}
	}
	if _, err := formats.Shell.Encode(set, target); !errors.Is(err, ka.Conflict) {
		t.Errorf("shell: got %v, want a conflict", err)
	}
}
