package main

import "testing"

func TestCutPrefix(t *testing.T) {
	for _, c := range []struct{ prefix, rest string }{
		{"node", "/a:b"},
		{"shell", `C:\a`},
		{"env-file=A", "a:b"},
		{`windows=C:\k\agent.exe`, `C:\line.txt`},
		{`windows=["C:\\k\\wrap.exe", "a]:b", "C:\\k\\kubelet.exe"]`, "line.txt"},
	} {
		if prefix, rest, _ := cutPrefix(c.prefix + ":" + c.rest); prefix != c.prefix || rest != c.rest {
			t.Errorf("got %s and %s, want %s and %s", prefix, rest, c.prefix, c.rest)
		}
	}
}
