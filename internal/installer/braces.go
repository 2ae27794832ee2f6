package installer

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/units"
)

// WithBracesNoted returns the reading of a unit's command with a problem in place of each ${NAME} that stands for
// flags, if it is systemd that expands that name. Systemd makes one argument of it, even if it is empty.
// That is an error, unless the unit needs an environment file, which may well give it exactly one flag.
func (r Reading) WithBracesNoted(mask *hole.Mask, isSystemds func(name string) bool, needsFile bool) Reading {
	var noted report.Report
	isBraced := map[kubeletargs.Word]bool{}
	_, unknown := r.Arguments(mask)
	for _, word := range unknown {
		if name, ok := units.WholeVariable(mask.Restore(word.Text).String()); ok && isSystemds(name) {
			isBraced[word] = true
			noted.Add(kubeletargs.Problem{
				Code: kubeletargs.Unresolved, Warning: needsFile, Strict: !needsFile,
				Source: word.Source, Key: report.Clip(name), Fix: "$" + report.Clip(name),
				Cause: "a variable in braces is always one word, so kubelet exits unless it holds exactly one flag",
			})
		}
	}
	r.Words = slices.DeleteFunc(slices.Clone(r.Words), func(w kubeletargs.Word) bool { return isBraced[w] })
	r.Problems = slices.Concat(r.Problems, noted.Problems())
	return r
}
