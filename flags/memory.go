package flags

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// reservedMemory is node:type=amount,type=amount;node:... It is stored as a map
// whose keys are node:type.
type reservedMemory struct{ itemGrammar }

var memoryItems = list.Grammar{Noun: "reservation", Sep: '=', Key: memoryKey, Value: memoryAmount, Canonical: memoryItem, Twice: list.Refused}

func memoryKey(s string) *report.Fault {
	node, kind, _ := strings.Cut(s, ":")
	if _, err := strconv.ParseInt(node, 10, 32); err != nil || kind != "memory" && !strings.HasPrefix(kind, "hugepages-") || identifier(kind) != nil {
		f := isNot(s, "a NUMA node and a type of memory, such as 0:memory or 1:hugepages-2Mi")
		f.Code, f.Cause = kubeletargs.InvalidKey, strings.Replace(f.Cause, "value", "name", 1)
		return f
	}
	return nil
}

func memoryAmount(s string) *report.Fault {
	q, f := parseQuantity(s)
	if f == nil && q.IsZero() {
		return isNot(s, "above zero")
	}
	return f
}

func memoryItem(it list.Item) list.Item {
	node, kind, _ := strings.Cut(it.Key, ":")
	n, _ := strconv.Atoi(node)
	return list.Item{Key: strconv.Itoa(n) + ":" + kind, Value: it.Value}
}

func (l reservedMemory) read(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	var items []list.Item
	for group := range strings.SplitSeq(text, ";") {
		node, limits, _ := strings.Cut(group, ":")
		for limit := range strings.SplitSeq(limits, ",") {
			kind, amount, _ := strings.Cut(limit, "=")
			items = append(items, list.Item{Key: report.Clip(node) + ":" + kind, Value: amount})
		}
	}
	return l.from(items)
}

func (l reservedMemory) fold(repeats []string) (string, error) {
	repeats, err := untilEmpty(repeats)
	if err != nil {
		return "", err
	}
	var items []list.Item
	for _, value := range repeats {
		items = slices.AppendSeq(items, l.Items(value))
	}
	return l.from(items)
}

func (l reservedMemory) from(items []list.Item) (string, error) {
	parsed, err := l.From(items, func(int) kubeletargs.Source { return kubeletargs.Source{} })
	if problems := kubeletargs.ProblemsOf(err); problems != nil {
		for i := range problems {
			problems[i].Fix, problems[i].Offset = "", 0 // they refer to the stored form
		}
		return "", problems
	}
	if list.Len(parsed) < len(items) {
		return "", report.Errorf(kubeletargs.Duplicate, "a type of memory is given twice for one NUMA node")
	}
	return parsed, nil
}

func (l reservedMemory) appendArgs(argv []string, name, value string) []string {
	var b strings.Builder
	previous := ""
	for it := range l.Items(value) {
		node, kind, _ := strings.Cut(it.Key, ":")
		if node == previous {
			b.WriteString("," + kind + "=" + it.Value)
		} else {
			b.WriteString(";" + it.Key + "=" + it.Value)
		}
		previous = node
	}
	return l.itemGrammar.appendArgs(argv, name, strings.TrimPrefix(b.String(), ";"))
}
