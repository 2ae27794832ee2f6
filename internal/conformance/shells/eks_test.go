package shells

import (
	"errors"
	"strings"
	"testing"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/flags/flagstest"
	"github.com/kubeletargs/kubeletargs/formats"
)

// PowerShell evaluates the string, and .NET splits its value as a service's command line.
func TestEKSWindowsReachesTheProgram(t *testing.T) {
	var samples []sample
	seeds := flagstest.Seeds()
	for g := seeded(11); len(samples) < 300; {
		// These words have more of PowerShell's quotes than package flagstest knows.
		words, err := flags.FromMap(map[string]string{"provider-id": g.word(), "cert-dir": `C:\` + g.word()})
		set := flags.Merge(flagstest.Set(seeds[g.IntN(len(seeds))], flags.Target{Windows: true}), words)
		if err != nil {
			continue
		}
		argv, err := set.Argv(flags.Target{Partial: true, Windows: true})
		if err != nil {
			continue
		}
		text, err := formats.EKSWindows.Encode(set, flags.Target{})
		if errors.Is(err, kubeletargs.CannotCarry) && strings.Count(strings.Join(argv, " "), "%") > 1 {
			continue // the service manager would take it for a variable, as package realwindows shows
		}
		samples = append(samples, sample{must(text, err), argv})
	}
	compare(t, samples, powerShell(t, "ProcessStartInfo", samples))
}
