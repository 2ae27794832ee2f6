package systemd_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/systemd"
)

const (
	etc      = "etc/systemd/system/"
	lib      = "usr/lib/systemd/system/"
	mainFile = lib + "k.service"
	dropIn   = etc + "k.service.d/10.conf"
	header   = "[Service]\n"
	mainText = header + "EnvironmentFile=-/etc/env\nEnvironment=X=\nExecStart=/k $X\n"
)

// files are a node. "-> TARGET" is a symbolic link, and "|" a FIFO.
type files map[string]string

// linkFS shows links as links, on any release of Go.
type linkFS struct {
	regular fstest.MapFS
	links   map[string]string
}

func (f files) fs() linkFS {
	fsys := linkFS{fstest.MapFS{}, map[string]string{}}
	for name, content := range f {
		file := &fstest.MapFile{Data: []byte(content)}
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			fsys.links[name], file.Mode = target, fs.ModeIrregular
		} else if content == "|" {
			file.Mode = fs.ModeNamedPipe
		}
		fsys.regular[name] = file
	}
	return fsys
}

type linkInfo struct{ fs.FileInfo }

func (linkInfo) Mode() fs.FileMode { return fs.ModeSymlink }

func (l linkFS) Open(name string) (fs.File, error) {
	if file := l.regular[name]; file != nil && !file.Mode.IsRegular() {
		panic("opened " + name + ", which is not a regular file")
	}
	return l.regular.Open(name)
}

func (l linkFS) ReadLink(name string) (string, error) { return l.links[name], nil }

func (l linkFS) Lstat(name string) (fs.FileInfo, error) {
	info, err := l.regular.Stat(name)
	if _, ok := l.links[name]; ok {
		info = linkInfo{info}
	}
	return info, err
}

func (l linkFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := l.regular.ReadDir(name)
	for i, e := range entries {
		if info, _ := e.Info(); info.Mode() == fs.ModeIrregular {
			entries[i] = fs.FileInfoToDirEntry(linkInfo{info})
		}
	}
	return entries, err
}

type sample struct {
	Why          string
	Files        files
	Argv, Report []string
}

func samples(t testing.TB) []sample {
	data, err := os.ReadFile("../testdata/nodes.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var list []sample
	for line := range strings.Lines(string(data)) {
		var s sample
		if err := json.Unmarshal([]byte(line), &s); err != nil {
			t.Fatal(err)
		}
		list = append(list, s)
	}
	return list
}

func TestResolveSampleNodes(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.Why, func(t *testing.T) {
			words, problems := systemd.Resolve(s.Files.fs(), "kubelet.service")
			if diff := cmp.Diff(s.Argv, texts(words[min(1, len(words)):])); diff != "" {
				t.Fatalf("(-want +got):\n%s", diff)
			}
			report := fmt.Sprint(problems.Err())
			if i := slices.Index(s.Argv, "bar"); i >= 0 { // arrives, and is for kubelet to refuse
				report = fmt.Sprint(words[i+1])
			} else if s.Report == nil && problems != nil {
				t.Errorf("problems: %v", problems)
			}
			for _, want := range s.Report {
				if !strings.Contains(report, want) {
					t.Errorf("%q does not hold %q", report, want)
				}
			}
		})
	}
}

func set(value string) string { return header + "Environment=X=" + value + "\n" }

func run(args string) string { return header + "ExecStart=\nExecStart=/k " + args + "\n" }

func utf16LE(ascii string) string {
	return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}

const reset = "warning unused k.service:4: the empty ExecStart="

