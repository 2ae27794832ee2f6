package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
)

// isRunning reports whether the layer is what a running kubelet serves at /configz.
func (l layer) isRunning() bool {
	files := opaque.Open(l.set).Files()
	return files.AreFinished()
}

// openSettings are the paths of the fields whose values have placeholders, and so are not compared with an answer.
type openSettings []string

// allow returns a layer that does not fail for a value with a placeholder, and records the fields that those are for.
// A flag with no field is not in an answer anyway.
func (o *openSettings) allow(l layer) layer {
	if l.place == nil {
		return l
	}
	set, open := l.place.ExactBut(kubeletargs.Unresolved)
	for _, word := range l.unknownKeys {
		name, _, _ := installer.CutArgument(word.Text)
		open = append(open, kubeletargs.Problem{Flag: name})
	}
	for _, p := range open {
		if field := cmp.Or(p.Field, kubelet.ByFlag(p.Flag).FieldPath()); field != "" && !slices.Contains(*o, field) {
			*o = append(*o, field)
		}
	}
	if !l.isFlags {
		set = set.WithProblems(withUnreadAsErrors)
	}
	l.set, l.unknownKeys = opaque.As[flags.Set](set), nil
	return l
}

func (o *openSettings) has(c flags.Change) bool {
	top, _, _ := strings.Cut(c.Field, ".")
	return slices.Contains(*o, c.Field) || slices.Contains(*o, top)
}

// withFittingRelease returns the target for comparing two layers of which one is running, and whose sets are a and b.
// An answer does not name its release, and another's defaults would seem to be differences. So of the
// releases that find the fewest errors in the answers, the newest with the fewest differences is taken.
func withFittingRelease(layers []layer, a, b flags.Set, target flags.Target) flags.Target {
	var best []int
	at := target
	for _, at.Version = range slices.Backward(flags.Releases()) {
		sides := []config.Effective{config.Resolve(a, at), config.Resolve(b, at)}
		errors := 0
		for i, side := range sides {
			if layers[i].isRunning() {
				errors += len(side.Problems) - len(side.Problems.Warnings())
			}
		}
		score := []int{errors, len(config.Diff(sides[0], sides[1]))}
		if best == nil || slices.Compare(score, best) < 0 {
			best, target = score, at
		}
	}
	return target
}
