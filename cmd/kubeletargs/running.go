package main

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
)

// isRunning reports whether the layer is what a running kubelet serves at /configz.
func (l layer) isRunning() bool {
	files := opaque.Open(l.set).Files()
	return files.AreFinished()
}

// withFittingRelease returns the target for comparing two layers of which one is running, and whose sets are a and b.
// An answer does not name its release, and another's defaults would seem to be differences. So of the
// releases that find the fewest errors in it, the newest with the fewest differences is taken.
func withFittingRelease(layers []layer, a, b flags.Set, target flags.Target) flags.Target {
	var best []int
	at := target
	for _, at.Version = range slices.Backward(flags.Releases()) {
		sides := []config.Effective{config.Resolve(a, at), config.Resolve(b, at)}
		problems := sides[slices.IndexFunc(layers, layer.isRunning)].Problems
		score := []int{len(problems) - len(problems.Warnings()), len(config.Diff(sides[0], sides[1]))}
		if best == nil || slices.Compare(score, best) < 0 {
			best, target = score, at
		}
	}
	return target
}
