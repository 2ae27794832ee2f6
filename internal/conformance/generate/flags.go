package main

import (
	"log"
	"regexp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
)

var (
	helpLine    = regexp.MustCompile(`(?m)^(?:  -., |      )--([a-z0-9-]+) (\S+)  `)
	cipherName  = regexp.MustCompile(`\bTLS_[A-Z0-9_]+`)
	linuxFlag   = regexp.MustCompile(`register(?:Deprecated)?\(global, local, (?:"|\w+\.)([\w-]+)`)
	windowsFlag = regexp.MustCompile(`fs\.(\w+)Var\(&[\w.]+, "([a-z-]+)", (?:"(\w+)")?`)
)

// withoutEffect holds flags that kubelet takes and never uses. Moving one into a file would gain nothing.
var withoutEffect = []string{"iptables-drop-bit", "iptables-masquerade-bit"}

// flagFacts describes a flag in one release.
type flagFacts struct {
	kind, value, field string
	traits             traits
}

func (f *flagFacts) facts() string {
	return keyed("Type", f.kind) + keyed("Default", f.value) + keyed("Field", f.field) + f.traits.keyed()
}

// pair records the flag's field, if giving the field means the same as giving the flag.
func (f *flagFacts) pair(field *fieldFacts) {
	if field.reset || field.besideFlag || field.feedsDefault || slices.Contains(withoutEffect, field.flag) {
		return
	}
	f.field = field.path
	// An empty address flag is ignored, so it gives the default too.
	f.traits.addIf(field.zeroIsDefault() && f.kind != "ip", "ZeroIsDefault")
	f.traits.addIf(field.relative, "RelativeToFile")
}

func help(r programs.Release) string {
	result := must(realkubelet.Parse(r, nil, "--help"))
	return result.Output + result.Log
}

// flagsOf returns a release's flags by name.
func flagsOf(r programs.Release) map[string]*flagFacts {
	// The log has every flag and its default. The help has types, but no hidden flags.
	defaults := must(realkubelet.Parse(r, nil, "--v=1")).Flags()
	if len(defaults) == 0 {
		log.Fatalf("kubelet %s logged no flags", r)
	}
	defaults["v"], defaults["kubeconfig"] = "0", ""
	types := map[string]string{}
	for _, m := range helpLine.FindAllStringSubmatch(help(r), -1) {
		types[m[1]] = m[2]
	}
	flags := map[string]*flagFacts{}
	for name, value := range defaults {
		f := &flagFacts{}
		flags[name] = f
		if value == "true" || value == "false" {
			f.kind = "bool"
		}
		if r.Minor < oldest {
			continue
		}
		f.value = value
		if f.kind == "" {
			f.kind = types[name]
		}
		if f.kind == "" {
			f.kind = hiddenType(r, name)
		}
		if f.kind == "strings" {
			f.value = strings.Trim(value, "[]")
		}
	}
	if r.Minor >= oldest {
		addSystems(r, flags)
	}
	return flags
}

// addSystems marks the flags of one operating system. No Windows kubelet runs here, so the source tells.
func addSystems(r programs.Release, flags map[string]*flagFacts) {
	const options = "k8s.io/kubernetes/cmd/kubelet/app/options"
	for _, m := range linuxFlag.FindAllStringSubmatch(sourceText(r, options, "globalflags_linux.go"), -1) {
		for name, f := range flags {
			// The source has the name itself, or a constant that is named after it.
			if name == strings.ReplaceAll(m[1], "_", "-") || flagConstant(name) == m[1] {
				f.traits = traits{"LinuxOnly"}
			}
		}
	}
	for _, m := range windowsFlag.FindAllStringSubmatch(sourceText(r, options, "osflags_windows.go"), -1) {
		flags[m[2]] = &flagFacts{kind: strings.ToLower(m[1]), value: m[3], traits: traits{"WindowsOnly"}}
	}
}

// hiddenType tells the type of a flag by the values that it takes.
func hiddenType(r programs.Release, name string) string {
	probes := []struct{ kind, value string }{
		{kind: "string", value: "any text"},
		{kind: "int", value: "4294967296"},
		{kind: "int32", value: "7"},
		{kind: "duration", value: "7s"},
	}
	for _, probe := range probes {
		if must(realkubelet.Parse(r, nil, "--v=1", "--"+name+"="+probe.value)).Flags()[name] == probe.value {
			return probe.kind
		}
	}
	log.Fatalf("kubelet %s hides the type of --%s", r, name)
	return ""
}
