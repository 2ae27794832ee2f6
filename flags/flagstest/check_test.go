package flagstest_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
	"github.com/kubeletargs/kubeletargs/scan"
)

func TestCheckNamesTheReleasesOfEachProblem(t *testing.T) {
	const pause = "--pod-infra-container-image=pause"
	lenient := flags.Target{Waive: []kubeletargs.Code{kubeletargs.Strictness}}
	for _, c := range []struct {
		name, text string
		from       flags.Target
		last       string
		want       []string // the start of each line
	}{
		{name: "valid", text: "--v=2"},
		{name: "a warning", text: pause, last: "1.34"},
		{name: "the last release counts", text: pause, last: "v1.35.1", want: []string{"kubelet 1.35: --pod-infra"}},
		{name: "the first release counts", text: "--fail-cgroupv1=false", from: flags.Target{Version: "1.30"},
			want: []string{"kubelet 1.30: --fail-cgroupv1"}},
		{name: "a cause that names its release", text: "--max-pod=1 " + pause, last: "1.36",
			want: []string{"kubelet 1.29 to 1.36: --max-pod", "kubelet 1.35 to 1.36: --pod-infra"}},
		{name: "two keys of one flag", text: "--node-labels=k8s.io/a=,k8s.io/b=", last: "1.30",
			want: []string{"kubelet 1.29 to 1.30: --node-labels", "kubelet 1.29 to 1.30: --node-labels"}},
		{name: "a later release", text: "--max-podz=1", from: flags.Target{Version: "1.99"}, want: []string{"kubelet 1.99 cannot"}},
		{name: "a later last", text: "--v=2", last: "1.99", want: []string{"kubelet 1.99 cannot"}},
		{name: "an earlier release", text: "--max-podz=1", from: flags.Target{Version: "1.28"}, last: "1.28",
			want: []string{"kubelet 1.28 cannot"}},
		{name: "strictness", text: "--node-labels=a=1,a=2", last: "1.29", want: []string{"kubelet 1.29: --node-labels"}},
		{name: "a waiver", text: "--node-labels=a=1,a=2", from: lenient},
		{name: "Windows", text: "--windows-service", from: flags.Target{Windows: true}},
		{name: "no flags", text: "", want: []string{"the text has no kubelet flags"}},
		{name: "an open quote", text: "'--v=2", last: "1.30", want: []string{"kubelet 1.29 to 1.30: "}},
		{name: "no releases", text: "--v=2", from: flags.Target{Version: "1.34"}, last: "1.33",
			want: []string{"there is no release"}},
		{name: "a bad first", text: "--v=2", from: flags.Target{Version: "x"}, want: []string{"kubelet version"}},
		{name: "a bad last", text: "--v=2", last: "x", want: []string{"kubelet version"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			err := flagstest.Check(formats.Shell, c.text, c.from, c.last)
			if len(kubeletargs.ProblemsOf(err)) != len(c.want) {
				t.Fatalf("got %v", err)
			}
			for i, want := range c.want {
				line := strings.Replace(strings.Split(err.Error(), "\n")[i], "line 1: ", "", 1)
				if !strings.HasPrefix(line, want) {
					t.Errorf("got %q, want %q", line, want)
				}
			}
		})
	}
}

