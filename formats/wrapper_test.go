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
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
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

	back, _ := formats.ExecStart.DecodeTemplate("kubelet.service", []byte(line), formats.Variables)
	fmt.Println(back.Encode(formats.Windows, target))
	// Output:
	// ExecStart=/usr/bin/kubelet --v=2 $KUBELET_EXTRA_ARGS
	// C:\k\kubelet.exe --v=2 %KUBELET_EXTRA_ARGS% <nil>
}

func ExampleFormat_DecodeTemplate() {
	const unit = "[Service]\nExecStart=/usr/bin/kubelet -v 2 --node-ip=${IP} $KUBELET_EXTRA_ARGS\n"
	template, err := formats.ExecStart.DecodeTemplate("kubelet.service", []byte(unit), formats.Variables)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(template)
	// Output:
	// --node-ip=${IP}
	// --v=2
	// $KUBELET_EXTRA_ARGS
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
	withNoKinds, _ := formats.Windows.DecodeTemplate("", []byte("kubelet.exe --v=2 %A%"), 0)
	for _, f := range formats.All() {
		if f == formats.ExecStart || f == formats.Windows {
			continue
		}
		for _, template := range []formats.Template{template, withNoKinds} {
			if text, err := template.Encode(f, flags.Target{}); !errors.Is(err, kubeletargs.CannotCarry) {
				t.Errorf("%s: got %s, %v", f, text, err)
			}
		}
		if _, err := f.DecodeTemplate("", []byte("--v=2"), 0); !errors.Is(err, kubeletargs.InvalidTarget) {
			t.Errorf("%s is read with %v", f, err)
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

func TestNothingIsConcludedFromWhatAVariableMayGive(t *testing.T) {
	set, _ := formats.ExecStart.Decode("", []byte("ExecStart=kubelet --enforce-node-allocatable=kube-reserved $A"))
	problems := kubeletargs.ProblemsOf(set.Check(flags.Target{}).Err())
	if len(problems) != 1 || !strings.Contains(problems[0].Cause, "waive unresolved=A") {
		t.Errorf("got %v", problems)
	}
}

func TestDecodeTemplate(t *testing.T) {
	const both = formats.Jinja | formats.Variables
	for _, c := range []struct {
		text  string
		kinds formats.Placeholders
		want  string // the line that it is written as, after the program
		err   error
	}{
		{text: "ExecStart=kubelet -v 2 $B $A", want: "--v=2 $B $A"},
		{text: "Environment=B=--v=3\nExecStart=kubelet $B $A", want: "--v=3 $A"},
		{text: "Environment=B=3\nExecStart=kubelet --v=${B} --node-ip ${C}", kinds: both, want: "--node-ip=${C} --v=3"},
		{text: "ExecStart=kubelet --provider-id=$${B}${B}{{ c }} $A", kinds: both, want: "--provider-id=$${B}${B}{{ c }} $A"},
		{text: "ExecStart=kubelet --v=${B} $A", kinds: formats.Jinja, err: kubeletargs.Unresolved},
		{text: "ExecStart=kubelet $A --v=2", kinds: both, err: kubeletargs.Unresolved},
		{text: "ExecStart=kubelet --v=2 ${A}", kinds: both, err: kubeletargs.Unresolved},
		{text: "ExecStart=kubelet --v=2 {{ a }}", kinds: both, err: kubeletargs.Unresolved},
		{text: "ExecStart=kubelet --v=2 ${{ a }}", kinds: both, err: kubeletargs.Dropped},
		{text: "ExecStart=kubelet --v=2 {% if a %}", kinds: both, err: kubeletargs.Syntax},
		{text: "ExecStart=kubelet --node-ip $A", kinds: both, err: kubeletargs.Unresolved},
		{text: "ExecStart=/opt/script --v=2 $A", kinds: both, err: kubeletargs.Unresolved},

		{text: "kubelet.exe -v 2\t%B%  %A%\r\n", want: "--v=2 %B% %A%"},
		{text: "kubelet.exe --provider-id={{ a % 2 }} %A%", kinds: both, want: "--provider-id={{ a % 2 }} %A%"},
		{
			text: "kubelet.exe --eviction-hard=memory.available<5%,nodefs.available<9% %A%",
			want: "--eviction-hard=memory.available<5%,nodefs.available<9% %A%",
		},
		{text: "kubelet.exe --eviction-hard=memory.available<5% %A%", err: kubeletargs.CannotCarry},
		{text: `kubelet.exe --v=2 "%A%"`, err: kubeletargs.CannotCarry},
		{text: `kubelet.exe "--provider-id=a %A%`, err: kubeletargs.Syntax},
		{text: "kubelet.exe %A% --v=2", err: kubeletargs.CannotCarry},
		{text: "kubelet.exe --root-dir %A%", err: kubeletargs.CannotCarry},
		{text: "%A%", err: kubeletargs.CannotCarry},
	} {
		format := formats.Windows
		if strings.Contains(c.text, "ExecStart") {
			format = formats.ExecStart
		}
		template, err := format.DecodeTemplate("a.txt", []byte(c.text), c.kinds)
		line, _ := template.Encode(format, flags.Target{})
		if _, got, _ := strings.Cut(line, " "); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %s, %v", c.text, got, err)
		}
		for _, p := range kubeletargs.ProblemsOf(err) {
			if p.File != "a.txt" || strings.Contains(p.Error(), "*hole") {
				t.Errorf("%s: got %#v", c.text, p)
			}
		}
	}
}

func TestAPercentSignThatWouldTakeAVariablesIsNamed(t *testing.T) {
	template := withVariables("--eviction-hard=memory.available<5%", "--v=2", "$A")
	_, err := template.Encode(formats.Windows, flags.Target{})
	tc.Mentions(t, err, "--eviction-hard", "%A%", "would not be replaced")
}

// checkReadsBack checks that a template comes back from each format that writes it, behind any words.
func checkReadsBack(t *testing.T, template formats.Template, kinds formats.Placeholders, wrapper ...string) {
	t.Helper()
	for _, format := range []formats.Format{formats.ExecStart, formats.Windows} {
		format = format.With(wrapper[0], wrapper[1:]...)
		line, err := template.Encode(format, flags.Target{})
		if err != nil {
			tc.WellFormed(t, err)
			continue
		}
		back, err := format.DecodeTemplate("", []byte(line), kinds)
		again, _ := back.Encode(format, flags.Target{})
		want, _ := template.Hash()
		if got, _ := back.Hash(); err != nil || got != want || again != line {
			t.Errorf("%s is read as %#v, %v", line, back, err)
		}
	}
}

// FuzzCommands has any wrapper, any value with its placeholders, and any variable.
func FuzzCommands(f *testing.F) {
	f.Add("/opt/my wrapper", "", "a b", "KUBELET_EXTRA_ARGS")
	f.Add("env", "A=$B", "$A", "A")
	f.Add("/a", ";", "5%", "_")
	f.Add(`C:\Program Files\wrap.exe`, `a "b\`, `\`, "a")
	f.Add("nice", "--v=1", "${", "A")
	f.Add("/a", "%", `$${A} ${A}%{{ b["c"] }}`, "A")
	f.Fuzz(func(t *testing.T, program, argument, value, variable string) {
		for kinds := range 1 + formats.Jinja + formats.Variables {
			start, _ := formats.NewTemplate([]flags.Pair{{Name: "provider-id", Value: value}}, kinds)
			checkReadsBack(t, formats.MergeTemplates(start, withVariables("$"+variable)), kinds, program, argument, "/opt/agent")
		}
	})
}

// FuzzCommandsOfValidSets has every flag.
func FuzzCommandsOfValidSets(f *testing.F) {
	for _, seed := range flagstest.Seeds() {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		template := withVariables("$A", "$B").Over(flagstest.Set(data, flags.Target{}))
		if _, err := template.Encode(formats.ExecStart, flags.Target{}); err != nil {
			t.Fatal(err)
		}
		checkReadsBack(t, template, formats.Variables, "kubelet")
	})
}

// FuzzDecodeTemplate has any text.
func FuzzDecodeTemplate(f *testing.F) {
	f.Add("Environment=B=-v=3\nExecStart=kubelet --node-ip ${C} --provider-id={{ d }} $B $A")
	f.Add(`kubelet.exe "--root-dir=C:\{{ a }} 5%" --provider-id=% %A% %B%`)
	f.Fuzz(func(t *testing.T, text string) {
		const kinds = formats.Jinja | formats.Variables
		for _, format := range []formats.Format{formats.ExecStart, formats.Windows} {
			if template, err := format.DecodeTemplate("", []byte(text), kinds); err != nil {
				tc.WellFormed(t, err)
			} else {
				checkReadsBack(t, template, kinds, "kubelet")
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

func TestAWrapperIsNotLostInSilence(t *testing.T) {
	const runner = `C:\k\kube-log-runner.exe -log-file=C:\k.log C:\k\kubelet.exe --v=2`
	const nice = "ExecStart=/usr/bin/nice -n 5 /usr/bin/kubelet --v=2"
	for _, c := range []struct {
		text     string
		from, to formats.Format
		warns    bool
	}{
		{runner, formats.Windows, formats.Windows, true},
		{nice, formats.ExecStart, formats.ExecStart, true},
		{nice, formats.ExecStart, formats.ExecStart.With("/opt/kubelet"), true},
		{"ExecStart=/opt/wrap --v=2", formats.ExecStart.With("/opt/wrap"), formats.ExecStart, true},
		{"nice kubelet --v=2", formats.Shell, formats.ExecStart, true},
		{`["nice", "kubelet", "--v=2"]`, formats.Argv, formats.ExecStart, true},
		{nice, formats.ExecStart, formats.ExecStart.With("/usr/bin/nice", "-n", "5", "/usr/bin/kubelet"), false},
		{nice, formats.ExecStart, formats.Kubeadm, false},
		{"ExecStart=/opt/kubelet --v=2", formats.ExecStart, formats.ExecStart, false},
	} {
		set, _ := c.from.Decode("a.txt", []byte(c.text)) // Render returns the error
		templates := []formats.Template{withVariables("--max-pods=1").Over(set)}
		if template, err := c.from.DecodeTemplate("a.txt", []byte(c.text), formats.Variables); err == nil {
			templates = append(templates, template)
		}
		for _, template := range templates {
			_, warnings, err := template.Render(c.to, flags.Target{Version: "1.34"})
			warns := slices.ContainsFunc(warnings, func(p kubeletargs.Problem) bool {
				return p.Code == kubeletargs.Unused && p.File == "a.txt" && strings.Contains(p.Cause, `=["WRAPPER"`)
			})
			if err != nil || warns != c.warns {
				t.Errorf("%s as %s: got %v, %v", c.text, c.to, warnings, err)
			}
		}
		if plain, _ := flags.Parse([]string{"--v=2"}); !set.Equal(plain) || len(set.Check(flags.Target{})) > 0 {
			t.Errorf("%s: the wrapper has changed the set", c.text)
		}
	}
}

func TestATemplateLeavesABlankVariableToTheEnvironmentFile(t *testing.T) {
	const line = "ExecStart=/usr/bin/kubelet --max-pods=${MAX} $MORE"
	const unit = "Environment=MAX= MORE=\nEnvironmentFile=/etc/default/kubelet\n" + line
	template, _ := formats.ExecStart.DecodeTemplate("", []byte(unit), formats.Variables) // Encode returns the error
	if got, err := template.Encode(formats.ExecStart, flags.Target{}); got != line {
		t.Errorf("got %s, %v", got, err)
	}
}
