package systemd_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// A route is an encoder, made to give a whole line, and the reader of that line.
type route struct {
	name   string
	encode func(argv []string) (string, error)
	decode func(text string) ([]kubeletargs.Word, error)
}

func parseUnit(text string) ([]kubeletargs.Word, error) { return systemd.ParseEnvironment("X", text) }
func parseFile(text string) ([]kubeletargs.Word, error) {
	return systemd.ParseEnvironmentFile("X", text)
}

// withoutFirst drops the word that a route needs before the arguments.
func withoutFirst(decode func(string) ([]kubeletargs.Word, error)) func(string) ([]kubeletargs.Word, error) {
	return func(text string) ([]kubeletargs.Word, error) {
		words, err := decode(text)
		return words[min(1, len(words)):], err
	}
}

var routes = []route{
	{"ExecStart", func(argv []string) (string, error) {
		return systemd.ExecStart(append([]string{"/k"}, argv...))
	}, withoutFirst(systemd.ParseExecStart)},
	{"Environment", func(argv []string) (string, error) { return systemd.Environment("X", argv) }, parseUnit},
	{"EnvironmentFile", func(argv []string) (string, error) { return systemd.EnvironmentFile("X", argv) }, parseFile},
	{"EnvironmentWords", func(argv []string) (string, error) {
		words, err := systemd.EnvironmentWords(argv)
		return "Environment='X=" + words + "'", err
	}, parseUnit},
	{"EnvironmentFileWord", func(argv []string) (string, error) {
		parts := []string{"X=a"}
		for _, arg := range argv {
			word, err := systemd.EnvironmentFileWord(arg)
			if err != nil {
				return "", err
			}
			parts = append(parts, word)
		}
		return strings.Join(parts, " "), nil
	}, withoutFirst(parseFile)},
}

func texts(words []kubeletargs.Word) []string {
	var argv []string
	for _, w := range words {
		argv = append(argv, w.Text)
	}
	return argv
}

// These bytes are promised for every later release.
func TestCanonicalText(t *testing.T) {
	const plain = "aZ09-_./=,:@+*<>~!&|()[]{}?^é"
	frames := [][2]string{{"ExecStart=/k ", ""}, {`Environment="X=`, `"`}, {`X="`, `"`}, {"Environment='X=", "'"}, {"X=a ", ""}}
	for arg, want := range map[string][5]string{ // in the order of routes; "" if refused
		plain:     {plain, plain, plain, plain, plain},
		"":        {`""`, `''`, `''`, `""`, `""`},
		"a b":     {`"a b"`, `'a b'`, `'a b'`, `"a b"`, `"a b"`},
		"5%":      {`5%%`, `5%%`, `5%`, `5%%`, `5%`},
		"$a`":     {"$$a`", "$a`", "\\$a\\`", "$a`", "$a`"},
		"a'b":     {`"a'b"`, `'a\\'b'`, `'a\\'b'`, `"a\x27b"`, `"a'b"`},
		`a"b`:     {`"a\"b"`, `'a\"b'`, `'a\"b'`, `"a\\"b"`, `"a\\"b"`},
		`a\b`:     {`"a\\b"`, `'a\\\\b'`, `'a\\\\b'`, `"a\\\\b"`, `"a\\\\b"`},
		";":       {`\;`, `;`, `;`, `;`, `;`},
		"#":       {`#`, `#`, `#`, `#`, `\#`},
		"a\tb":    {`"a\tb"`, `'a\tb'`, "'a\tb'", `"a\tb"`, "\"a\tb\""},
		"a\r\nb":  {`"a\r\nb"`, `'a\r\nb'`, "", `"a\r\nb"`, ""},
		"a\rb":    {`"a\rb"`, `'a\rb'`, "", `"a\rb"`, ""},
		"\a\x7f1": {`"\a\x7f1"`, `\a\x7f1`, "\a\x7f1", `\a\x7f1`, "\a\x7f1"},
	} {
		for i, rt := range routes {
			got, err := rt.encode([]string{arg})
			if want[i] == "" {
				if !errors.Is(err, kubeletargs.CannotCarry) {
					t.Errorf("%s(%q) = %q, %v; want it refused", rt.name, arg, got, err)
				}
			} else if diff := cmp.Diff(frames[i][0]+want[i]+frames[i][1], got); diff != "" {
				t.Errorf("%s(%q): %v (-want +got):\n%s", rt.name, arg, err, diff)
			}
		}
	}
}

