package formats_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

func TestAWindowsServiceCarriesNoVariable(t *testing.T) {
	for _, c := range []struct {
		line    string
		refused bool
	}{
		{`--root-dir=%SystemRoot%\kubelet`, true},
		{`--root-dir=%ProgramFiles(x86)%\kubelet`, true},
		{`--root-dir=%=C:%\kubelet`, true},
		{`--root-dir=C:\%3D%`, true},
		{`--root-dir=C:\%é%`, true},
		{`--root-dir=C:\%%TEMP%%`, true},
		{`--root-dir=C:\5%=a=%TEMP%`, true},
		{`--cert-dir=C:\5% --root-dir=%TEMP%`, true},
		{`--root-dir=C:\5%`, false},
		{`--root-dir=C:\5%%`, false},
		{`--cert-dir=C:\5% --root-dir=C:\10%`, false},
		{`--eviction-hard=memory.available<5%,nodefs.available<10%`, false},
		{`--eviction-minimum-reclaim=memory.available=5%,nodefs.available=10%`, false},
	} {
		set, err := flags.Parse(strings.Fields(c.line))
		if err != nil {
			t.Fatal(err)
		}
		texts := map[formats.Format]string{
			formats.Windows:    `C:\k\kubelet.exe ` + c.line,
			formats.EKSWindows: "'" + c.line + "'",
		}
		for format, text := range texts {
			_, writeErr := format.Encode(set, flags.Target{})
			_, readErr := format.Decode("", []byte(text))
			for _, err := range []error{writeErr, readErr} {
				problems := kubeletargs.ProblemsOf(err)
				isRefusal := len(problems) == 1 && problems[0].Code == kubeletargs.CannotCarry && problems[0].Flag == "root-dir"
				if c.refused && !isRefusal || !c.refused && err != nil {
					t.Errorf("%s, %s: got %v; want refused to be %t", format, c.line, err, c.refused)
				}
			}
		}
		if _, err := formats.PowerShell.Encode(set, flags.Target{}); err != nil {
			t.Errorf("%s passes no service manager in an array: %v", c.line, err)
		}
	}
}

func TestAWindowsVariableOutsideOneValue(t *testing.T) {
	for _, line := range []string{`%ProgramFiles%\kubelet.exe --v=2`, `kubelet.exe --root-dir C:\%My Folder%`} {
		if _, err := formats.Windows.Decode("", []byte(line)); !errors.Is(err, kubeletargs.CannotCarry) {
			t.Errorf("%s: got %v", line, err)
		}
	}
	_, err := formats.Windows.With(`%ProgramFiles%\kubelet.exe`).Encode(flags.Set{}, flags.Target{})
	if !errors.Is(err, kubeletargs.InvalidTarget) {
		t.Errorf("a program with a variable: got %v", err)
	}
}

func TestAWindowsVariableInATemplateOrASecret(t *testing.T) {
	if _, err := encode(`root-dir=C:\{{ a % b % c }}`, formats.Jinja, formats.Windows); err != nil {
		t.Errorf("Jinja's own percent signs are gone before Windows sees the line: %v", err)
	}
	for line, text := range map[string]string{
		`root-dir={{ a }}\%{{ b }}%`:      `{{ a }}\%{{ b }}%`,
		`manifest-url-header=A:%hunter2%`: "",
	} {
		_, err := encode(line, formats.Jinja, formats.Windows)
		problems := kubeletargs.ProblemsOf(err)
		if len(problems) != 1 || problems[0].Text != text || strings.Contains(err.Error(), "hunter2") {
			t.Fatalf("%s: got %#v", line, problems)
		}
		if text != "" && problems[0].Offset != strings.Index(text, "%") {
			t.Errorf("%s: the offset is %d", line, problems[0].Offset)
		}
	}
}

func TestNoReaderTrimsWhatItsWriterKept(t *testing.T) {
	blanks := []rune{'\uFEFF', '\u200B'}
	for r := range rune(0x10000) {
		if unicode.IsSpace(r) && !unicode.IsControl(r) { // no value may have a control character
			blanks = append(blanks, r)
		}
	}
	for _, format := range formats.All() {
		if format == formats.DropIn {
			format = format.With("KUBELET_ARGS")
		}
		for _, blank := range blanks {
			for _, value := range []string{"a" + string(blank), string(blank) + "a"} {
				set, _ := flags.Parse([]string{"--provider-id=" + value})
				text, err := format.Encode(set, flags.Target{})
				if errors.Is(err, kubeletargs.CannotCarry) {
					continue
				}
				back, readErr := format.Decode("", []byte(text))
				got, _ := back.Argv(flags.Target{})
				if err != nil || readErr != nil || !slices.Equal(got, []string{"--provider-id=" + value}) {
					t.Errorf("%s: %q came back as %q: %v, %v", format, value, got, err, readErr)
				}
			}
		}
	}
}
