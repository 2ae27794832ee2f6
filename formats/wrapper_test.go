package formats_test

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

func ExampleFormat_With() {
	service := formats.Windows.With(`C:\k\kube-log-runner.exe`, `-log-file=C:\var\log\kubelet.log`, `C:\k\kubelet.exe`)
	set, _ := flags.Parse([]string{"--windows-service"}) // Encode returns the set's error
	line, err := service.Encode(set, flags.Target{Version: "1.34"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(line)
	fmt.Println(service.Decode("", []byte(line)))
	// Output:
	// C:\k\kube-log-runner.exe -log-file=C:\var\log\kubelet.log C:\k\kubelet.exe --windows-service=true
	// --windows-service=true <nil>
}

func ExampleParseTemplate_moreFlags() {
	target := flags.Target{Version: "1.34"}
	template, _ := formats.ParseTemplate([]string{"--v=2", "$KUBELET_EXTRA_ARGS"}, formats.Variables)
	line, err := template.Encode(formats.ExecStart, target)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(line)

	// The line does not say what the variable holds, so a reader must accept that.
	target.Waive = []kubeletargs.Code{kubeletargs.Unresolved.For("KUBELET_EXTRA_ARGS")}
	set, _ := formats.ExecStart.Decode("kubelet.service", []byte(line))
	fmt.Println(set.Argv(target))
	// Output:
	// ExecStart=/usr/bin/kubelet --v=2 $KUBELET_EXTRA_ARGS
	// [--v=2] <nil>
}

func TestCommandsThatAreRefused(t *testing.T) {
	for _, f := range []formats.Format{
		`exec-start=[]`,
		`exec-start=["/a", 1]`,
		`windows=["C:\k\a.exe"]`,
		"exec-start=[\"/a\", \"\xff\"]",
		formats.ExecStart.With("/a", "\xff"),
		formats.ExecStart.With("-/a", "kubelet"),
		formats.ExecStart.With("/usr/bin/kubelet", "--max-pods=x"),
		formats.ExecStart.With("env", "kubelet", "stray"),
		formats.ExecStart.With("/opt/wrap", "/usr/bin/kubelet", "-v=x"),
		formats.Windows.With("wrap.exe", "%TEMP%", "kubelet.exe"),
		formats.EnvFile.With("A", "B"),
		formats.Kubeadm.With("v1beta4", "join"),
	} {
		if _, err := formats.Parse(string(f)); !errors.Is(err, kubeletargs.InvalidTarget) {
			t.Errorf("%q: got %v", f, err)
		}
	}
}

func TestOnlyTheNamedWrapperIsRead(t *testing.T) {
	named := formats.ExecStart.With("/opt/wrap", "--name", "kubelet", "--")
	for line, isRead := range map[string]bool{
		`/opt/wrap --name "kubelet" -- --v=2`: true,
		"/usr/bin/kubelet --v=2":              true,
		"/opt/wrap --name other -- --v=2":     false,
		"/opt/wrap --v=2":                     false,
	} {
		set, err := named.Decode("", []byte("ExecStart="+line))
		if isRead && set.String() != "--v=2" || !isRead && !errors.Is(err, kubeletargs.Unresolved) {
			t.Errorf("%s: got %s, %v", line, set, err)
		}
	}
}

func withVariables(argv ...string) formats.Template {
	template, _ := formats.ParseTemplate(argv, formats.Variables) // the template remembers its errors
	return template
}

func TestVariablesThatEndATemplate(t *testing.T) {
	base, _ := flags.Parse([]string{"--v=2"})
	for want, template := range map[string]formats.Template{
		"$A":                   withVariables("$A"),
		"--node-ip=${A} $B $C": withVariables("--node-ip=${A}", "$B", "$C"),
		"--provider-id=$$A $B": withVariables("--provider-id", "$A", "$B"),
		"--v=2 $A":             withVariables("$A").Over(base),
		"--v=3 $B $A": formats.MergeTemplates(
			withVariables("$A", "$B"), withVariables("$A"), withVariables("--v=3")),
		// The variable may give the cgroup that this needs.
		"--enforce-node-allocatable=kube-reserved $A": withVariables("--enforce-node-allocatable=kube-reserved", "$A"),
	} {
		got, err := template.Encode(formats.ExecStart, flags.Target{})
		if err != nil || got != "ExecStart=/usr/bin/kubelet "+want || template.Check(flags.Target{}).Err() != nil {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}

	onlyJinja, _ := formats.ParseTemplate([]string{"$A"}, formats.Jinja)
	for _, template := range []formats.Template{
		onlyJinja, withVariables("$A", "--v=2"), withVariables("${A}"), withVariables("$A-B"), withVariables("$"),
	} {
		if text, err := template.Encode(formats.ExecStart, flags.Target{}); !errors.Is(err, kubeletargs.StrayWord) {
			t.Errorf("got %s, %v", text, err)
		}
	}
}

func TestVariablesThatEndATemplateAreNeverLost(t *testing.T) {
	template := withVariables("--v=2", "$A")
	for _, f := range formats.All() {
		if text, err := template.Encode(f, flags.Target{}); f != formats.ExecStart && !errors.Is(err, kubeletargs.CannotCarry) {
			t.Errorf("%s: got %s, %v", f, text, err)
		}
	}
	if _, err := template.Registration(formats.Kubeadm, flags.Target{}); !errors.Is(err, kubeletargs.CannotCarry) {
		t.Errorf("Registration: got %v", err)
	}
	hashes := map[uint64]bool{}
	for _, other := range []formats.Template{template, withVariables("--v=2"), withVariables("--v=2", "$B")} {
		hash, _ := other.Hash()
		hashes[hash] = true
	}
	if len(hashes) != 3 || template.String() != "--v=2\n$A" {
		t.Errorf("%#v has one of the hashes %v", template, hashes)
	}
}

func TestReadingVariablesThatEndALine(t *testing.T) {
	target := flags.Target{Waive: []kubeletargs.Code{kubeletargs.Unresolved.For("A")}}
	for unit, want := range map[string][]string{
		"ExecStart=kubelet --v=2 $A":                      {"--v=2"},
		"Environment=B=--v=3\nExecStart=kubelet $B $A":    {"--v=3"},
		"Environment=A=--v=3\nExecStart=kubelet --v=2 $A": {"--v=3"},
		"ExecStart=kubelet --v=2 $A $B":                   nil,
		"ExecStart=kubelet $A --v=2":                      nil,
		"ExecStart=kubelet --v=2 ${A}":                    nil,
		"ExecStart=kubelet --node-ip $A":                  nil,
		"ExecStart=:kubelet --v=2 $A":                     nil,
	} {
		set, _ := formats.ExecStart.Decode("", []byte(unit))
		if got, err := set.Argv(target); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%s: got %q, %v", unit, got, err)
		}
	}
}

// FuzzCommands checks that the flags behind any wrapper, and before any variable, are read back as they were written.
func FuzzCommands(f *testing.F) {
	f.Add("/opt/my wrapper", "", "a b", "KUBELET_EXTRA_ARGS")
	f.Add("env", "A=$B", "$A", "A")
	f.Add("/a", ";", "5%", "_")
	f.Add(`C:\Program Files\wrap.exe`, `a "b\`, `\`, "a")
	f.Add("nice", "--v=1", "${", "A")
	f.Fuzz(func(t *testing.T, program, argument, value, variable string) {
		set, _ := flags.Set{}.With("provider-id", value)
		end, _ := formats.ParseTemplate([]string{"$" + variable}, formats.Variables)
		target := flags.Target{Waive: []kubeletargs.Code{kubeletargs.Unresolved.For(variable)}}
		for format, template := range map[formats.Format]formats.Template{
			formats.ExecStart: end.Over(set), formats.Windows: formats.Template{}.Over(set),
		} {
			format = format.With(program, argument, "/opt/agent")
			line, err := template.Encode(format, target)
			if err != nil {
				continue
			}
			read, err := format.Decode("", []byte(line))
			if errors.Is(err, kubeletargs.Unresolved) != strings.HasPrefix(string(format), "exec-start") {
				t.Errorf("%s is read with %v", line, err)
			}
			if read, err = read.Forgive(target); err != nil || len(flags.Diff(set, read)) > 0 {
				t.Errorf("%s is read as %s, %v", line, read, err)
			}
		}
	})
}

func TestSlipsAroundAWrapperAreNamed(t *testing.T) {
	_, err := formats.ExecStart.With("/usr/bin/nice -n 5 /usr/bin/kubelet").Encode(flags.Set{}, flags.Target{})
	if err == nil || !strings.Contains(err.Error(), "several words") {
		t.Errorf("a command in one word gave %v", err)
	}
	_, err = formats.ParseTemplate([]string{"--v=2", "${MORE}"}, formats.Variables)
	if err == nil || !strings.Contains(err.Error(), `did you mean "$MORE"`) {
		t.Errorf("a variable in braces gave %v", err)
	}
	if _, err = formats.ParseTemplate([]string{"--v", "${LEVEL}"}, formats.Variables); err != nil {
		t.Errorf("a flag's value gave %v", err)
	}
}