func TestCheckJudgesWhatATextShows(t *testing.T) {
	const needsACgroup = " --kube-reserved=cpu=1 --enforce-node-allocatable=kube-reserved"
	for _, c := range []struct {
		format formats.Format
		text   string
		want   error
	}{
		{formats.ExecStart, "ExecStart=kubelet --node-labels=${LABELS} $A $B", nil},
		{formats.ExecStart, "ExecStart=kubelet" + needsACgroup + " $A", nil},
		{formats.ExecStart, "ExecStart=kubelet" + needsACgroup, kubeletargs.Conflict},
		{formats.ExecStart, "Environment=A=\nExecStart=kubelet" + needsACgroup + " $A", kubeletargs.Conflict},
		{formats.ExecStart, "ExecStart=kubelet --cloud-config=/c $A", kubeletargs.RemovedFlag},
		{formats.ExecStart, "ExecStart=kubelet $A", kubeletargs.Unresolved},
		{formats.ExecStart, "Environment=EXTRA_ARG=--v=3\nExecStart=kubelet --v=2 $EXTRA_ARGS", kubeletargs.Dropped},
		{formats.Windows, "kubelet.exe --windows-service %A%", nil},
		{formats.Windows, "kubelet.exe --eviction-hard=memory.available<5% %A%", kubeletargs.CannotCarry},
		{"plain", "--v=2", kubeletargs.InvalidTarget},

		{formats.ExecStart, "ExecStart=/opt/%i/kubelet --v=2 --hostname-override=%H", nil},
		{formats.ExecStart, "ExecStart=kubelet --hostname-override=%H --provider-id=%l/a%C3%A9", kubeletargs.Unresolved},
		{formats.DropIn, "Environment=KUBELET_EXTRA_ARGS=--max-pods=%d", kubeletargs.Unresolved},
		{formats.Shell, `--max-pods=${var.max_pods}`, kubeletargs.Unresolved},
		{formats.Shell, `--max-pods=${}`, kubeletargs.Unresolved},
		{formats.Shell, `--max-pods="${ A }"`, kubeletargs.Unresolved},
		{formats.Shell, `--max-pods=${1a}`, kubeletargs.Unresolved},
		{formats.Shell, `--max-pods=${A:}`, kubeletargs.Unresolved},
		{formats.Shell, `--max-pods=${A[0].b}`, kubeletargs.Unresolved},
		{formats.Shell, `--max-pods=${A:-${var.b}}`, kubeletargs.Unresolved},
		{formats.Shell, `--max-pods=${#A} --v=${1} --provider-id="${A%.*}${B:-${C}}${D[0]}${E,,}${F:${G}}"`, nil},
		{formats.ExecStart, "ExecStart=kubelet --v=x --hostname-override=%H", kubeletargs.InvalidValue},
		{formats.ExecStart, "ExecStart=kubelet --root-dir=/a%20b", kubeletargs.Syntax},
		{formats.ExecStart, "ExecStart=kubelet $A" + needsACgroup, nil},
		{formats.ExecStart, "ExecStart=kubelet $A --v=x", kubeletargs.InvalidValue},
		{formats.ExecStart, "ExecStart=kubelet --node-ip=$IP", kubeletargs.Dropped},
		{formats.ExecStart, "Environment=MAX=\nEnvironmentFile=/x\nExecStart=kubelet --max-pods=${MAX}", nil},
		{formats.ExecStart, "Environment=MAX=x\nEnvironmentFile=/x\nExecStart=kubelet --max-pods=${MAX}", kubeletargs.InvalidValue},
		{formats.ExecStart, "Environment=MAX=\nEnvironmentFile=/x\nEnvironmentFile=\nExecStart=kubelet --max-pods=${MAX}", kubeletargs.InvalidValue},
		{formats.ExecStart, "Environment=A=--v=2\nEnvironmentFile=/x\nExecStart=kubelet" + needsACgroup + " $A", nil},
		{formats.DropIn, "Environment=KUBELET_EXTRA_ARGS=--hostname-override=%H", nil},
		{formats.Shell, "kubelet $KUBELET_FLAGS" + needsACgroup, nil},
		{formats.Shell, `--provider-id=$A/"${B:-b c}"/$C --v=x`, kubeletargs.InvalidValue},
		{formats.Shell, `--provider-id=$A/"${B:-b c}"/$C`, nil},
		{formats.Shell, `'--node-ip=${A}' --v=${B}`, kubeletargs.InvalidValue},
		{formats.Shell, `--eviction-hard=${A}<5%`, kubeletargs.Syntax},
		{formats.Shell, `--allowed-unsafe-sysctls=$A,net.*`, kubeletargs.Unresolved},
		{formats.Shell, `--node-ip=$(hostname)`, kubeletargs.Unresolved},
		{formats.Shell, "kubelet $A", kubeletargs.Unresolved},
		{formats.EKSBootstrap, `/etc/eks/bootstrap.sh c --kubelet-extra-args "--max-pods=3 --node-labels=a=${X}"`, nil},
		{formats.EKSBootstrap, `/etc/eks/bootstrap.sh c --kubelet-extra-args "--max-pods=x --node-labels=a=${X}"`, kubeletargs.InvalidValue},
		{formats.EKSBootstrap, "#!/bin/bash\necho $A\n", kubeletargs.Unresolved},
		{formats.EKSBootstrap, "#!/bin/bash\n/etc/eks/bootstrap.sh $CLUSTER\n", kubeletargs.Unresolved},
	} {
		err := flagstest.Check(c.format, c.text, flags.Target{}, "")
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.text, err, c.want)
		}
		// A scan, which is what the command runs, has no error that Check lacks.
		scanned := scan.CheckText("", []byte(c.text), scan.Options{Format: c.format, Target: flags.Target{Version: "1.34"}})
		for _, p := range kubeletargs.ProblemsOf(scanned.Err()) {
			if !errors.Is(err, p.Code) {
				t.Errorf("%s: only a scan finds %v", c.text, p)
			}
		}
	}
}

