package systemd_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/systemd"
)

var edits = []struct{ name, text, want string }{ // @ stands for the new assignment
	{"an empty file", "", "@\n"},
	{"among others", "# c\nA = 'a'\n  X = old \t\nXX=b", "# c\nA = 'a'\n  @ \t\nXX=b"},
	{"CRLF", "A=a\r\nX=\"old\"\r\n\r\n", "A=a\r\n@\r\n\r\n"},
	{"no final newline", "X=old", "@"},
	{"a value of many lines", "X=\"a\nB=b\"\nC=c\n", "@\nC=c\n"},
	{"a continued line", "X=a \\\n b\nC=c\n", "@\nC=c\n"},
	{"each assignment", "X=a\nB=b\nX=c\n", "@\nB=b\n@\n"},
	{"appended", "#X=a\n", "#X=a\n@\n"},
	{"appended with CRLF", "A=a\r\nB=b", "A=a\r\nB=b\r\n@\r\n"},
	{"appended after a continued line", "A=a\\\n", "A=a\\\n\n@\n"},
	{"appended after a last backslash", "# a\\", "# a\\\n\n@\n"},
	{"appended after a backslash and CRLF", "\r\nA=a\\", "\r\nA=a\\\r\n@\r\n"},
	{"not within another value", "A='\nX=a'\n", "A='\nX=a'\n@\n"},
	{"not where systemd would skip it", "\ufeffX=a\nexport X=b\n", "\ufeffX=a\nexport X=b\n@\n"},
}

func TestEditKeepsEveryOtherByte(t *testing.T) {
	for _, tt := range edits {
		got, err := systemd.EditEnvironmentFile(tt.text, "X", []string{"--a", "b c"})
		if diff := cmp.Diff(strings.ReplaceAll(tt.want, "@", `X="--a 'b c'"`), got); diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", tt.name, err, diff)
		}
	}
}

func TestEditRefusesWhatItCannotDoExactly(t *testing.T) {
	for text, code := range map[string]kubeletargs.Code{
		"A=\"secret\n":                  kubeletargs.Syntax,
		"X=\"secret\nA=a\n":             kubeletargs.Syntax,
		"X=\"secret\nA=\"a\"\n":         kubeletargs.Syntax,
		"A=\xff\n":                      kubeletargs.Syntax,
		strings.Repeat("\n", 1<<20):     kubeletargs.Limit,
		strings.Repeat("X=\n", 300_000): kubeletargs.Limit,
	} {
		_, err := systemd.EditEnvironmentFile(text, "X", []string{"--a"})
		checkError(t, text, err, code)
	}
}
