package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/shellquote"
)

// parseWaivers reads the values of --waive.
func parseWaivers(names []string) ([]kubeletargs.Code, error) {
	var codes []kubeletargs.Code
	for _, name := range names {
		code := kubeletargs.Code(strings.TrimSpace(name))
		if err := checkWaiver(code); err != nil {
			return nil, fmt.Errorf("--waive: %w", err)
		}
		codes = append(codes, code)
	}
	return codes, nil
}

// checkWaiver refuses a waiver that could waive nothing. A misspelt name is said once here, and not for each place.
func checkWaiver(waiver kubeletargs.Code) error {
	code, subject, hasSubject := strings.Cut(string(waiver), "=")
	switch {
	case !slices.Contains(kubeletargs.Codes(), kubeletargs.Code(code)):
		return fmt.Errorf("%q is no code (the codes are %s)", code, joined(kubeletargs.Codes()))
	case hasSubject && subject == "":
		return fmt.Errorf(`no flag, gate, label or file follows "%s="`, code)
	}
	return flags.Set{}.Check(flags.Target{Waive: []kubeletargs.Code{waiver}}).Err()
}

// settled returns problems as they are printed and counted: each once, and with the waivers applied to every
// warning, whatever gave it. An error is waived where it arises, since only there can the work go on without it.
func (c *command) settled(problems kubeletargs.Problems) kubeletargs.Problems {
	return settledFor(check.Target(c.target), problems)
}

func settledFor(t check.Target, problems kubeletargs.Problems) kubeletargs.Problems {
	var kept kubeletargs.Problems
	for i, p := range problems {
		if p.Warning {
			kept = append(kept, t.Apply(problems[i:i+1])...)
		} else {
			kept = append(kept, p)
		}
	}
	return report.WithoutRepeats(kept)
}

// unwaived returns the problems that no waiver has accepted.
func unwaived(problems kubeletargs.Problems) kubeletargs.Problems {
	return slices.DeleteFunc(slices.Clone(problems), func(p kubeletargs.Problem) bool { return p.Waived })
}

// waiveOption returns the option that accepts the problems and as little else as can be, ready for a shell.
func waiveOption(problems ...kubeletargs.Problem) string {
	var waivers []string
	for _, p := range problems {
		for _, waiver := range check.Narrowest(p) {
			text := string(waiver)
			if strings.ContainsAny(text, `,"`) { // the option's value is a line of CSV
				text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
			}
			waivers = append(waivers, text)
		}
	}
	slices.Sort(waivers)
	value := strings.Join(slices.Compact(waivers), ",")
	option, _ := shellquote.Join([]string{"--waive", value}) // which refuses no printable text
	return option
}
