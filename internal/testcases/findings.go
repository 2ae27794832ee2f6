package testcases

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs"
)

// A Finding is what a test compares of a problem: its code and its place, but not its words.
type Finding struct {
	Code    kubeletargs.Code
	Flag    string
	Key     string
	Warning bool
}

// Error returns the finding of an error in a flag, and in one key of it if any is given.
func Error(code kubeletargs.Code, flag string, key ...string) Finding {
	f := Finding{Code: code, Flag: flag}
	if key != nil {
		f.Key = key[0]
	}
	return f
}

// Warning returns the finding of a warning, as [Error] does that of an error.
func Warning(code kubeletargs.Code, flag string, key ...string) Finding {
	f := Error(code, flag, key...)
	f.Warning = true
	return f
}

// Finds fails the test unless the problems are the wanted ones, in order.
func Finds(t testing.TB, problems kubeletargs.Problems, want ...Finding) {
	t.Helper()
	var got []Finding
	for _, p := range problems {
		got = append(got, Finding{Code: p.Code, Flag: p.Flag, Key: p.Key, Warning: p.Warning})
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s%v", diff, problems)
	}
}
