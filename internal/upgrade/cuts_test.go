package upgrade

import (
	"strings"
	"testing"
)

func FuzzEachCutLiesAroundItsMention(f *testing.F) {
	for _, seed := range []string{
		"v", "--v", "'v'", "- v=1", "a:\n  v: 1", "\\\n v", "{name: v, value: ", "- value: 1\n  name: v", "a: v=1",
		"v=\"", ",v,", "feature-gates=v=true", "\r\nv\r", "a: # b\n # c\n v: 1 # d", "A=(v $A", "path: /v/1",
		"- --v\n- a", `["--v", "a"]`, "--feature-gates \\\n v=1", "'--kubelet-arg' \\\n 'v=1'",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		new(Patches).Add("", text)
		for _, at := range wordsIn(text, "v") {
			cuts, _ := newCutter(text).cutsAt(Name{Gate: "v"}, at)
			for _, c := range cuts {
				reach := c.reachIn(text)
				isAround := c.start <= at.start && c.end >= at.end && reach.start <= c.start && reach.end > c.end
				if !isAround || reach.start < 0 || reach.end > len(text)+1 {
					t.Errorf("%q: the cut %v misses %v", text, c, at)
				}
			}
		}
	})
}

// Each X is a mention that one place gets, and that is cut.
func TestFaultsInYAML(t *testing.T) {
	patches := Patches{}
	patches.Add("p", "- {op: remove, path: /spec/counted/1}\n- {op: add, path: /spec/X/k, value: 1}\n")
	for _, row := range []struct {
		before, after string
		want          Reason
	}{
		{"X: 1\nb: 2\n", "b: 2\n", ""},
		{"X: 1\nb: 2\n", "b: 3\n", changesYAML},
		{"X: 1\nb: 2\nc: 3\n", "c: 3\n", changesYAML},
		{"X: 1\nb: 2\n", "X: 1\n", changesYAML},
		{"a:\n  X: 2\n", "a:\n", changesYAML},
		{"a:\n  X: 2\n", "a: {}\n", ""},
		{"a: [1, X]\n", "a: [1\n", changesYAML},
		{"a: [X, X, b, X, c]\n", "a: [b, c]\n", ""},
		{"a: X=1\n", "a: []\n", ""},
		{"a: |\n  b:\n    X: 1\n", "a: |\n  b:\n", changesYAML},
		{"a: |\n  run --X --c\n", "a: |\n  run --c\n", ""},
		{"{{ if a }}: [\n---\na:\n  X: 2\n", "{{ if a }}: [\n---\na:\n", changesYAML},
		{"a: &x [1, X]\nb: *x\n", "a: &x [1]\nb: *x\n", sharesAnchor},
		{"- op: add\n  path: /a\n  value: X\n", "- op: add\n  path: /a\n", changesYAML},
		{"counted: [X, b]\n", "counted: [b]\n", "the patch at p:1 counts the items of such a list"},
		{"counted: [X --b]\n", "counted: [--b]\n", ""},
		{"- {op: add, path: /counted, value: [X]}\n", "- {op: add, path: /counted, value: []}\n", "the patch at p:1 counts the items of such a list"},
		{"spec: {X: 1, b: 1}\n", "spec: {b: 1}\n", "the patch at p:2 has such a key in its path"},
		{"spec: {holder: [X], b: 1}\n", "spec: {b: 1}\n", changesYAML},
		{"spec: {holder: [X], b: 1}\n", "spec: {holder: [], b: 1}\n", ""},
	} {
		p := pass{file: File{Surroundings: Surroundings{Patches: patches}}, before: draft{text: row.before}, marks: marksFor(row.before)}
		mentions := mentionsIn(row.before, map[Name]bool{{Gate: "X"}: true})
		for _, m := range mentions {
			m.places = []int{0}
		}
		var got Reason
		for _, f := range p.faultsInYAML(mentions, row.after) {
			got = f.reason
		}
		if got != row.want {
			t.Errorf("%q to %q: got %q", row.before, row.after, got)
		}
	}
}

func TestPatchesAreFoundInAnyText(t *testing.T) {
	for _, text := range []string{
		"path: /a/2", `{"op":"remove","path":"/a/2"}`, `"[{\"path\": \"/a/2/value\"}]"`, `path = "/a/2"`,
		"{op: move, from: /a/2}", "path: >-\n  /a/2\r\n", `{"path":"\/a\/2"}`, `"{\"path\":\"\\/a\\/2\"}"`,
	} {
		patches := Patches{}
		patches.Add("p", "\n"+text)
		if got := patches.objection(link{"a", anyIndex}); !strings.Contains(string(got), "p:2") {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