func TestEncodersRefuseWhatIsNotText(t *testing.T) {
	for bad, name := range map[string]string{"\x00": "U+0000", "\xff": "0xFF", "\ufffe": "U+FFFE", "\ufdd0": "U+FDD0", "\U0010ffff": "U+10FFFF"} {
		for _, rt := range routes {
			_, err := rt.encode([]string{"--token=secret" + bad})
			checkError(t, rt.name, err, kubeletargs.CannotCarry, "--token", name)
		}
	}
}

func TestExecStartRefusesProgramsThatSystemdWouldMisread(t *testing.T) {
	for _, program := range []string{
		"", "-k", "@k", ":k", "+k", "!k", "|k", ";", ".", "..", "bin/k", "/bin/", "/a'b", `/a"b`, `/a\b`, "/a\tb", "/a$b",
		"/" + strings.Repeat("a", 256), strings.Repeat("/a", 2048),
	} {
		_, err := systemd.ExecStart([]string{program})
		checkError(t, program, err, kubeletargs.CannotCarry, "program")
	}
	_, err := systemd.ExecStart(nil)
	checkError(t, "no arguments", err, kubeletargs.CannotCarry, "program")
}

func TestVariablesNeedAValidName(t *testing.T) {
	for _, name := range []string{"", "1A", "A-B", "A B", "é", "A=secret", "A\n"} {
		_, err := systemd.Environment(name, nil)
		checkError(t, name, err, kubeletargs.InvalidKey)
		_, err = systemd.EnvironmentFile(name, nil)
		checkError(t, name, err, kubeletargs.InvalidKey)
		_, err = systemd.ParseEnvironmentFile(name, "")
		checkError(t, name, err, kubeletargs.InvalidKey)
	}
}

func TestEncodersStopAtTheLimits(t *testing.T) {
	const longest = 128<<10 - 1
	for i, room := range []int{longest, longest - len("X="), longest - len("X="), longest, longest} {
		rt := routes[i]
		if _, err := rt.encode([]string{strings.Repeat("%", room)}); err != nil {
			t.Errorf("%s at the limit: %v", rt.name, err)
		}
		_, err := rt.encode([]string{strings.Repeat("%", room+1)})
		checkError(t, rt.name, err, kubeletargs.Limit, "131071")
	}
	_, err := routes[0].encode(slices.Repeat([]string{strings.Repeat("%", longest)}, 5))
	checkError(t, "a long line", err, kubeletargs.Limit, "line")
	_, err = routes[0].encode(slices.Repeat([]string{"a"}, 250_000))
	checkError(t, "many arguments", err, kubeletargs.Limit, "command")
}

// The count itself depends on the compiler's release.
func TestAllocationsDoNotGrowWithTheArguments(t *testing.T) {
	many := slices.Concat(typical, slices.Repeat([]string{"--max-pods=110"}, 1000))
	for _, encode := range []func([]string){
		func(argv []string) { _, _ = systemd.ExecStart(argv) },
		func(argv []string) { _, _ = systemd.Environment("X", argv) },
		func(argv []string) { _, _ = systemd.EnvironmentFile("X", argv) },
	} {
		if few, n := testing.AllocsPerRun(10, func() { encode(typical) }), testing.AllocsPerRun(10, func() { encode(many) }); n > few {
			t.Errorf("%v allocations, and %v for a few arguments", n, few)
		}
	}
}

// checkError checks that err has the code, holds each string, and does not hold "secret".
func checkError(t *testing.T, name string, err error, code kubeletargs.Code, holds ...string) {
	t.Helper()
	if !errors.Is(err, code) {
		t.Errorf("%.50q: got %v, want the code %s", name, err, code)
		return
	}
	for _, s := range holds {
		if !strings.Contains(err.Error(), s) {
			t.Errorf("%.50q: the error does not hold %q: %v", name, s, err)
		}
	}
	if strings.Contains(err.Error(), "secret") {
		t.Errorf("%.50q: the error shows a value: %v", name, err)
	}
}
