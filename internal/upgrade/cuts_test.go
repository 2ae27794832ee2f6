package upgrade

import "testing"

func FuzzEachCutLiesAroundItsMention(f *testing.F) {
	for _, seed := range []string{
		"v", "--v", "'v'", "- v=1", "a:\n  v: 1", "\\\n v", "{name: v, value: ",
		"v=\"", ",v,", "feature-gates=v=true", "\r\nv\r",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, at := range wordsIn(text, "v") {
			for _, c := range cutsAt(text, mention{Name: Name{Gate: "v"}, span: at}) {
				if c.start < 0 || c.start > at.start || c.end < at.end || c.end > len(text) {
					t.Errorf("%q: the cut %v misses %v", text, c, at)
				}
			}
		}
	})
}

func TestKeepsYAML(t *testing.T) {
	for _, row := range []struct {
		before, after string
		want          bool
	}{
		{"a: 1\nb: 2\n", "b: 2\n", true},
		{"a: 1\nb: 2\n", "b: 3\n", false},
		{"a:\n  b: 2\n", "a:\n", false},
		{"a:\n  b: 2\n", "a: {}\n", true},
		{"a: [1, 2]\n", "a: [1\n", false},
		{"a: |\n  b:\n    c: 1\n", "a: |\n  b:\n", false},
		{"a: |\n  run --b --c\n", "a: |\n  run --c\n", true},
		{"a: &x [1, 2]\nb: *x\n", "a: &x [1]\nb: *x\n", false},
	} {
		if got := keepsYAML(row.before, row.after, 1); got != row.want {
			t.Errorf("%q to %q: got %v", row.before, row.after, got)
		}
	}
}