// Each node is added to one that has only mainFile.
var nodes = []struct {
	name     string
	files    files
	argv     string   // joined by spaces; "" for no words
	problems []string // "error" or "warning", the code, then a part of the message
}{
	{"etc beats usr", files{etc + "k.service": run("etc")}, "/k etc", nil},
	{"run beats usr", files{"run/systemd/system/k.service": run("run")}, "/k run", nil},
	{"drop-ins go by name, not folder", files{dropIn: set("a"), lib + "k.service.d/9.conf": set("b")}, "/k b", []string{"warning unused 10.conf:2"}},
	{"a drop-in masks its namesake", files{dropIn: set("a"), lib + "k.service.d/10.conf": run("b")}, "/k a", []string{"warning unused masked by " + dropIn}},
	{"an empty file masks", files{dropIn: "", lib + "k.service.d/10.conf": set("b")}, "/k", []string{"warning unused masked"}},
	{"/dev/null masks", files{dropIn: "-> ../../../../dev/null", lib + "k.service.d/10.conf": set("b")}, "/k", []string{"warning unused masked"}},
	{"service.d is the weakest", files{etc + "service.d/1.conf": set("a"), lib + "k.service.d/1.conf": set("b")}, "/k b", []string{"warning unused masked"}},
	{"only .conf counts", files{etc + "k.service.d/a.cfg": set("a"), etc + "k.service.d/.b.conf": set("b")}, "/k", []string{"warning unused a.cfg"}},
	{"/lib is a link", files{"lib": "-> usr/lib", lib + "k.service.d/1.conf": set("a")}, "/k a", nil},
	{"/lib looks like a copy", files{"lib/systemd/system/k.service.d/1.conf": set("a"), lib + "k.service.d/1.conf": set("a")}, "/k a", nil},
	{"a linked unit", files{etc + "k.service": "-> /opt/x", "opt/x": run("%n %y")}, "/k k.service /opt/x", nil},
	{"an alias", files{etc + "k.service": "-> /" + lib + "b.service", lib + "b.service": mainText, etc + "b.service.d/1.conf": set("%N")}, "/k b", nil},
	{"an alias is the name in the main file", files{etc + "k.service": "-> b.service", lib + "b.service": run("%N")}, "/k k", nil},
	{"the drop-ins of an alias", files{etc + "b.service": "-> k.service", etc + "b.service.d/1.conf": set("a")}, "/k a", nil},
	{"a link to the same name", files{etc + "k.service": "-> /" + mainFile}, "/k", nil},
	{"a linked folder", files{etc + "k.service.d": "-> /opt", "opt/1.conf": set("a")}, "/k a", nil},
	{"a folder linked by a relative path", files{etc + "k.service.d": "-> d", etc + "d/1.conf": set("a")}, "/k", []string{"error dropped relative"}},
	{"a masked unit", files{etc + "k.service": "-> /dev/null"}, "", []string{"error unreadable masked"}},
	{"aliases in a loop", files{etc + "k.service": "-> b.service", etc + "b.service": "-> k.service"}, "", []string{"error unreadable loop"}},
	{"a dangling drop-in", files{dropIn: "-> /nothing"}, "/k", []string{"warning unreadable does not exist"}},

	{"a link cannot leave the root", files{"etc/env": "-> ../../../srv/env", "srv/env": "X=a"}, "/k a", nil},
	{"dots follow a link's target", files{"etc/env": "-> /d/../env", "d": "-> srv/a", "srv/a/b": "", "srv/env": "X=a"}, "/k a", nil},
	{"a loop of links", files{"etc/env": "-> env"}, "/k", []string{"error unreadable loop"}},
	{"a FIFO", files{"etc/env": "|"}, "/k", []string{"error unreadable not a regular file"}},
	{"a file beats Environment=", files{dropIn: set("secret"), "etc/env": "X="}, "/k", []string{"error dropped 10.conf:2: this value of X"}},
	{"an unused variable is replaced", files{dropIn: header + "Environment=B=a", "etc/env": "B=b"}, "/k", nil},
	{"a pattern", files{dropIn: run("$A $B") + "EnvironmentFile=/e*/[!c]*.env", "etc/a.env": "A=\nB=b", "etc/b.env": "A=a", "etc/c.env": "A=c", "etc/.d.env": "A=d"}, "/k a b", []string{reset}},
	{"a needed file is missing", files{dropIn: header + "EnvironmentFile=/none"}, "", []string{`error unreadable "/none"`}},
	{"a needed pattern matches nothing", files{dropIn: header + "EnvironmentFile=/*.env"}, "", []string{"error unreadable *.env"}},
	{"a reset of files", files{dropIn: header + "EnvironmentFile=", "etc/env": "X=a"}, "/k", []string{"warning unused discards"}},
	{"a quoted path", files{dropIn: header + `EnvironmentFile="/a"`, "a": "X=a"}, "/k", []string{"error dropped literal quote"}},
	{"a relative path", files{dropIn: header + "EnvironmentFile=a"}, "/k", []string{`error dropped "/"`}},
	{"a path with dots", files{dropIn: header + "EnvironmentFile=/etc/../a", "a": "X=a"}, "/k", []string{`error dropped ".."`}},
	{"a comment after a path", files{dropIn: header + "EnvironmentFile=-/a # b", "a": "X=a"}, "/k", []string{"error unreadable one path"}},
	{"a path with a specifier", files{dropIn: header + "EnvironmentFile=%E/%N", "etc/k": "X=a"}, "/k a", nil},
	{"a path with an unknown part", files{dropIn: header + "EnvironmentFile=/%H"}, "/k", []string{"error unresolved %H"}},
	{"an ignored file that matters", files{dropIn: header + "environmentfile=/a", "a": "X=a"}, "/k", []string{"error dropped environmentfile"}},
	{"an ignored file that does not", files{dropIn: header + "environmentfile=/a", "a": "B=a"}, "/k", []string{"warning dropped environmentfile"}},
	{"a file in Latin-1", files{"etc/env": "X=a\nB=\xe9"}, "/k", []string{"error syntax 0xE9"}},
	{"an unused file in Latin-1", files{"etc/env": "B=\xe9"}, "/k", []string{"warning syntax 0xE9"}},

	{"UnsetEnvironment= comes last", files{dropIn: header + "UnsetEnvironment=X", "etc/env": "X=a"}, "/k", []string{"warning unused UnsetEnvironment=", "warning unused not set"}},
	{"trailing blanks are no part of a value", files{dropIn: run("${X}b"), "etc/env": "X=a \t"}, "/k ab", []string{reset}},
	{"a fault is reported once", files{dropIn: run("$X $X"), "etc/env": "X=a'"}, "/k a a", []string{reset, "error dropped never closed"}},
	{"an unset variable", files{dropIn: run("$A a${A}b")}, "/k ab", []string{reset, "warning unused A is not set"}},
	{"variables of the manager", files{dropIn: run("$HOME $A") + "PassEnvironment=A"}, "/k", []string{reset, "error unresolved HOME", "error unresolved A comes"}},
	{"flags that nothing expands", files{"etc/env": "B=--secret"}, "/k", []string{"warning unused B holds flags"}},
	{"a variable within a variable", files{"etc/env": "X=$B"}, "/k $B", []string{"warning unused expands nothing"}},
	{"a script for a shell", files{dropIn: run(`-c 'echo $X'`)}, "/k -c echo $X", []string{reset, "warning dropped write ${X}"}},
	{"a specifier is not guessed", files{dropIn: set("%H")}, "/k %H", []string{"error unresolved %H"}},
	{"a drop-in with no header", files{dropIn: "Environment=X=secret"}, "/k", []string{"error dropped [Service]"}},
	{"a drop-in with no reset", files{dropIn: header + "ExecStart=/k"}, "", []string{"error duplicate " + mainFile + ":4"}},
	{"a bad line ends a drop-in", files{dropIn: set("a") + "Description=\xff\nEnvironment=X=secret"}, "/k a", []string{"warning dropped 0xFF", "error dropped at line 3"}},
	{"a bad command ends a drop-in", files{dropIn: header + "ExecStart=/k %2\nEnvironment=X=secret"}, "/k", []string{"error syntax %2", "error dropped at line 2"}},
	{"a bad command ends a unit", files{mainFile: run("%2"), dropIn: run("a")}, "", []string{"error syntax refuses the unit"}},

	{"unset variables share a warning", files{dropIn: run("$A $B $A")}, "/k", []string{reset, "warning unused nothing: A, B"}},
	{"a file only adds flags", files{dropIn: set("--a"), "etc/env": "X=--b --a\nX=--b --a --c"}, "/k --b --a --c", nil},
	{"a file changes a flag's value", files{dropIn: set("--a"), "etc/env": "X=--a b"}, "/k --a b", []string{"error dropped never arrives"}},
	{"a file quotes a flag", files{dropIn: set("--a"), "etc/env": "X=--b=' --a --c'"}, "/k --b= --a --c", []string{"error dropped never arrives"}},
	{"an unknown specifier in an unused variable", files{dropIn: header + "Environment=B=%H"}, "/k", nil},
	{"a comment after Environment=", files{dropIn: set("a # not --b, for now")}, "/k a", []string{"warning dropped comment"}},
	{"a comment after ExecStart=", files{dropIn: run("a # b #c")}, "/k a # b #c", []string{reset, "warning syntax no comment"}},
	{"a backslash too many", files{dropIn: run("a \\\nRestart=no")}, "/k a Restart=no", []string{reset, "warning syntax 10.conf:4: the line above"}},
	{"arguments that only look so", files{dropIn: run("'#a' Ab=c \\\nD=e")}, "/k #a Ab=c D=e", []string{reset}},
	{"unused flags after a blank", files{"etc/env": "B='\n --secret'"}, "/k", []string{"warning unused B holds flags"}},
	{"a misspelled name", files{mainFile: run("$MY_ARGS") + "Environment=MY_ARG=--secret"}, "/k", []string{"error dropped in use is MY_ARGS", "warning unused not set"}},
	{"a like name beside the right one", files{mainFile: run("$MY_ARGS") + "Environment=MY_ARGS=a MY_ARGS2=--secret"}, "/k a", []string{"warning unused holds flags"}},
	{"a drop-in in UTF-16", files{dropIn: utf16LE(set("secret"))}, "/k", []string{"warning dropped UTF-16", "error dropped 10.conf:2: systemd ignores this line, meant for X"}},
	{"an idle drop-in in UTF-16", files{dropIn: utf16LE(header + "Restart=no\n")}, "/k", []string{"warning dropped UTF-16"}},
	{"a unit in UTF-16", files{mainFile: utf16LE(mainText)}, "", []string{"error syntax UTF-16"}},

	{"a long file", files{"etc/env": strings.Repeat("\n", 1<<20+1)}, "", []string{"error limit 1 MiB"}},
	{"too many bytes", files{"etc/env": strings.Repeat("\n", 1<<20), dropIn: header + strings.Repeat("EnvironmentFile=/etc/env\n", 9)}, "", []string{"error limit 4 MiB"}},
	{"too many files", files{dropIn: header + strings.Repeat("EnvironmentFile=-/a\n", 2000)}, "", []string{"error limit 1,000 files"}},
	{"a pattern that multiplies", files{"d/a": "-> .", "d/b": "-> .", dropIn: header + "EnvironmentFile=-/d" + strings.Repeat("/*", 30)}, "", []string{"error limit names"}},
	{"specifiers that multiply", files{dropIn: set(strings.Repeat("%y", 100_000))}, "", []string{"error limit specifiers"}},
}

