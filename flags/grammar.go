package flags

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/catalog"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A grammar is how kubelet reads one flag. A value is stored as canonical text.
type grammar interface {
	// read returns the stored form of one argument's value.
	read(text string) (string, error)
	// fold returns what the stored values of a repeated flag come to.
	fold(repeats []string) (string, error)
	// appendArgs appends the flag's arguments.
	appendArgs(argv []string, name, value string) []string
	// items returns the grammar of the stored form, if that is a list.
	items() *list.Grammar
}

// grammarOf is the table of grammars: by name where a type says too little, and else by type.
func grammarOf(f *catalog.Flag) grammar {
	if f == nil {
		return opaque{}
	}
	switch f.Name {
	case labelsFlag:
		return itemGrammar{&list.Labels}
	case taintsFlag:
		return taintList{itemGrammar{&list.Taints}}
	case sysctlsFlag:
		return itemGrammar{&list.Sysctls}
	case gatesFlag:
		return itemGrammar{&gateItems}
	case "eviction-hard", "eviction-soft":
		return itemGrammar{&thresholdItems}
	case "eviction-soft-grace-period":
		return itemGrammar{&gracePeriodItems}
	case "eviction-minimum-reclaim":
		return itemGrammar{&reclaimItems}
	case "kube-reserved", "system-reserved":
		return itemGrammar{&reservationItems}
	case "qos-reserved":
		return itemGrammar{&qosItems}
	case "cpu-manager-policy-options":
		return oneEach{itemGrammar{&cpuOptionItems}}
	case "cluster-dns":
		return itemGrammar{&serverItems}
	case "vmodule":
		return itemGrammar{&vmoduleItems}
	case "node-ip":
		return nodeIPs{itemGrammar{&nodeIPItems}}
	case "reserved-memory":
		return reservedMemory{itemGrammar{&memoryItems}}
	case headersFlag:
		return headers{itemGrammar{&headerItems}}
	case "reserved-cpus":
		return scalar(cpuSet)
	case "container-log-max-size":
		return scalar(byteCount)
	case "version":
		return scalar(freeText)
	}
	switch f.Type {
	case "bool":
		return boolean{scalar(truth)}
	case "int32":
		return scalar(int32Value)
	case "int":
		return scalar(int64Value)
	case "Level":
		return scalar(level)
	case "duration":
		return scalar(duration)
	case "quantity":
		return scalar(quantity)
	case "ip":
		return address{scalar(optionalIP)}
	case "string":
		return scalar(freeText)
	case "strings":
		return itemGrammar{&wordItems}
	case "mapStringString":
		return itemGrammar{&optionItems}
	}
	return opaque{}
}

// A scalar keeps its spelling, and the last repeat wins.
type scalar report.Scanner

func (scan scalar) read(text string) (string, error) {
	if f := scan(text); f != nil {
		return "", report.Fail(f.Problem(text, report.Scanner(scan)))
	}
	return text, nil
}

func (scalar) fold(repeats []string) (string, error) { return repeats[len(repeats)-1], nil }

func (scalar) appendArgs(argv []string, name, value string) []string {
	return append(argv, "--"+name+"="+value)
}

func (scalar) items() *list.Grammar { return nil }

// A boolean is spelt true or false.
type boolean struct{ scalar }

func (b boolean) read(text string) (string, error) {
	text, err := b.scalar.read(text)
	return spellTruth(text), err
}

// An address is an IP address. Kubelet ignores an empty one.
type address struct{ scalar }

func (a address) fold(repeats []string) (string, error) {
	repeats, err := untilEmpty(repeats)
	return repeats[len(repeats)-1], err
}

// untilEmpty returns the repeats before an empty one. Given an empty value, some
// flags forget where they store their value, and kubelet fails at their next repeat.
func untilEmpty(repeats []string) ([]string, error) {
	i := slices.Index(repeats, "")
	switch i {
	case -1:
		return repeats, nil
	case len(repeats) - 1:
		return repeats[:i], nil
	}
	return repeats, report.Errorf(kubeletargs.Duplicate, "the flag is repeated after an empty value, at which kubelet fails")
}

// An opaque flag is one whose type is not known, so each repeat is kept, in
// order. It is stored as what follows its name in each argument, ended by NUL.
type opaque struct{}

const bare = "\x00"

func (opaque) read(text string) (string, error) {
	text, err := scalar(freeText).read(text)
	return "=" + text + bare, err
}

func (opaque) fold(repeats []string) (string, error) { return strings.Join(repeats, ""), nil }

func (opaque) appendArgs(argv []string, name, value string) []string {
	for rest := range strings.SplitSeq(strings.TrimSuffix(value, bare), bare) {
		argv = append(argv, "--"+name+rest)
	}
	return argv
}

func (opaque) items() *list.Grammar { return nil }
