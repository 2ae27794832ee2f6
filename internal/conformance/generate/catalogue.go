package main

import (
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
)

// A catalogue gathers the facts of each release.
type catalogue struct {
	flags      map[string]history // by name
	fields     map[string]history // by path
	flagOf     map[string]string  // a field's path to its flag's name
	goNames    map[string]string  // a field's path to the Go names along it
	ciphers    spans[string]
	members    spans[member]
	thresholds spans[threshold]
}

func newCatalogue() *catalogue {
	return &catalogue{
		flags: map[string]history{}, fields: map[string]history{},
		flagOf: map[string]string{}, goNames: map[string]string{},
		ciphers: spans[string]{}, members: spans[member]{}, thresholds: spans[threshold]{},
	}
}

func (c *catalogue) add(r programs.Release) {
	flags := flagsOf(r)
	if r.Minor >= oldest {
		c.addFields(r, flags)
		for _, name := range cipherName.FindAllString(help(r), -1) {
			c.ciphers.add(name, r)
		}
	}
	for name, f := range flags {
		c.flags[name] = c.flags[name].with(r, f.facts())
	}
}

func (c *catalogue) addFields(r programs.Release, flags map[string]*flagFacts) {
	fields, members := fieldsOf(r, flags)
	for _, f := range fields {
		c.fields[f.path] = c.fields[f.path].with(r, f.facts())
		c.goNames[f.path] = f.goPath
		if f.flag == "" {
			continue
		}
		if before := c.flagOf[f.path]; before != "" && before != f.flag {
			log.Fatalf("%s has the flag --%s in %s, and --%s before", f.path, f.flag, r, before)
		}
		c.flagOf[f.path] = f.flag
		flags[f.flag].pair(f)
	}
	for _, m := range members {
		c.members.add(m, r)
	}
	for _, t := range thresholdsOf(r) {
		c.thresholds.add(t, r)
	}
}

// initialisms are the words of flag names that a constant spells in upper case.
var initialisms = strings.Fields(
	"api ca cfs cidr cni cpu db dns gc http id ip json mtu oom qos qps tls ttl url")

// flagConstant returns ClusterDNS for cluster-dns.
func flagConstant(name string) string {
	var b strings.Builder
	for word := range strings.SplitSeq(name, "-") {
		switch {
		case word == "cpus" || word == "pids":
			b.WriteString(strings.ToUpper(word[:3]) + "s")
		case slices.Contains(initialisms, word):
			b.WriteString(strings.ToUpper(word))
		default:
			b.WriteString(upperFirst(word))
		}
	}
	return b.String()
}

func upperFirst(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func (c *catalogue) fieldConstant(path string) string {
	if name := c.flagOf[path]; name != "" {
		return flagConstant(name)
	}
	return strings.ReplaceAll(c.goNames[path], ".", "")
}

func (c *catalogue) constants(newest programs.Release) string {
	var b strings.Builder
	fmt.Fprintf(&b, "// Newest is the last release that the catalogue describes.\nconst Newest = %d\n\n", newest.Minor)
	b.WriteString("// The settings. Those with a flag come first, in order of its name.\nconst (\n_ Setting = iota\n")
	for _, name := range slices.Sorted(maps.Keys(c.flags)) {
		b.WriteString(flagConstant(name) + "\n")
	}
	b.WriteString("\n// These have only a field, and are in order of its path.\n\n")
	for _, path := range slices.Sorted(maps.Keys(c.fields)) {
		if c.flagOf[path] == "" {
			b.WriteString(c.fieldConstant(path) + "\n")
		}
	}
	return b.String() + "\n// NumSettings is one more than the last setting.\nNumSettings\n)\n"
}

func (c *catalogue) flagTables() string {
	var b strings.Builder
	b.WriteString("// flags holds each flag.\nvar flags = [...]flag{\n")
	for _, name := range slices.Sorted(maps.Keys(c.flags)) {
		fmt.Fprintf(&b, "%s: {%q, []Flag%s},\n", flagConstant(name), name, c.flags[name].literal())
	}
	b.WriteString("}\n\n")
	cipher := func(name string, s span) string { return fmt.Sprintf("%q, %v", name, s) }
	return b.String() + table("holds the values of --tls-cipher-suites.", "Ciphers", "Choice", c.ciphers, cipher)
}

func (c *catalogue) fieldTables() string {
	paths := slices.Sorted(maps.Keys(c.fields))
	var b strings.Builder
	b.WriteString("// fields holds each field.\nvar fields = [NumSettings]field{\n")
	for _, path := range paths {
		fmt.Fprintf(&b, "%s: {%q, []Field%s},\n", c.fieldConstant(path), path, c.fields[path].literal())
	}
	b.WriteString("}\n\n// byPath holds the settings that have a field, in order of its path.\n")
	b.WriteString("var byPath = [...]Setting{\n")
	for _, path := range paths {
		b.WriteString(c.fieldConstant(path) + ",\n")
	}
	b.WriteString("}\n\n")
	b.WriteString(table("holds the fields of the items of lists.", "Members", "Member", c.members,
		func(m member, s span) string { return fmt.Sprintf("%q, %q, %q, %v", m.of, m.name, m.kind, s) }))
	b.WriteString(table("holds the default hard eviction thresholds.", "DefaultThresholds", "Threshold", c.thresholds,
		func(t threshold, s span) string {
			return fmt.Sprintf("%q, %q, %t, %v", t.signal, t.amount, t.windows, s)
		}))
	return b.String()
}
