package check_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
)

func TestApply(t *testing.T) {
	problems := ka.Problems{
		{Code: ka.Dropped, Cause: "an error"},
		{Code: ka.Dropped, Warning: true},
		{Code: ka.Dropped, Strict: true},
		{Code: ka.Syntax, Strict: true},
	}
	before := slices.Clone(problems)
	target := check.Target{Waive: []ka.Code{ka.Dropped}}
	want := ka.Problems{{Code: ka.Dropped, Strict: true, Warning: true, Waived: true}, problems[3]}
	once := target.Apply(problems)
	if diff := cmp.Diff([]ka.Problems{want, want, before}, []ka.Problems{once, target.Apply(once), problems}); diff != "" {
		t.Error(diff)
	}
}

func TestNarrowest(t *testing.T) {
	in := func(file string) ka.Source { return ka.Source{File: file} }
	taint := ka.Problem{Code: ka.Dropped, Source: in("config.yml"), Flag: "register-with-taints", Key: "gpu"}
	for _, row := range []struct {
		name    string
		problem ka.Problem
		want    []ka.Code
	}{
		{"a key", ka.Problem{Code: ka.Dropped, Flag: "node-labels", Key: "zone"}, []ka.Code{"dropped=zone"}},
		{"a field", ka.Problem{Code: ka.Dropped, Field: "maxPods"}, []ka.Code{"dropped=maxPods"}},
		{"a key that cannot be typed", ka.Problem{Code: ka.Dropped, Flag: "v", Key: "a\n"}, []ka.Code{"dropped=v"}},
		{"a file", ka.Problem{Code: ka.Dropped, Source: in("config.yml")}, []ka.Code{"dropped=config.yml"}},
		{"a file like a flag", ka.Problem{Code: ka.Dropped, Source: in("configs")}, []ka.Code{"dropped=./configs"}},
		{"no name", ka.Problem{Code: ka.Limit}, []ka.Code{"limit"}},
		{
			"a key like a gate", ka.Problem{Code: ka.UnknownGate, Key: "NodeSwap2"},
			[]ka.Code{"unknown-gate=NodeSwap2", "invalid-target=NodeSwap2"},
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			target := check.Target{Waive: check.Narrowest(row.problem)}
			if !slices.Equal(target.Waive, row.want) {
				t.Errorf("got %q", target.Waive)
			}
			left := slices.Concat(target.Apply(ka.Problems{row.problem, taint}), target.Misspelt(nil))
			if !slices.Equal(left, ka.Problems{taint}) {
				t.Errorf("it leaves %v", left)
			}
		})
	}
}
