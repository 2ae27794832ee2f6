// Package testcases reads the files in testdata, for tests of several packages.
package testcases

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A Case is a line of values-and-flags.jsonl.
type Case struct {
	Kind, Why string
	Version   string
	In, Want  Texts    // one text, or an argv
	Refuse    []string // what the message must hold
	Kubelet   string   // the real one's verdict: "accepts" or "refuses"
}

// Texts is a list of strings that may be written as one string.
type Texts []string

// UnmarshalJSON implements [json.Unmarshaler].
func (t *Texts) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*t = Texts{""}
		return json.Unmarshal(data, &(*t)[0])
	}
	return json.Unmarshal(data, (*[]string)(t))
}

// A Node is a line of nodes.jsonl.
type Node struct {
	Why    string
	Files  map[string]string
	Argv   []string // that real systemd passed
	Report []string // what an error must hold
}

// Values returns the cases of a kind: labels, taints, sysctls, selector or argv.
func Values(t testing.TB, kind string) []Case {
	t.Helper()
	var cases []Case
	for _, c := range read[Case](t, "values-and-flags.jsonl") {
		if c.Kind == kind {
			if c.Version == "" {
				c.Version = "1.34"
			}
			cases = append(cases, c)
		}
	}
	if cases == nil {
		t.Fatalf("no cases of the kind %q", kind)
	}
	return cases
}

// Nodes returns the nodes.
func Nodes(t testing.TB) []Node { return read[Node](t, "nodes.jsonl") }

// File returns a file of the repository, by its path from the root.
func File(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(Root(), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Root returns the repository's folder.
func Root() string {
	_, self, _, _ := runtime.Caller(0)
	return filepath.Join(self, "..", "..", "..")
}

func read[T any](t testing.TB, name string) []T {
	t.Helper()
	var list []T
	for line := range strings.Lines(File(t, "testdata/"+name)) {
		var v T
		if err := json.Unmarshal([]byte(line), &v); err != nil {
			t.Fatal(err)
		}
		list = append(list, v)
	}
	return list
}

// Mentions fails the test unless err is an error whose message holds each of the texts.
func Mentions(t testing.TB, err error, texts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one that mentions %q", texts)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("the error does not mention %q:\n%v", text, err)
		}
	}
}

// Table returns the cells of each row of the tables in a page of the docs, without their headers.
func Table(t testing.TB, page string) [][]string {
	t.Helper()
	var rows [][]string
	for line := range strings.Lines(File(t, page)) {
		switch {
		case strings.HasPrefix(line, "|--"):
			rows = rows[:len(rows)-1]
		case strings.HasPrefix(line, "| "):
			rows = append(rows, strings.Split(strings.Trim(line, "| \n"), " | "))
		}
	}
	return rows
}

// Golden compares got with a file. With UPDATE_GOLDEN=1, it writes a file that
// does not exist yet. It never overwrites one, since those bytes are promised.
func Golden(t testing.TB, name, got string) {
	t.Helper()
	want, err := os.ReadFile(name)
	if os.IsNotExist(err) && os.Getenv("UPDATE_GOLDEN") == "1" {
		want, err = []byte(got), errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(got), 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s: -want +got:\n%s", name, diff)
	}
}
