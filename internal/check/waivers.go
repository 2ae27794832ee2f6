package check

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// ofRealNames are the codes that only a flag or gate of some release can have.
var ofRealNames = [...]kubeletargs.Code{
	kubeletargs.RemovedFlag, kubeletargs.RemovedGate, kubeletargs.LockedGate, kubeletargs.GoingAway,
}

// Misspelt returns a problem for each waiver whose name is nearly, but not quite, a real flag's or gate's,
// and is not among what is given. It only warns where the name may be a fork's own, or a label's.
func (t Target) Misspelt(given []setting.Given) kubeletargs.Problems {
	var problems kubeletargs.Problems
	for _, waiver := range t.Waive {
		text, name, _ := strings.Cut(string(waiver), "=")
		code := kubeletargs.Code(text)
		mayBeFile := strings.ContainsAny(name, "./") && !slices.Contains(ofRealNames[:], code)
		if name == "" || mayBeFile || code == kubeletargs.UnknownField || isReal(name) || isAmong(given, name) {
			continue
		}
		if near := nearestName(name); near != "" {
			problems = append(problems, kubeletargs.Problem{
				Code: kubeletargs.InvalidTarget, Warning: !slices.Contains(ofRealNames[:], code), Key: name, Fix: near,
				Cause: "no kubelet has the flag or gate " + report.Quote(name) + ", so to waive it waives nothing",
			})
		}
	}
	return t.forgive(problems)
}

// Narrowest returns the waivers that accept p, and as little else as a waiver can. There is a second
// one if the name that p goes by is so like a real one that [Target.Misspelt] would warn of it.
func Narrowest(p kubeletargs.Problem) []kubeletargs.Code {
	file := p.File
	if file != "" && !strings.ContainsAny(file, "./") {
		file = "./" + file // which no one takes for a flag
	}
	for _, name := range [...]string{ownKey(p), p.Field, p.Flag, file, p.Key} {
		canBeTyped := chars.Escape(name) == name && strings.TrimSpace(name) == name
		if !canBeTyped || !goesBy(p, name) {
			continue
		}
		t := Target{Waive: []kubeletargs.Code{p.Code.For(name)}}
		switch doubts := t.Misspelt(nil); {
		case doubts == nil:
			return t.Waive
		case doubts.Err() == nil:
			return append(t.Waive, kubeletargs.InvalidTarget.For(name))
		}
	}
	return []kubeletargs.Code{p.Code}
}

func isReal(name string) bool {
	return kubelet.ByFlag(setting.PlainName(name)) != kubelet.None ||
		kubelet.FindGate(name) != nil || kubelet.ByField(name) != kubelet.None
}

// isAmong reports whether a name is that of a given flag, or a key of one.
func isAmong(given []setting.Given, name string) bool {
	return slices.ContainsFunc(given, func(g setting.Given) bool {
		return g.Name == setting.PlainName(name) || g.Keyed() && slices.Contains(slices.Collect(g.Keys), name)
	})
}

// nearestName returns the flag or gate, of any release, that a name misspells, or "".
func nearestName(name string) string {
	var names []string
	for s := range kubelet.WithFlags() {
		names = append(names, s.FlagName())
	}
	for i := range kubelet.Gates {
		names = append(names, kubelet.Gates[i].Name)
	}
	return report.Nearest(name, slices.Values(names))
}