func TestResolve(t *testing.T) {
	for _, tt := range nodes {
		t.Run(tt.name, func(t *testing.T) {
			node := files{mainFile: mainText}
			maps.Copy(node, tt.files)
			words, problems := systemd.Resolve(node.fs(), "k")
			if diff := cmp.Diff(tt.argv, strings.Join(texts(words), " ")); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if len(problems) != len(tt.problems) {
				t.Fatalf("want %q, got:\n%v", tt.problems, problems)
			}
			for i, p := range problems {
				want := strings.SplitN(tt.problems[i], " ", 3)
				checkError(t, tt.name, p, kubeletargs.Code(want[1]), want[2])
				if p.Warning != (want[0] == "warning") {
					t.Errorf("%v: want the kind %s", p, want[0])
				}
			}
		})
	}
}

func TestResolvePlacesEachWord(t *testing.T) {
	node := files{"lib": "-> /usr/lib", mainFile: header + "EnvironmentFile=/etc/env\nExecStart=/k \\\n a $X --c=${C}", "etc/env": "C=c\nX=\"\nb\""}
	word := func(text, file string, line int) kubeletargs.Word {
		return kubeletargs.Word{Text: text, Source: kubeletargs.Source{File: file, Line: line}}
	}
	want := []kubeletargs.Word{word("/k", mainFile, 3), word("a", mainFile, 4), word("b", "etc/env", 3), word("--c=c", "etc/env", 1)}
	got, _ := systemd.Resolve(node.fs(), "k.service")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestResolveFollowsTheUnitsName(t *testing.T) {
	node := files{
		lib + "a-b@.service":          header + "ExecStart=/k %p %P %i %I %j %f $A $B $C",
		lib + "a-b@.service.d/1.conf": header + "Environment=A=template",
		lib + "a-.service.d/2.conf":   header + "Environment=B=prefix",
		lib + "a-.service.d/3.conf":   header + "Environment=C=weak",
		lib + "a-@.service.d/3.conf":  header + "Environment=D=masked",
	}
	// The file system shows no links here, as many do not.
	words, _ := systemd.Resolve(struct{ fs.FS }{node.fs()}, `a-b@c-d\x2de.service`)
	want := []string{"/k", "a-b", "a/b", `c-d\x2de`, "c/d-e", "b", "/c/d-e", "template", "prefix", "weak"}
	if diff := cmp.Diff(want, texts(words)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for unit, code := range map[string]kubeletargs.Code{
		"missing": kubeletargs.Unreadable, "a-b@": kubeletargs.InvalidKey, "../a": kubeletargs.InvalidKey, "": kubeletargs.InvalidKey,
	} {
		_, problems := systemd.Resolve(node.fs(), unit)
		checkError(t, unit, problems.Err(), code)
	}
}
