package windows_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A reading is a text and the value that it stands for.
type reading[T any] struct {
	text  string
	value T
}

func checkWrites[T any](t *testing.T, write func(T) (string, error), tests map[string]reading[T]) {
	t.Helper()
	for name, test := range tests {
		if got, err := write(test.value); got != test.text || err != nil {
			t.Errorf("%s: got %#q, %v; want %#q", name, got, err, test.text)
		}
	}
}

func checkReads[T any](t *testing.T, read func(string) (T, error), tests map[string]reading[T]) {
	t.Helper()
	for name, test := range tests {
		got, err := read(test.text)
		if diff := cmp.Diff(test.value, got); diff != "" || err != nil {
			t.Errorf("%s: error %v; value (-want +got):\n%s", name, err, diff)
		}
	}
}

// A refusal is texts that have one kind of fault. In each, » stands before the fault.
type refusal struct {
	code  kubeletargs.Code
	cause string
	texts []string
}

func checkRefuses[T any](t *testing.T, read func(string) (T, error), tests []refusal) {
	t.Helper()
	for _, test := range tests {
		for _, marked := range test.texts {
			before, after, _ := strings.Cut(marked, "»")
			_, err := read(before + after)
			got := kubeletargs.ProblemsOf(err)
			if len(got) != 1 || !strings.Contains(got[0].Cause, test.cause) {
				t.Errorf("%q: got %v; want one problem about %q", marked, err, test.cause)
				continue
			}
			want := got[0]
			want.Code, want.Text, want.Offset, want.Line = test.code, before+after, len(before), 1+strings.Count(before, "\n")
			if diff := cmp.Diff(want, got[0]); diff != "" {
				t.Errorf("%q (-want +got):\n%s", marked, diff)
			}
		}
	}
}

// checkCannotCarry checks that write refuses argument i of argv at an offset, and does not show it.
func checkCannotCarry(t *testing.T, write func([]string) (string, error), argv []string, i, offset int) {
	t.Helper()
	text, err := write(argv)
	got := kubeletargs.ProblemsOf(err)
	if text != "" || len(got) != 1 || got[0].Code != kubeletargs.CannotCarry || got[0].Source != report.Index(i) ||
		got[0].Offset != offset || strings.Contains(got[0].Text+err.Error(), "secret") {
		t.Errorf("%q: got %q, %#v; want a problem at byte %d of argument %d", argv, text, got, offset, i)
	}
}

// fuzzParser checks that read places its problems, and that write can write all that it returns.
func fuzzParser[T any](f *testing.F, read func(string) (T, error), write func(T) (string, error), good map[string]reading[T], bad []refusal) {
	f.Helper()
	for _, test := range good {
		f.Add(test.text)
	}
	for _, test := range bad {
		for _, marked := range test.texts {
			f.Add(strings.Replace(marked, "»", "", 1))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, err := read(text)
		for _, p := range kubeletargs.ProblemsOf(err) {
			if p.Code != kubeletargs.Limit && (p.Text != text || p.Offset > len(text) || p.Line < 1 || strings.Contains(p.Cause, "%!")) {
				t.Fatalf("%q gives the problem %#v", text, p)
			}
		}
		if err == nil && len(text) < 10000 && !roundTrips(t, read, write, value) {
			t.Fatalf("%q is read as %#v, which cannot be written", text, value)
		}
	})
}

// roundTrips reports whether write accepts value. If so, read must undo it.
func roundTrips[T any](t *testing.T, read func(string) (T, error), write func(T) (string, error), value T) bool {
	t.Helper()
	text, err := write(value)
	if err != nil {
		return false
	}
	if got, err := read(text); err != nil || !cmp.Equal(got, value) {
		t.Fatalf("%#.200v is written as %.200q and read as %#.200v, %v", value, text, got, err)
	}
	return true
}
