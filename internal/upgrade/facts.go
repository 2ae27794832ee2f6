package upgrade

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Name is that of a flag or of a gate.
type Name struct {
	Flag string `json:"flag,omitempty"`
	Gate string `json:"gate,omitempty"`
}

// String returns the name for people to read.
func (n Name) String() string {
	if n.Gate != "" {
		return "gate " + n.Gate
	}
	return "--" + n.Flag
}

// removedBy returns the flag or gate whose removal a problem is about, if no waiver keeps it.
func removedBy(p kubeletargs.Problem) (name Name, isRemoval bool) {
	if p.Code == kubeletargs.RemovedGate {
		return Name{Gate: p.Key}, !p.Warning
	}
	return Name{Flag: p.Flag}, p.Code == kubeletargs.RemovedFlag && !p.Warning
}

// A fact is one thing that a place says: a flag, a gate, or else all the other fields of one file.
type fact struct {
	Name
	value string
}

// facts counts how often each fact is written.
type facts map[fact]int

func factsOf(place Place) facts {
	all := facts{}
	for _, g := range slices.Concat(place.Set.Given(), place.Set.Derived().Given()) {
		if g.Setting != kubelet.FeatureGates {
			all[fact{Name{Flag: g.Name}, g.Text()}] += max(len(g.Origins), 1)
			continue
		}
		written := timesWritten(g)
		for item := range strings.SplitSeq(g.Text(), ",") {
			if gate, value, _ := strings.Cut(item, "="); item != "" {
				all[fact{Name{Gate: gate}, value}] += max(written[gate], 1)
			}
		}
	}
	files := place.Set.Files()
	for _, file := range files.All() {
		rest := file.Root
		gates := rest.Peek(kubelet.FeatureGates.FieldPath())
		for _, gate := range gates.Children {
			if on, isBool := configfile.ParseBool(gate.Text); isBool {
				gate.Text = strconv.FormatBool(on)
			}
			all[fact{Name{Gate: gate.Key}, gate.Text}]++
		}
		rest.Children = slices.DeleteFunc(slices.Clone(rest.Children), func(field document.Node) bool {
			return field.Key == kubelet.FeatureGates.FieldPath() && field.Kind == document.Map
		})
		if len(rest.Children) > 0 {
			all[fact{value: string(rest.AppendValues(nil))}]++
		}
	}
	return all
}

// timesWritten counts each gate in the values that a flag was given.
func timesWritten(gates setting.Given) map[string]int {
	times := map[string]int{}
	for _, origin := range gates.Origins {
		for item := range strings.SplitSeq(origin.Value(), ",") {
			gate, _, _ := strings.Cut(item, "=")
			times[strings.TrimSpace(gate)]++
		}
	}
	return times
}

func (p Place) namesThatCanGo() map[Name]bool {
	names := map[Name]bool{}
	for f := range factsOf(p) {
		if p.canGo(f) {
			names[f.Name] = true
		}
	}
	return names
}

// canGo reports whether the later release refuses a fact, and does without it what it asks for.
func (p Place) canGo(f fact) bool {
	isRefused := slices.ContainsFunc(p.Problems, func(problem kubeletargs.Problem) bool {
		name, isRemoval := removedBy(problem)
		return isRemoval && name == f.Name
	})
	switch files := p.Set.Files(); {
	case !isRefused, files.AreFinished(): // what a running kubelet reported is no file that it reads
		return false
	case f.Gate != "":
		return gateCanGo(kubelet.FindGate(f.Gate), f.value)
	}
	return p.flagCanGo(kubelet.ByFlag(f.Flag), f.value)
}

// gateCanGo reports whether a removed gate has the value that it ended with. Of a gate that went before
// the catalogue starts, that is taken to be true, since false opts out of what may now be always on.
func gateCanGo(gate *kubelet.Gate, value string) bool {
	last := gate.Span().Until
	return value == strconv.FormatBool(last == kubelet.Ancient || gate.At(last).On())
}

// hasNoEffect reports whether no kubelet of the catalogue acts on a flag.
func hasNoEffect(s kubelet.Setting) bool {
	return s == kubelet.PodInfraContainerImage || s == kubelet.IptablesDropBit || s == kubelet.IptablesMasqueradeBit
}

func (p Place) flagCanGo(s kubelet.Setting, value string) bool {
	if hasNoEffect(s) {
		return true
	}
	switch s {
	case kubelet.CloudConfig:
		isExternal := p.Set.Text(kubelet.CloudProvider) == "external" && !p.IsGuessed
		return value == "" || isExternal // only a built-in provider reads the file
	case kubelet.ContainerRuntime:
		return value == "remote" // which became the only choice
	}
	last := s.FlagSpan().Until
	return last >= kubelet.Oldest && value == s.Flag(last).Default
}
