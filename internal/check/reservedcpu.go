package check

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// This file mirrors run. Given reserved CPUs, it overwrites the cpu amount of both
// reservations before it parses them, so a fault in that amount is merely strict.

func isBadCPU(g *grammar.Grammar, p kubeletargs.Problem) bool {
	return setting.IsInValue(p) && p.Key == "cpu" && g == &grammar.Reservations
}

func reservesCPUs(t *resolve.Table) bool { return t.Get(kubelet.ReservedCPUs).Value != "" }

// graded returns the problems of reading s, with those marked strict that its other settings make so.
func (t Target) graded(s setting.Set) kubeletargs.Problems {
	inFlag := func(p kubeletargs.Problem) bool { return isBadCPU(setting.Lookup(p.Flag).Grammar, p) }
	if !slices.ContainsFunc(s.Problems(), inFlag) {
		return s.Problems()
	}
	table := resolve.New(t.input(s, kubelet.Newest))
	hasUnseen := t.Partial || table.NamesUnseenFile()
	problems := slices.Clone(s.Problems())
	for i, p := range problems {
		// A flag with no other item is not in the set, and so would no longer replace a file's map.
		uncovers := s.Find(p.Flag) == nil && (hasUnseen || len(table.Config.Node(kubelet.ByFlag(p.Flag)).Children) > 0)
		problems[i].Strict = p.Strict || inFlag(p) && reservesCPUs(&table) && !uncovers
	}
	return problems
}
