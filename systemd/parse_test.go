package systemd_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/systemd"
)

var parseCommand = systemd.ParseExecStart

func TestParseGivesEachWordAndItsLine(t *testing.T) {
	for _, tt := range []struct {
		name  string
		parse func(string) ([]kubeletargs.Word, error)
		text  string
		want  string // LINE:WORD, joined by |
	}{
		{"quotes open anywhere", parseCommand, `ExecStart=/k a"b c"'d"'e ""`, `1:/k|1:ab cd"e|1:`},
		{"C escapes, in single quotes too", parseCommand, `ExecStart=/k '\s\t' \x41\101\u00e9\U0001F600`, "1:/k|1: \t|1:AAé😀"},
		{"a percent sign before no letter stays", parseCommand, `ExecStart=/k 5%,6%% 7%`, "1:/k|1:5%,6%|1:7%"},
		{"semicolons that separate nothing", parseCommand, `ExecStart=/k \; ";" a; ;`, "1:/k|1:;|1:;|1:a;"},
		{"prefixes", parseCommand, `ExecStart=!-!/k a`, "1:/k|1:a"},
		{"@ names argument 0", parseCommand, `ExecStart=@/k zero a`, "1:zero|1:a"},
		{": keeps dollar signs", parseCommand, `ExecStart=:/k $A $$`, "1:/k|1:$A|1:$$"},
		{"both ways to expand", parseCommand, "Environment='A=a \"b c\"'\nExecStart=/k \"$A\" x${A} $$A", `2:/k|1:a|1:b c|1:xa "b c"|2:$A`},
		{"comments within continued lines", parseCommand, "ExecStart=/k \\\n# a \\\n ; b\n  c\\\n\nUser=d", "1:/k|4:c"},
		{"an escaped backslash continues nothing", parseCommand, "ExecStart=/k a\\\\\nUser=b", `1:/k|1:a\`},
		{"a backslash at the end of the file", parseCommand, "ExecStart=/k a\\", "1:/k|1:a"},
		{"a reset, with the faults before it", parseCommand, "ExecStart=/old \\q\nExecStart= \nExecStart=/k", "3:/k"},
		{"as saved on Windows", parseCommand, "\ufeff[Service]\r\n\r\n  ExecStart = /k \\\r\n a \r\n", "3:/k|4:a"},
		{"LF then CR is one line end", parseCommand, "ExecStart=/k \\\n\ra", "1:/k|2:a"},
		{"other commands", parseCommand, "ExecStartPre=/p\n--lost\nExecStop=/s\nExecStart=/k\n[X-Mine]\nExecStart=/x", "4:/k"},

		{"lines within an assignment", parseUnit, "Environment=\"X=%% \\\n \\x41 \\\n b\"", "1:%|2:A|3:b"},
		{"several assignments", parseUnit, `Environment=A=1 X="a b" B=2 # a comment`, "1:a|1:b"},
		{"faults in other variables", parseUnit, "Environment=A=%2 X=a B=b c\nEnvironment=\"C=\\q", "1:a"},
		{"a reset", parseUnit, "Environment=X=a\nEnvironment=\nEnvironment=X=b", "3:b"},
		{"unset only for another value", parseUnit, "Environment=X=a\nUnsetEnvironment=X=b", "1:a"},
		{"empty", parseUnit, "Environment=X=", ""},

		{"blanks round a value", parseFile, "\t X = a  b \r\n", "1:a|1:b"},
		{"inner quotes are for the second layer", parseFile, `X=a "b #c" d\\ e`, "1:a|1:b #c|1:d e"},
		{"no specifiers or variables", parseFile, `X="%H $A \$B"`, "1:%H|1:$A|1:$B"},
		{"a value of many lines", parseFile, "\nX=\"a\r\n b \\\n c\"", "2:a|3:b|4:c"},
		{"single quotes keep backslashes", parseFile, `X='a\"b'`, `1:a"b`},
		{"a continued line", parseFile, "X=a \\\nb\\\nc", "1:a|2:bc"},
		{"comments", parseFile, "\ufeff#X=a\n;X=b\rX=c", "3:c"},
		{"an empty or equal value is replaced", parseFile, "X=\nX=a\nX='a'", "3:a"},
		{"faults in other variables", parseFile, "export A=$X\nB=\"1\" 2\n--lost\nX=a", "4:a"},
		{"an empty export loses nothing", parseFile, "export X=\nX=a\nexport X", "2:a"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			words, err := tt.parse(tt.text)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, w := range words {
				got = append(got, fmt.Sprintf("%s%d:%s", w.File, w.Line, w.Text))
			}
			if diff := cmp.Diff(tt.want, strings.Join(got, "|")); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

// faults each have a ^ at the byte that the first problem points to.
var faults = []struct {
	parse func(string) ([]kubeletargs.Word, error)
	text  string
	code  kubeletargs.Code
	holds string
}{
	{parseCommand, `ExecStart=/k ^"secret`, kubeletargs.Syntax, "never closed"},
	{parseCommand, `ExecStart=-/k ^"secret`, kubeletargs.Syntax, "drops the command"},
	{parseCommand, "ExecStart=/k \\\n secret%%2^%2", kubeletargs.Syntax, `"%2"`},
	{parseCommand, `ExecStart=/k --a=secret^%H`, kubeletargs.Unresolved, `--a: the value of the specifier "%H"`},
	{parseCommand, `ExecStart=/k 5^%used`, kubeletargs.Unresolved, `"%u"`},
	{parseCommand, `ExecStart=/k secret^\d`, kubeletargs.Syntax, `"\d"`},
	{parseCommand, "ExecStart=/k ^\\ \n--a", kubeletargs.Syntax, "a space follows"},
	{parseCommand, "ExecStart=/k\n ^--a=secret", kubeletargs.Dropped, "backslash"},
	{parseCommand, "ExecStart=/k\nRestart=always\n^--a=secret", kubeletargs.Dropped, "--a"},
	{parseCommand, "Environment=B=secret\nExecStart=/k ^$A", kubeletargs.Unresolved, "not assign A; it assigns B"},
	{parseCommand, "Environment=A=secret\nExecStart=/k --a=^$A", kubeletargs.Dropped, "write ${A}"},
	{parseCommand, "ExecStart=/k --a=^${A:-secret}", kubeletargs.Dropped, "no default"},
	{parseCommand, "ExecStart=/k ^$A/secret", kubeletargs.Dropped, "not just a name"},
	{parseCommand, "Environment='A=--a --secret'\nExecStart=/k ^${A}", kubeletargs.Dropped, "one argument"},
	{parseCommand, "Environment=A=/k\nExecStart=^$A", kubeletargs.Dropped, "program"},
	{parseCommand, "ExecStart=/a\nExecStart=^/b", kubeletargs.Duplicate, "line 1"},
	{parseCommand, "ExecStart=/a ; ^/b", kubeletargs.Duplicate, "oneshot"},
	{parseCommand, "ExecStart=^bin/k", kubeletargs.InvalidValue, "absolute"},
	{parseCommand, "ExecStart=^+!/k", kubeletargs.InvalidValue, "absolute"},
	{parseCommand, "ExecStart=^@/k", kubeletargs.Syntax, `"@"`},
	{parseCommand, "^execstart=/k", kubeletargs.Dropped, `"execstart"`},
	{parseCommand, "^ExecStart /k", kubeletargs.Dropped, "Key=value"},
	{parseCommand, "^[Service\nExecStart=/k", kubeletargs.Syntax, "header"},

	{parseUnit, "Environment=X=--a ^--b=secret", kubeletargs.Dropped, "--b: systemd ignores a word"},
	{parseUnit, "Environment=^--b=secret", kubeletargs.Dropped, "--b"},
	{parseUnit, "Environment=^X = secret", kubeletargs.Dropped, "no space"},
	{parseUnit, "Environment=^“X=secret”", kubeletargs.Dropped, "U+201C"},
	{parseUnit, `Environment=^"X=secret`, kubeletargs.Syntax, "never closed"},
	{parseUnit, `Environment=A=^\q X=secret`, kubeletargs.Syntax, "assignment of X"},
	{parseUnit, `Environment=X=^\x00`, kubeletargs.Syntax, `"\x"`},
	{parseUnit, `Environment=X=^\400`, kubeletargs.Syntax, `"\4"`},
	{parseUnit, `Environment=^X=\ud800`, kubeletargs.Dropped, "invalid UTF-8"},
	{parseUnit, "Environment=X=secret^\xff", kubeletargs.Syntax, "invalid UTF-8"},
	{parseUnit, `Environment="X=--a=it^'s secret"`, kubeletargs.Dropped, "--a: a quote in X"},
	{parseUnit, "Environment=^X=secret\nEnvironment=X=b", kubeletargs.Dropped, "line 2"},
	{parseUnit, "Environment=X=a\n^--b=secret", kubeletargs.Dropped, "meant for X"},
	{parseUnit, "Description=a \\\n^Environment=X=secret", kubeletargs.Dropped, "ends in a backslash"},
	{parseUnit, "[service]\n^Environment=X=secret", kubeletargs.Dropped, "[service]"},
	{parseUnit, "^environment=X=secret", kubeletargs.Dropped, `"environment"`},
	{parseUnit, "^Enviroment=X=secret", kubeletargs.Dropped, `"Environment"`}, //nolint:misspell // on purpose
	{parseUnit, "^\u00a0Environment=X=secret", kubeletargs.Dropped, "U+00A0"},
	{parseUnit, "^X=secret", kubeletargs.Dropped, "Environment="},
	{parseUnit, "Environment=^x=--secret", kubeletargs.Dropped, "letter case"},

	{parseFile, "^export X=secret", kubeletargs.Dropped, `"export"`},
	{parseFile, "^\ufeffX=secret", kubeletargs.Dropped, "byte-order mark"},
	{parseFile, "^\u00a0X=secret", kubeletargs.Dropped, "U+00A0"},
	{parseFile, "X=a\n^X+=secret", kubeletargs.Dropped, "NAME=value"},
	{parseFile, `^Environment="X=secret"`, kubeletargs.Dropped, "named Environment, and not X"},
	{parseFile, "^X: secret", kubeletargs.Dropped, "NAME=value"},
	{parseFile, "X=--a\n^--b=secret", kubeletargs.Dropped, "--b: "},
	{parseFile, "X=--a \\\r\n ^secret\r\n", kubeletargs.Dropped, "CRLF"},
	{parseFile, "X=\"--a ^\\\r\n secret\"\r\n", kubeletargs.Dropped, "U+000D"},
	{parseFile, `X='C:^\dir\secret'`, kubeletargs.Dropped, `"\d"`},
	{parseFile, "X=^\"secret\nB=1", kubeletargs.Syntax, "never closed"},
	{parseFile, "A=\"1\n^X=secret", kubeletargs.Dropped, "value of line 1"},
	{parseFile, "# a \\\n^X=secret", kubeletargs.Dropped, "comment"},
	{parseFile, `X="--a" ^# secret`, kubeletargs.Dropped, `"#"`},
	{parseFile, `X=--a="b" ^# secret`, kubeletargs.Dropped, `"#"`},
	{parseFile, `X="--a" ^"--secret"`, kubeletargs.Dropped, "drops the space"},
	{parseFile, `X="--a="secret^" --b"`, kubeletargs.Dropped, "keeps this quote"},
	{parseFile, "X=\"--a ^\\ \n secret\"", kubeletargs.Dropped, "a space follows"},
	{parseFile, "X=\"--a ^\\\r\n secret\"", kubeletargs.Dropped, "CRLF"},
	{parseFile, "X=\"--a \\\n^ # --secret \\\n --b\"", kubeletargs.Dropped, "no comment"},
	{parseFile, "^$X=secret", kubeletargs.Dropped, "meant for X"},
	{parseFile, "^B=1 X=--secret", kubeletargs.Dropped, "assignment of X"},
	{parseFile, `^B=aX="--secret"`, kubeletargs.Dropped, "assignment of X"},
	{parseFile, "^X=secret\nX=", kubeletargs.Dropped, "line 2"},
	{parseFile, "X=a\nB=secret^\xe9", kubeletargs.Syntax, "0xE9"},
	{parseFile, "X=a\n#^\x00", kubeletargs.Syntax, "U+0000"},
	{parseFile, "\xff\xfeX^\x00=\x00", kubeletargs.Syntax, "UTF-16"},
}

func TestParseNamesTheCauseAndPlaceOfEachLoss(t *testing.T) {
	for _, tt := range faults {
		before, after, _ := strings.Cut(tt.text, "^")
		words, err := tt.parse(before + after)
		checkError(t, tt.text, err, tt.code, tt.holds)
		if err == nil {
			continue
		}
		p := kubeletargs.ProblemsOf(err)[0]
		if words != nil || p.Line != 1+strings.Count(before, "\n") || p.Offset >= len(p.Text) || !strings.HasPrefix(after, p.Text[p.Offset:]) {
			t.Errorf("%q: got %v, and a problem at line %d:\n%s", tt.text, words, p.Line, p.Excerpt())
		}
	}
}

func TestParseSaysWhatATextDoesAssign(t *testing.T) {
	_, err := parseFile("B=secret\nA=\nB=secret")
	checkError(t, "others", err, kubeletargs.Unresolved, "not assign X; it assigns A, B")
	_, err = parseUnit("Environment=X=secret\nUnsetEnvironment=X")
	checkError(t, "unset", err, kubeletargs.Unresolved, "no variable")
	_, err = parseCommand("[Service]\n")
	checkError(t, "no command", err, kubeletargs.Unresolved, "ExecStart=")
}

func TestParseStopsAtTheLimits(t *testing.T) {
	for name, parse := range map[string]func(string) ([]kubeletargs.Word, error){"command": parseCommand, "unit": parseUnit, "file": parseFile} {
		_, err := parse(strings.Repeat("\n", 1<<20+1))
		checkError(t, name, err, kubeletargs.Limit, "1 MiB")
	}
	long := "Environment=X=" + strings.Repeat("a", 100_000) + "\nExecStart=/k "
	for text, holds := range map[string]string{
		long + strings.Repeat("$X ", 100_000):          "2097152",
		long + strings.Repeat("${X}", 100_000):         "131071",
		"ExecStart=/k " + strings.Repeat("a", 128<<10): "131071",
	} {
		_, err := parseCommand(text)
		checkError(t, text, err, kubeletargs.Limit, holds)
	}
	_, err := parseFile("X=a\nB=" + strings.Repeat("a", 128<<10-2))
	checkError(t, "a long variable", err, kubeletargs.Limit, "B is longer")
	_, err = parseFile(strings.Repeat("X=\n", 50_001))
	checkError(t, "many assignments", err, kubeletargs.Limit, "50000")
	if _, err = parseFile(strings.Repeat("export X=a\n", 1000)); len(kubeletargs.ProblemsOf(err)) != 51 {
		t.Errorf("got %d problems, want 50 and one for the rest", len(kubeletargs.ProblemsOf(err)))
	}
}
