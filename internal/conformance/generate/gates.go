package main

import (
	"fmt"
	"log"
	"regexp"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
)

var (
	helpGate   = regexp.MustCompile(`(\w+)=true\|false \(`)
	metricGate = regexp.MustCompile(`kubernetes_feature_enabled\{name="(\w+)",stage="(\w*)"\} (\d)`)
	unmetNeeds = regexp.MustCompile(`(\w+) is enabled, but depends on features that are disabled: \[([\w ]+)\]`)
)

type dependency struct{ gate, needs string }

func gateTables(releases []programs.Release) string {
	histories, dependencies := map[string][]byte{}, spans[dependency]{}
	record := func(name string, r programs.Release, stage byte) {
		if histories[name] == nil {
			histories[name] = []byte(strings.Repeat(".", releases[len(releases)-1].Minor-oldest+2))
		}
		histories[name][max(r.Minor-oldest+1, 0)] = stage
	}
	for _, r := range releases {
		log.Println("asking", r, "for its gates")
		if r.Minor < oldest {
			for _, m := range helpGate.FindAllStringSubmatch(help(r), -1) {
				record(m[1], r, '?')
			}
			continue
		}
		stages := stagesOf(r)
		for name, stage := range stages {
			record(name, r, stage)
		}
		for _, d := range dependenciesOf(r, stages) {
			dependencies.add(d, r)
		}
	}
	return table("holds every feature gate, in order of name.", "Gates", "Gate", histories,
		func(name string, history []byte) string {
			return fmt.Sprintf("%q, %q", name, history)
		}) + table("holds what each gate needs.", "Dependencies", "Dependency", dependencies,
		func(d dependency, s span) string {
			return fmt.Sprintf("%q, %q, %v", d.gate, d.needs, s)
		})
}

func withGates(r programs.Release, gates string) realkubelet.Result {
	return must(realkubelet.Parse(r, nil, append(realkubelet.Host(r), "--feature-gates="+gates)...))
}

// stagesOf reads a running kubelet's metrics, since its help leaves out stable gates.
func stagesOf(r programs.Release) map[string]byte {
	metrics := must(realkubelet.Metrics(r))
	text, stages := help(r), map[string]byte{}
	for _, m := range metricGate.FindAllStringSubmatch(metrics.Output, -1) {
		name, on, stage := m[1], m[3] == "1", "g"
		if m[2] == "ALPHA" || m[2] == "BETA" {
			// The metrics show the gates that the sandbox sets; the help has their defaults.
			_, entry, _ := strings.Cut(text, " "+name+"=true|false (")
			stage, on = strings.ToLower(m[2][:1]), strings.HasPrefix(entry, m[2]+" - default=true")
		}
		if stage == "g" && strings.Contains(withGates(r, fmt.Sprint(name, "=", !on)).Log, "feature is locked") {
			stage = "l"
		}
		if on {
			stage = strings.ToUpper(stage)
		}
		stages[name] = stage[0]
	}
	if len(stages) == 0 {
		log.Fatalf("kubelet %s has no gates in its metrics: %s", r, metrics.Reason())
	}
	return stages
}

// dependenciesOf turns each gate on with all the others off, and reads the complaints.
func dependenciesOf(r programs.Release, stages map[string]byte) []dependency {
	if !unmetNeeds.MatchString(withGates(r, "AllAlpha=true,AllBeta=false").Log) {
		return nil
	}
	off := "AllAlpha=false,AllBeta=false"
	for name, stage := range stages {
		if stage == 'G' {
			off += "," + name + "=false"
		}
	}
	var list []dependency
	for name, stage := range stages {
		if stage == 'l' {
			continue
		}
		for _, m := range unmetNeeds.FindAllStringSubmatch(withGates(r, off+","+name+"=true").Log, -1) {
			for needs := range strings.FieldsSeq(m[2]) {
				list = append(list, dependency{m[1], needs})
			}
		}
	}
	return list
}
