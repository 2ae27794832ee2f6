package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/internal/conformance/realkubelet"
)

var (
	helpLine    = regexp.MustCompile(`(?m)^(?:  -., |      )--([a-z0-9-]+) (\S+)  `)
	cipherName  = regexp.MustCompile(`\bTLS_[A-Z0-9_]+`)
	linuxFlag   = regexp.MustCompile(`register(?:Deprecated)?\(global, local, "([a-z_-]+)"`)
	windowsFlag = regexp.MustCompile(`fs\.(\w+)Var\(&[\w.]+, "([a-z-]+)", (?:"(\w+)")?`)
)

type flag struct {
	kind, value, field string
	traits             []string
}

func help(r programs.Release) string {
	result := must(realkubelet.Parse(r, nil, "--help"))
	return result.Output + result.Log
}

func flagTables(releases []programs.Release) string {
	flags, known, ciphers := map[string]*flag{}, spans[string]{}, spans[string]{}
	only := map[string]string{}
	for _, r := range releases {
		// The log has every flag and its default. The help has types, but no hidden flags.
		defaults := must(realkubelet.Parse(r, nil, "--v=1")).Flags()
		if len(defaults) == 0 {
			log.Fatalf("kubelet %s logged no flags", r)
		}
		defaults["v"], defaults["kubeconfig"] = "0", ""
		types := map[string]string{}
		if r.Minor >= oldest {
			text := help(r)
			for _, m := range helpLine.FindAllStringSubmatch(text, -1) {
				types[m[1]] = m[2]
			}
			for _, name := range cipherName.FindAllString(text, -1) {
				ciphers.add(name, r)
			}
			// No Windows kubelet runs here, so the source tells what differs there.
			for _, m := range linuxFlag.FindAllStringSubmatch(optionsFile(r, "globalflags_linux.go"), -1) {
				only[strings.ReplaceAll(m[1], "_", "-")] = "LinuxOnly"
			}
			for _, m := range windowsFlag.FindAllStringSubmatch(optionsFile(r, "osflags_windows.go"), -1) {
				only[m[2]], types[m[2]], defaults[m[2]] = "WindowsOnly", strings.ToLower(m[1]), m[3]
			}
		}
		for name, value := range defaults {
			f := &flag{kind: types[name], value: value}
			switch {
			case value == "true" || value == "false":
				f.kind = "bool"
			case r.Minor >= oldest && f.kind == "":
				f.kind = hiddenType(r, name)
			}
			if r.Minor < oldest {
				f.value = ""
			} else if old := flags[name]; old != nil && known[name].until >= oldest && old.kind != f.kind {
				log.Fatalf("--%s changes its type from %s to %s in %s", name, old.kind, f.kind, r)
			}
			flags[name] = f
			known.add(name, r)
		}
	}
	for name, trait := range only {
		if f := flags[name]; f != nil {
			f.traits = append(f.traits, trait)
		}
	}
	mapFields(flags)

	return fmt.Sprintf("// Newest is the last release that the catalogue describes.\nconst Newest = %d\n\n", releases[len(releases)-1].Minor) +
		table("holds every flag, in order of name.", "Flags", "Flag", flags, func(name string, f *flag) string {
			return fmt.Sprintf("%q, %v, %q, %q, %q, %s", name, known[name], f.kind, f.value, f.field, cmp.Or(strings.Join(f.traits, " | "), "0"))
		}) +
		table("holds the values of --tls-cipher-suites.", "Ciphers", "Choice", ciphers, func(name string, s span) string {
			return fmt.Sprintf("%q, %v", name, s)
		})
}

// hiddenType tells the type of a flag by the values that it takes.
func hiddenType(r programs.Release, name string) string {
	for _, probe := range [][2]string{{"string", "any text"}, {"int", "4294967296"}, {"int32", "7"}, {"duration", "7s"}} {
		if must(realkubelet.Parse(r, nil, "--v=1", "--"+name+"="+probe[1])).Flags()[name] == probe[1] {
			return probe[0]
		}
	}
	log.Fatalf("kubelet %s hides the type of --%s", r, name)
	return ""
}

// optionsFile returns a source file of a release's flag definitions.
func optionsFile(r programs.Release, name string) string {
	cmd := exec.Command("go", "mod", "download", "-json", "k8s.io/kubernetes@v"+r.Version)
	cmd.Dir = os.TempDir() // outside the module, whose go.sum would grow
	var module struct{ Dir string }
	check(json.Unmarshal(must(cmd.Output()), &module))
	return string(must(os.ReadFile(filepath.Join(module.Dir, "cmd/kubelet/app/options", name))))
}
