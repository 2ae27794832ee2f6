package kubeletargs_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeletargs/kubeletargs"
)

var sample = kubeletargs.Problems{
	{Code: kubeletargs.Syntax, Source: kubeletargs.Source{File: "f", Line: 2, Path: "a[0]"}, Flag: "v", Cause: "one", Fix: "x"},
	{Code: kubeletargs.GoingAway, Warning: true, Source: kubeletargs.Source{Line: 3}, Cause: "two"},
	{Code: kubeletargs.Limit, Source: kubeletargs.Source{Path: "[1]"}, Key: "k", Cause: "three"},
}

func TestErrLeavesOutWarnings(t *testing.T) {
	err := fmt.Errorf("wrapped: %w", sample.Err())
	if !errors.Is(err, kubeletargs.Limit) || errors.Is(err, kubeletargs.GoingAway) || sample[1:2].Err() != nil {
		t.Errorf("got %v", err)
	}
	got := []string{kubeletargs.ProblemsOf(err).Error(), strings.Join(sample.Warnings(), "|")}
	if diff := cmp.Diff([]string{"f:2: a[0]: --v: one; did you mean \"x\"?\nthree", "line 3: two"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestProblemsOfLosesNoneOfJoinedErrors(t *testing.T) {
	got := kubeletargs.ProblemsOf(fmt.Errorf("pool: %w", errors.Join(sample[:1], errors.New("other"), sample[2])))
	if diff := cmp.Diff(kubeletargs.Problems{sample[0], {Code: kubeletargs.Syntax, Cause: "other"}, sample[2]}, got); diff != "" {
		t.Error(diff)
	}
}

func TestErrorListPlacesEachError(t *testing.T) {
	var got []string
	for _, e := range append(sample.ErrorList(field.NewPath("spec")), sample.ErrorList(nil)...) {
		got = append(got, e.Field+" "+e.Origin)
	}
	if diff := cmp.Diff([]string{"spec.a[0] syntax", "spec[1] limit", "a[0] syntax", "[1] limit"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestExcerptMarksTheFault(t *testing.T) {
	long := strings.Repeat("x", 60)
	for _, c := range []struct {
		text   string
		offset int
		want   string
	}{
		{"", 0, ""},
		{"é=!", 3, "é=!\n  ^"},
		{"one\r\nt\two\x1b\r\nthree", 7, "t wo\uFFFD\n  ^"},
		{"ab", 99, "ab\n  ^"},
		{"a" + long + "!" + long, 61, "..." + long + "!" + long[1:] + "...\n" + strings.Repeat(" ", 63) + "^"},
	} {
		if got := (kubeletargs.Problem{Text: c.text, Offset: c.offset}).Excerpt(); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}

func TestForeignTextStaysOnItsLine(t *testing.T) {
	const foreign, shown = "a\nok\r\x1b[2J\u009b\u202e\u2028\xff é\\", `a\nok\r\x1b[2J\u009b\u202e\u2028\xff é\`
	for _, p := range []kubeletargs.Problem{
		{Source: kubeletargs.Source{File: foreign}},
		{Source: kubeletargs.Source{Path: foreign}},
		{Flag: foreign},
		{Field: foreign},
		{Cause: foreign},
	} {
		if got := p.Error(); !strings.Contains(got, shown) {
			t.Errorf("got %q", got)
		}
		if got := (kubeletargs.Problems{p}).ErrorList(nil)[0].Error(); p.File == "" && !strings.Contains(got, shown) {
			t.Errorf("a webhook gets %q", got)
		}
	}
}
