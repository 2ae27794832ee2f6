package flags

import (
	"slices"
	"strings"

	netutils "k8s.io/utils/net"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

var (
	gateItems        = list.Grammar{Noun: "gate", Sep: '=', SkipEmpty: true, Trim: true, Key: identifier, Value: truth, Canonical: truthItem}
	thresholdItems   = list.Grammar{Noun: "threshold", Sep: '<', SkipEmpty: true, Trim: true, Key: identifier, Value: threshold}
	gracePeriodItems = list.Grammar{Noun: "grace period", Sep: '=', SkipEmpty: true, Trim: true, Key: identifier, Value: gracePeriod}
	reclaimItems     = list.Grammar{Noun: "reclaim", Sep: '=', SkipEmpty: true, Trim: true, Key: identifier, Value: reclaim}
	reservationItems = list.Grammar{Noun: "resource", Sep: '=', SkipEmpty: true, Trim: true, Key: identifier, Value: reservation}
	qosItems         = list.Grammar{Noun: "resource", Sep: '=', SkipEmpty: true, Trim: true, Key: identifier, Value: wholePercent}
	optionItems      = list.Grammar{Noun: "option", Sep: '=', SkipEmpty: true, Trim: true, Key: identifier, Value: itemText}
	cpuOptionItems   = list.Grammar{Noun: "option", Sep: '=', Trim: true, Key: identifier, Value: itemText}
	vmoduleItems     = list.Grammar{Noun: "pattern", Sep: '=', SkipEmpty: true, Twice: list.InSequence, Key: filePattern, Value: level}
	wordItems        = list.Grammar{Noun: "item", CSV: true, Twice: list.InSequence, Key: identifier}
	serverItems      = list.Grammar{Noun: "address", CSV: true, Twice: list.InSequence, Key: ip}
	nodeIPItems      = list.Grammar{Noun: "address", Trim: true, Twice: list.InSequence, Key: ip}
)

func truthItem(it list.Item) list.Item {
	return list.Item{Key: it.Key, Value: spellTruth(it.Value)}
}

// itemText scans free text that must survive as the value of a list's item.
func itemText(s string) *report.Fault {
	const rule = "kubelet would split or trim the value there"
	if i := strings.IndexByte(s, ','); i >= 0 {
		return report.Misfit(kubeletargs.InvalidValue, "value", s, i, rule)
	}
	if trimmed := strings.TrimSpace(s); trimmed != s {
		at := 0
		if trimmed != "" && strings.HasPrefix(s, trimmed) {
			at = len(trimmed)
		}
		return report.Misfit(kubeletargs.InvalidValue, "value", s, at, rule)
	}
	return freeText(s)
}

func filePattern(s string) *report.Fault {
	if s == "" || strings.Contains(s, "=") {
		return isNot(s, "a file pattern, such as kubelet*")
	}
	return itemText(s)
}

// A list accumulates over repeats: by key or, if it is ordered, by appending.
type itemGrammar struct{ *list.Grammar }

func (l itemGrammar) read(text string) (string, error) {
	parsed, err := l.Parse(text)
	return parsed, err
}

func (l itemGrammar) fold(repeats []string) (string, error) {
	if !l.Keyed() {
		return strings.Join(slices.DeleteFunc(repeats, func(s string) bool { return s == "" }), ","), nil
	}
	return mergeItems(l.Grammar, repeats), nil
}

func mergeItems(g *list.Grammar, values []string) string {
	return g.Merge(values...)
}

func (itemGrammar) appendArgs(argv []string, name, value string) []string {
	return scalar(nil).appendArgs(argv, name, value)
}

func (l itemGrammar) items() *list.Grammar { return l.Grammar }

// A taintList is replaced whole by a repeat, which is refused if a taint is lost by that.
type taintList struct{ itemGrammar }

func (l taintList) fold(repeats []string) (string, error) {
	last, all := repeats[len(repeats)-1], mergeItems(l.Grammar, repeats)
	var r report.Report
	for c := range compareItems(l.Grammar, all, last) {
		lost := l.Join(*c.before)
		r.Add(kubeletargs.Problem{Code: kubeletargs.Dropped, Key: c.before.Key, Fix: all,
			Cause: "the flag is repeated and only the last counts, so kubelet would drop the taint " + report.Quote(lost)})
		if r.Full() {
			break
		}
	}
	return all, r.Err()
}

// oneEach is a map that kubelet does not split on commas, so each entry is an
// argument. No argument can say that it is empty.
type oneEach struct{ itemGrammar }

func (l oneEach) read(text string) (string, error) {
	if text == "" || strings.Contains(text, ",") {
		return "", report.Fail(kubeletargs.Problem{Code: kubeletargs.Syntax, Offset: max(strings.IndexByte(text, ','), 0),
			Cause: "the flag takes exactly one name=value and does not split on commas; repeat it for each option"})
	}
	return l.itemGrammar.read(text)
}

func (l oneEach) appendArgs(argv []string, name, value string) []string {
	for it := range l.Items(value) {
		argv = l.itemGrammar.appendArgs(argv, name, l.Join(it))
	}
	return argv
}

// nodeIPs is one address or a dual-stack pair. To kubelet it is one string, so the last repeat wins.
type nodeIPs struct{ itemGrammar }

func (nodeIPs) fold(repeats []string) (string, error) { return scalar(nil).fold(repeats) }

// isDualStack reports whether the value of --node-ip is a valid pair.
func isDualStack(value string) bool {
	first, second, _ := strings.Cut(value, ",")
	a, b := netutils.ParseIPSloppy(first), netutils.ParseIPSloppy(second)
	return b != nil && netutils.IsIPv6(a) != netutils.IsIPv6(b) && !a.IsUnspecified() && !b.IsUnspecified()
}