func TestCheckJudgesWhatATemplateWrites(t *testing.T) {
	for _, c := range []struct {
		value   string
		kinds   formats.Placeholders
		formats []formats.Format
	}{
		{"${IP}", formats.Variables, []formats.Format{formats.Shell, formats.EKSBootstrap, formats.ExecStart, formats.ClusterAPI}},
		{"{{ ds.meta_data.ip }}", formats.Jinja, []formats.Format{formats.ClusterAPI}},
	} {
		template, _ := formats.ParseTemplate([]string{"--node-ip=" + c.value, "--max-pods=60"}, c.kinds) // Encode returns its error
		for _, format := range c.formats {
			text, err := template.Encode(format, flags.Target{})
			if err := errors.Join(err, flagstest.Check(format, text, flags.Target{}, "")); err != nil {
				t.Errorf("%s: %v", text, err)
			}
			err = flagstest.Check(format, strings.Replace(text, "60", "x", 1), flags.Target{}, "")
			tc.Mentions(t, err, "--max-pods")
		}
	}
}

func TestABracedVariableForFlagsIsShownWithoutItsBraces(t *testing.T) {
	const line = "ExecStart=kubelet --v=2 ${MORE}"
	_, err := formats.ExecStart.DecodeTemplate("", []byte(line), formats.Variables)
	tc.Mentions(t, err, `did you mean "$MORE"`)
	tc.Mentions(t, flagstest.Check(formats.ExecStart, line, flags.Target{}, ""), `did you mean "$MORE"`)

	holdsOneFlag := flags.Target{Waive: []kubeletargs.Code{kubeletargs.Unresolved.For("MORE")}}
	if err := flagstest.Check(formats.ExecStart, line, holdsOneFlag, ""); err != nil {
		t.Error(err)
	}
}

// FuzzCheck has any text in the formats whose variables become placeholders.
func FuzzCheck(f *testing.F) {
	f.Add(`kubelet $A --v="${B}"$C`)
	f.Add("Environment=A= B=%H\nEnvironmentFile=/a\nExecStart=nice kubelet $A --v=${B} ${C}")
	f.Add("kubelet.exe --v=2 %A%")
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []formats.Format{formats.Shell, formats.EKSBootstrap, formats.ExecStart, formats.DropIn, formats.Windows} {
			err := flagstest.Check(format, text, flags.Target{Version: "1.34"}, "1.34")
			if err != nil && !strings.Contains(text, "hole") && tokens.MatchString(err.Error()) {
				t.Errorf("%s shows a token: %v", format, err)
			}
		}
	})
}

var tokens = regexp.MustCompile(`hole[0-9a-f]{8}`)

func TestCheckJudgesTheFlagsWithTheirConfigFile(t *testing.T) {
	file, err := config.Parse("config.yaml", []byte(
		"apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nimageGCLowThresholdPercent: 60\n"))
	if err != nil {
		t.Fatal(err)
	}
	const line = "--config=/config.yaml --kubeconfig=/k --image-gc-high-threshold="
	if err := flagstest.Check(formats.Shell, line+"70", flags.Target{}, "", file); err != nil {
		t.Error(err)
	}
	err = flagstest.Check(formats.Shell, line+"50", flags.Target{}, "", file)
	tc.Mentions(t, err, "config.yaml")
	if !errors.Is(err, kubeletargs.Conflict) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, labels := range []int{1, 10_000} {
		text := "--max-pods=110 --eviction-hard='memory.available<5%' --node-labels=a=b"
		for i := range labels - 1 {
			text += fmt.Sprintf(",k%d=v", i)
		}
		b.Run(fmt.Sprint(len(text), "bytes"), func(b *testing.B) {
			for b.Loop() {
				if err := flagstest.Check(formats.Shell, text, flags.Target{}, ""); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
