package kops

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A section gathers what one KubeletConfigSpec gives kubelet.
type section struct {
	installer.Object
	reading installer.Reading
	report  report.Report
}

func (s *section) finish() installer.Reading {
	s.reading.Preset, s.reading.Problems = own, s.report.Problems()
	return s.reading
}

func (s *section) read(n document.Node) {
	if !n.Is(&s.report, document.Map, document.Null) {
		return
	}
	for child := range n.Fields(&s.report) {
		key := child.Key
		if older, isRespelt := respelt[key]; isRespelt && isV1alpha3(s.Object) {
			key = older
		}
		switch {
		case child.OpenKey:
			s.report.Add(report.StandsFor(child.Source, "a field's name"))
		case child.Kind == document.Null, key == unusedKey:
		case key == labelsKey:
			s.checkLabels(child)
		case key == taintsKey:
			s.addTaints(child)
		case fields[key] != "":
			s.addField(fields[key], child, n.Source)
		case flags[key].name != "":
			s.addFlag(flags[key], child)
		default:
			s.report.Add(unknownKey(child))
		}
	}
}

// unknownKey returns the problem of a key that kOps's decoder, which minds letter case, drops without a word.
func unknownKey(n document.Node) kubeletargs.Problem {
	p := installer.Ignored(n.Source, "kOps has no such key in a kubelet's section, and passes over it")
	keys := slices.Concat(slices.Collect(maps.Keys(flags)), slices.Collect(maps.Keys(fields)))
	keys = append(keys, labelsKey, taintsKey)
	slices.Sort(keys)
	p.Fix = report.Nearest(n.Key, slices.Values(keys))

	// The key may be kubelet's own name for a setting that kOps calls otherwise.
	if flagName := kubelet.ByField(n.Key).FlagName(); flagName != "" {
		p.Fix = ""
		if i := slices.IndexFunc(keys, func(key string) bool { return flags[key].name == flagName }); i >= 0 {
			p.Fix = keys[i]
		}
	}
	return p
}

func (s *section) addField(path string, n document.Node, within kubeletargs.Source) {
	if n.Kind == document.Scalar && n.Text == "" {
		return
	}
	if path == "imageMinimumGCAge" {
		const cause = "some releases of kOps, such as 1.31 and 1.36, pass this as --image-minimum-gc-age, " +
			"at which kubelet exits"
		s.report.Add(kubeletargs.Problem{Code: kubeletargs.UnknownFlag, Warning: true, Source: n.Source, Cause: cause})
	}
	s.reading.Config = s.reading.Config.With(strings.Split(path, "."), n)
	s.reading.Config.Source = within
}

// addFlag mirrors kOps's buildFlagsList. That joins a list or a map with commas; kubelet
// makes the same of one flag for each item, which lets each keep its line.
func (s *section) addFlag(f flag, n document.Node) {
	if !n.Is(&s.report, f.shape) {
		return
	}
	add := func(text string, at kubeletargs.Source) {
		s.reading.Words = append(s.reading.Words, installer.Argument(f.name, text, at))
	}
	switch {
	case f.shape == items:
		for _, item := range installer.StringsIn(n, &s.report) {
			add(item.Text, item.Source)
		}
	case f.shape == entries:
		for entry := range n.Items(&s.report) {
			if text, ok := entry.AsString(&s.report); ok {
				add(entry.Key+"="+text, entry.Source)
			}
		}
	case n.Text == "" && n.Key != "resolvConf", n.Text == "0" && n.Key == "nvidiaGPUs":
	case n.Text == "0s" && n.Key == "evictionPressureTransitionPeriod":
		s.report.Add(installer.Ignored(n.Source, `kOps takes 0s for no value, so kubelet waits 5m; write "1s"`))
	default:
		s.checkBlanks(n)
		add(configfile.TextAsDecoded(n), n.Source)
	}
}

// configFileSince is the release of kOps that moved most flags into the config file. No earlier one runs that kubelet.
const configFileSince = 36

// checkBlanks reports a value that systemd splits, since buildSystemdEnvironmentFile does not quote it.
// That only warns, since a file does not say which release of kOps it is for.
func (s *section) checkBlanks(n document.Node) {
	minor, err := kubelet.ParseRelease(s.Release)
	if err == nil && minor >= configFileSince || len(strings.Fields(n.Text)) < 2 {
		return
	}
	const cause = "before 1.36 kOps does not quote this, so the blank splits the flag and kubelet exits"
	s.report.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Warning: true, Source: n.Source, Cause: cause})
}

// addTaints adds a list of key=value:effect. kOps gathers those of all lists in a set, and kubelet registers with them.
func (s *section) addTaints(n document.Node) {
	words := installer.StringsIn(n, &s.report)
	if words == nil {
		return
	}
	if s.reading.Taints == nil {
		s.reading.Taints = &installer.Taints{At: n.Source}
	}
	seen := map[list.Item]bool{}
	for _, taint := range s.reading.Taints.List {
		seen[taint.Item] = true
	}
	for _, word := range words {
		for text := range strings.SplitSeq(word.Text, ",") {
			pair, effect, hasEffect := strings.Cut(text, ":")
			key, value, _ := strings.Cut(pair, "=")
			item := list.Item{Key: key, Value: value, Effect: effect}
			switch {
			case !hasEffect && s.Text.Mask().Hides(text):
				s.report.Add(report.StandsFor(word.Source, "a whole taint"))
			case !seen[item]:
				seen[item] = true
				s.reading.Taints.List = append(s.reading.Taints.List, installer.Taint{Item: item, At: word.Source})
			}
		}
	}
}

// checkLabels judges labels by the API's rules alone. Nodeup's buildKubeletConfigSpec keeps
// them from kubelet, and kops-controller's NodeReconciler applies them, in one patch.
func (s *section) checkLabels(n document.Node) {
	if !n.Is(&s.report, document.Map, document.Null) {
		return
	}
	hides := s.Text.Mask().Hides
	for entry := range n.Items(&s.report) {
		text, ok := entry.AsString(&s.report)
		if !ok || hides(entry.Key) {
			continue
		}
		if hides(text) {
			text = ""
		}
		s.report.AddErr(list.Labels.Check(&list.Item{Key: entry.Key, Value: text}).Err(), entry.Source)
	}
}
