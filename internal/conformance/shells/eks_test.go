package shells

import (
	"testing"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

// PowerShell evaluates the string, and .NET splits its value as a service's command line.
func TestEKSWindowsReachesTheProgram(t *testing.T) {
	var samples []sample
	for g := seeded(11); len(samples) < 300; {
		set, err := flags.FromMap(map[string]string{"provider-id": g.word(), "resolv-conf": "", "cert-dir": `C:\` + g.word()})
		if err != nil {
			continue
		}
		argv, err := set.Argv(flags.Target{Partial: true, Windows: true})
		if err != nil {
			continue
		}
		samples = append(samples, sample{must(formats.EKSWindows.Encode(set, flags.Target{})), argv})
	}
	compare(t, samples, powerShell(t, "ProcessStartInfo", samples))
}
