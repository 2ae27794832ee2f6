package installer

import "testing"

func TestEachSettingTextIsFound(t *testing.T) {
	for _, row := range settingTexts {
		for _, marker := range row.texts {
			if got := IndexMention("a " + marker + " b"); got != len("a ") {
				t.Errorf("%q is found at %d", marker, got)
			}
		}
	}
}

func TestACallOfKubeletIsFound(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       int
	}{
		{name: "alone", text: "kubelet --max-pods=5", want: 0},
		{name: "a path", text: "CMD /usr/bin/kubelet --v 2", want: 13},
		{name: "an array", text: `["/kubelet", "--v=2"]`, want: 3},
		{name: "a Makefile", text: "\t@kubelet  --v=2", want: 2},
		{name: "a longer word", text: "kubelet--v=2", want: -1},
		{name: "in quotes", text: `ssh a "kubelet --v=2"`, want: 7},
		{name: "after another use", text: "kubelet --version; kubelet --v=2", want: 19},
		{name: "a unit's name", text: "journalctl -u kubelet --no-pager", want: -1},
		{name: "a folder", text: "--root=/var/lib/kubelet --v=2", want: -1},
		{name: "prose", text: "Check the kubelet --config file.", want: -1},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := IndexMention(c.text); got != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}
