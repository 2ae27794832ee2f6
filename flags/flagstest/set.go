package flagstest

import (
	"slices"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Set turns any bytes into a set that the target accepts, even without its waivers.
// More bytes give more flags, up to a few dozen. With no version, the flags are those of
// the newest release. The set has failed only if the target itself is not valid.
//
// It favours what breaks the code between a user and kubelet: spaces, quotes, "%", "$",
// "*", "<", empty values, and empty lists beside unset ones. Numbers, durations and
// quantities are spelt as Go prints them, so they come back unchanged from a typed field.
// No value has a tab or a line end, since no set that has one is valid.
//
// Any flag may come, but for --config and --config-dir, whose files would change what is
// valid, and for --help, --version and --runonce, at which kubelet exits. The files,
// cgroups and addresses that the values name need not exist.
func Set(data []byte, t flags.Target) flags.Set {
	g, err := newGenerator(t, nil)
	if err != nil {
		return opaque.As[flags.Set](setting.Failed(err))
	}
	return g.set(data)
}

// maxDraws bounds the work for one input, however long a fuzzer makes it.
const maxDraws = 64

var (
	leftOut = []kubelet.Setting{kubelet.Config, kubelet.ConfigDir, kubelet.Help, kubelet.Version, kubelet.Runonce}

	// favourites get half of all draws. Users set them most, and their values are the hardest to write.
	favourites = []kubelet.Setting{
		kubelet.NodeLabels, kubelet.RegisterWithTaints, kubelet.AllowedUnsafeSysctls, kubelet.EvictionHard,
		kubelet.ProviderID, kubelet.RootDir, kubelet.ResolvConf,
	}
)

// A generator makes sets for one target.
type generator struct {
	target               flags.Target // with a version, and nothing that would excuse a fault
	release              int          // of the catalogue
	settings, favourites []kubelet.Setting
}

// newGenerator returns a generator of the named flags or, with no names, of all that are not left out.
func newGenerator(t flags.Target, names []string) (generator, error) {
	if err := (flags.Set{}).Check(t).Err(); err != nil {
		return generator{}, err
	}
	g := generator{target: flags.Target{Version: t.Version, Windows: t.Windows}}
	if t.Version == "" {
		g.target.Version = kubelet.ReleaseName(kubelet.Newest)
	}
	release, err := kubelet.ParseRelease(g.target.Version)
	if err != nil {
		return generator{}, err
	}
	g.release = kubelet.Nearest(release)

	otherSystem := kubelet.WindowsOnly
	if t.Windows {
		otherSystem = kubelet.LinuxOnly
	}
	for s := range kubelet.WithFlags() {
		flag := s.Flag(g.release)
		exists := flag != nil && !flag.Traits.Has(otherSystem)
		isWanted := slices.Contains(names, s.FlagName()) || len(names) == 0 && !slices.Contains(leftOut, s)
		if !exists || !isWanted {
			continue
		}
		g.settings = append(g.settings, s)
		if slices.Contains(favourites, s) {
			g.favourites = append(g.favourites, s)
		}
	}
	return g, nil
}

// set draws one flag after another, and keeps each with which the set stays valid.
// So kubelet's rules have one home, in [flags.Set.Check], and a draw need only be likely to pass.
func (g generator) set(data []byte) flags.Set {
	c := &choices{data}
	var set flags.Set
	var pairs []flags.Pair
	for draws := 0; draws < maxDraws && !c.isSpent() && len(g.settings) > 0; draws++ {
		next := replace(pairs, g.draw(c))
		if larger, _ := flags.FromPairs(next); g.accepts(larger) {
			set, pairs = larger, next
		}
	}
	return set
}

func (g generator) accepts(set flags.Set) bool { return set.Check(g.target).Err() == nil }

// draw returns the arguments of one flag, and of those that it needs beside it.
func (g generator) draw(c *choices) []flags.Pair {
	among := g.settings
	if c.below(2) == 0 && len(g.favourites) > 0 {
		among = g.favourites
	}
	var pairs []flags.Pair
	for _, a := range g.arguments(c, pick(c, among...)) {
		if slices.Contains(g.settings, a.setting) {
			pairs = append(pairs, flags.Pair{Name: a.setting.FlagName(), Value: a.value})
		}
	}
	return pairs
}

// replace returns the old pairs with the drawn ones in place of any that have their names.
func replace(old, drawn []flags.Pair) []flags.Pair {
	kept := slices.DeleteFunc(slices.Clone(old), func(o flags.Pair) bool {
		return slices.ContainsFunc(drawn, func(d flags.Pair) bool { return d.Name == o.Name })
	})
	return append(kept, drawn...)
}
