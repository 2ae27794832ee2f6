package grammar

import (
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

const (
	limitShape = `(memory|hugepages-[-\w.]*)=` + quantityShape
	nodeShape  = `[+-]?\d+:` + limitShape + `(,` + limitShape + `)*`
)

// ReservedMemory is node:type=amount,type=amount;node:... Its canonical text is a
// map whose keys are node:type.
var ReservedMemory = Grammar{
	Items: &memoryItems, Repeats: Accumulate, StopsAtEmpty: true, read: readMemory, write: writeMemory,
	Shape: `(` + nodeShape + `(;` + nodeShape + `)*)?`, Expected: "memory for NUMA nodes, as in 0:memory=1Gi;1:memory=1Gi",
}

var memoryItems = list.Grammar{
	Noun: "reservation", Sep: '=', Twice: list.Refused, Key: memoryKey, Value: memoryAmount, Canonical: spellNode,
}

func memoryKey(s string) *report.Fault {
	node, kind, _ := strings.Cut(s, ":")
	_, err := strconv.ParseInt(node, 10, 32)
	isMemory := kind == "memory" || strings.HasPrefix(kind, "hugepages-") && identifier(kind) == nil
	if err == nil && isMemory {
		return nil
	}
	return report.Faultf(kubeletargs.InvalidKey, 0,
		"name %s is not a NUMA node and a type of memory, such as 0:memory or 1:hugepages-2Mi", report.Quote(s))
}

func memoryAmount(s string) *report.Fault {
	q, f := ParseQuantity(s)
	if f == nil && q.IsZero() {
		return IsNot(s, "above zero")
	}
	return f
}

func spellNode(key, amount string) (string, string) {
	node, kind, _ := strings.Cut(key, ":")
	n, _ := strconv.Atoi(node)
	return strconv.Itoa(n) + ":" + kind, amount
}

func readMemory(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	canonical, err := flattenMemory(text)
	if err == nil {
		return canonical, nil
	}
	if fix, offset := withSemicolons(text); offset >= 0 {
		return "", report.Fail(kubeletargs.Problem{
			Code: kubeletargs.Syntax, Offset: offset, Fix: fix,
			Cause: "a semicolon, and not a comma, must come before the next NUMA node",
		})
	}
	problems := kubeletargs.ProblemsOf(err)
	for i := range problems { // these refer to the canonical text
		problems[i].Fix = ""
		problems[i].Offset = 0
	}
	return "", problems
}

func flattenMemory(text string) (string, error) {
	var items []list.Item
	for group := range strings.SplitSeq(text, ";") {
		node, limits, _ := strings.Cut(group, ":")
		for limit := range strings.SplitSeq(limits, ",") {
			kind, amount, _ := strings.Cut(limit, "=")
			items = append(items, list.Item{Key: report.Clip(node) + ":" + kind, Value: amount})
		}
	}
	return memoryItems.From(items, func(int) kubeletargs.Source { return kubeletargs.Source{} })
}

// withSemicolons returns text with a semicolon for each comma before a node's
// number, and the offset of the first. That is -1 unless the result is valid.
func withSemicolons(text string) (fix string, first int) {
	mended := []byte(text)
	first = -1
	for i := len(text) - 2; i >= 0; i-- {
		if text[i] == ',' && '0' <= text[i+1] && text[i+1] <= '9' {
			mended[i] = ';'
			first = i
		}
	}
	if _, err := flattenMemory(string(mended)); err != nil {
		return "", -1
	}
	return string(mended), first
}

func writeMemory(canonical string) string {
	var b strings.Builder
	previous := ""
	for it := range memoryItems.Items(canonical) {
		node, kind, _ := strings.Cut(it.Key, ":")
		if node == previous {
			b.WriteString("," + kind + "=" + it.Value)
		} else {
			b.WriteString(";" + it.Key + "=" + it.Value)
		}
		previous = node
	}
	return strings.TrimPrefix(b.String(), ";")
}
