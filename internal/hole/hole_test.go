package hole_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs/internal/hole"
)

const both = hole.Jinja | hole.Variables

func find(t *testing.T, s string) hole.Text {
	t.Helper()
	text, f := both.Find(s)
	if f != nil {
		t.Fatal(f.Cause)
	}
	return text
}

// marked shows the holes of a text in angle brackets.
func marked(t hole.Text) string {
	return t.Spell(func(placeholder string) string { return "<" + placeholder + ">" })
}

func TestSeparatorsInsideAHoleDoNotCount(t *testing.T) {
	var got []string
	for _, piece := range find(t, "a={{ f(1,b=2) }},${B}=c,,${{ d }}").Split(',') {
		key, value, _ := piece.Cut('=')
		got = append(got, marked(key), marked(value))
	}
	want := []string{"a", "<{{ f(1,b=2) }}>", "<${B}>", "c", "", "", "$<{{ d }}>", ""}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMisfit(t *testing.T) {
	const duration = `(\d+(ms|s))+`
	for _, c := range []struct {
		name, text string
		want       int
	}{
		{name: "a hole alone", text: "${A}", want: -1},
		{name: "a hole before the unit", text: "${A}ms", want: -1},
		{name: "a hole that may be empty", text: "1${A}s", want: -1},
		{name: "a bad start", text: "x${A}", want: 0},
		{name: "a bad character after a hole", text: "${A}sm", want: 5},
		{name: "a bad end", text: "${A}1", want: 5},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := find(t, c.text).Misfit(duration); got != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}

// FuzzText checks that finding, masking and matching lose nothing.
func FuzzText(f *testing.F) {
	f.Add("a={{ x }},b${Y}c", "1")
	f.Add("${A}${B}", "a=1,b")
	const shape = `\w+=\w{0,3}(,\w+)*`
	reference := regexp.MustCompile("^" + shape + "$")
	f.Fuzz(func(t *testing.T, written, filling string) {
		text, fault := both.Find(written)
		if fault != nil {
			return
		}
		mask := hole.NewMask(written, "*")
		if back := mask.Restore(mask.Hide(text)); marked(back) != marked(text) {
			t.Errorf("%q comes back from a mask as %q", marked(text), marked(back))
		}
		var pieces []hole.Text
		for offset, piece := range text.Split(',') {
			pieces = append(pieces, piece)
			if !strings.HasPrefix(written[offset:], piece.String()) {
				t.Errorf("%q is not at %d of %q", piece, offset, written)
			}
		}
		if joined := hole.Join(",", slices.Clip(pieces)...); marked(joined) != marked(text) {
			t.Errorf("%q is split and joined to %q", marked(text), marked(joined))
		}
		matches := reference.MatchString(text.Spell(func(string) string { return filling }))
		if fits := text.Fits(shape); matches && !fits || text.Known() && fits != matches {
			t.Errorf("%q filled with %q: fits is %t, and regexp says %t", written, filling, fits, matches)
		}
	})
}
