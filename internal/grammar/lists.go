package grammar

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// The shapes of the parts of items. Where kubelet trims, spaces may stand around a separator.
const (
	nameShape       = `[-\w.]+`
	labelValueShape = `[A-Za-z\d]([-\w.]{0,61}[A-Za-z\d])?`
	labelKeyShape   = `([a-z\d]([-.a-z\d]*[a-z\d])?/)?` + labelValueShape
	sysctlWordShape = `[a-z\d]([-_a-z\d]*[a-z\d])?`
	amountShape     = `(` + quantityShape + `|` + percentShape + `)`
	pairShape       = nameShape + ` *= *`
)

// The grammars of lists.
var (
	Labels = Grammar{
		Items: &list.Labels, Repeats: Accumulate, JudgedLast: true,
		Shape: labelKeyShape + `( *= *(` + labelValueShape + `)?)?`, Expected: "a label",
	}
	Taints = Grammar{
		Items: &list.Taints, Repeats: ReplaceList,
		Shape:    labelKeyShape + `(=(` + labelValueShape + `)?)?:(NoSchedule|PreferNoSchedule|NoExecute)`,
		Expected: "a taint that ends in :NoSchedule, :PreferNoSchedule or :NoExecute",
	}
	Sysctls = Grammar{
		Items: &list.Sysctls, Repeats: Accumulate,
		Shape: `"?(` + sysctlWordShape + `[./])*(` + sysctlWordShape + `|[-_a-z\d]*\*)"?`, Expected: "a sysctl",
	}
	Gates = Grammar{
		Items: &gateItems, Repeats: Accumulate,
		Shape: pairShape + truthShape, Expected: "a gate with true or false",
	}
	Thresholds = Grammar{
		Items: &thresholdItems, Repeats: Accumulate, JudgedLast: true,
		Shape: nameShape + ` *< *` + amountShape, Expected: `a signal with "<" and a quantity or a percentage`,
	}
	GracePeriods = Grammar{
		Items: &gracePeriodItems, Repeats: Accumulate, JudgedLast: true,
		Shape: pairShape + durationShape, Expected: "a signal with a duration",
	}
	Reclaims = Grammar{
		Items: &reclaimItems, Repeats: Accumulate, JudgedLast: true,
		Shape: pairShape + amountShape, Expected: "a signal with a quantity or a percentage",
	}
	Reservations = Grammar{
		Items: &reservationItems, Repeats: Accumulate, JudgedLast: true,
		Shape: pairShape + quantityShape, Expected: "a resource with a quantity",
	}
	Percentages = Grammar{
		Items: &percentageItems, Repeats: Accumulate, JudgedLast: true,
		Shape: pairShape + `[+-]?\d+%+`, Expected: "a resource with a percentage",
	}
	Options = Grammar{
		Items: &optionItems, Repeats: Accumulate, JudgedLast: true,
		Shape: pairShape + `[^,]*`, Expected: "an option with a value",
	}
	// SingleOptions cannot be empty, since no argument can say so.
	SingleOptions = Grammar{
		Items: &singleOptionItems, Repeats: Accumulate, JudgedLast: true, OneEach: true,
		Shape: pairShape + `[^,]*`, Expected: "an option with a value",
	}
	// Headers may have several values for one name, in order.
	Headers = Grammar{
		Items: &headerItems, Repeats: Accumulate,
		Shape: `[^\s"',:]+ *:[^,]*`, Expected: "a header",
	}
	Verbosities = Grammar{
		Items: &verbosityItems, Repeats: Accumulate,
		Shape: `[^,=]+=\d+`, Expected: "a file pattern with a log level",
	}
	Words = Grammar{
		Items: &wordItems, Repeats: Accumulate,
		Shape: `"?` + nameShape + `"?`, Expected: "a name",
	}
	Servers = Grammar{
		Items: &serverItems, Repeats: Accumulate,
		Shape: `"?` + ipShape + `"?`, Expected: "an IP address",
	}
	// NodeIPs is one address or a dual-stack pair. To kubelet it is one string.
	NodeIPs = Grammar{
		Items: &nodeIPItems, Repeats: LastWins, JudgedLast: true,
		Shape: ipShape, Expected: "an IP address",
	}
)

// These are component-base's MapStringString and its kin, which trim and skip empty items.
var (
	gateItems = list.Grammar{
		Noun: "gate", Sep: '=', SkipEmpty: true, Trim: true, Key: identifier, Value: Truth, Canonical: spellGate,
	}
	thresholdItems = list.Grammar{
		Noun: "threshold", Sep: '<', SkipEmpty: true, Trim: true, Key: identifier, Value: threshold,
	}
	gracePeriodItems = list.Grammar{
		Noun: "grace period", Sep: '=', SkipEmpty: true, Trim: true, Key: identifier, Value: gracePeriod,
	}
	reclaimItems = list.Grammar{
		Noun: "reclaim", Sep: '=', SkipEmpty: true, Trim: true, Key: identifier, Value: reclaim,
	}
	reservationItems = list.Grammar{
		Noun: "resource", Sep: '=', SkipEmpty: true, Trim: true, Key: identifier, Value: reservation,
	}
	percentageItems = list.Grammar{
		Noun: "resource", Sep: '=', SkipEmpty: true, Trim: true, Key: identifier, Value: wholePercent,
	}
	optionItems = list.Grammar{
		Noun: "option", Sep: '=', SkipEmpty: true, Trim: true, Key: optionName, Value: itemText,
	}
	headerItems = list.Grammar{
		Noun: "header", Sep: ':', SkipEmpty: true, Trim: true, Twice: list.BothCount, Key: headerName, Value: headerValue,
	}
)

var (
	singleOptionItems = list.Grammar{Noun: "option", Sep: '=', Trim: true, Key: identifier, Value: itemText}
	wordItems         = list.Grammar{Noun: "item", CSV: true, Twice: list.InSequence, Key: identifier}
	serverItems       = list.Grammar{Noun: "address", CSV: true, Twice: list.InSequence, Key: serverIP}
	nodeIPItems       = list.Grammar{Noun: "address", Trim: true, Twice: list.InSequence, Key: listedIP}
	verbosityItems    = list.Grammar{
		Noun: "pattern", Sep: '=', SkipEmpty: true, Twice: list.InSequence, Key: filePattern, Value: level,
	}
)

func spellGate(name, value string) (string, string) { return name, spellTruth(value) }

// optionName scans a name that kubelet looks at only if the option's policy is in use.
func optionName(s string) *report.Fault { return strict(identifier(s)) }

// listedIP scans an item that kubelet skips, with only a log line, if it is no address.
func listedIP(s string) *report.Fault {
	f := ip(s)
	if f != nil {
		f.Strict = !strings.Contains(s, "\x00") // which no argument can hold
		f.Skipped = true
	}
	return f
}

// serverIP scans an address in a list that kubelet reads as CSV.
func serverIP(s string) *report.Fault {
	f := listedIP(s)
	if f != nil && strings.ContainsAny(s, "\"\n") { // at which that reader fails or stops
		f.Strict = false
	}
	return f
}

// itemText scans free text that must survive as the value of a list's item.
func itemText(s string) *report.Fault {
	const rule = "kubelet would split or trim the value there"
	if i := strings.IndexByte(s, ','); i >= 0 {
		return report.Misfit(kubeletargs.InvalidValue, "value", s, i, rule)
	}
	trimmed := strings.TrimSpace(s)
	if trimmed == s {
		return freeText(s)
	}
	at := 0
	if trimmed != "" && strings.HasPrefix(s, trimmed) {
		at = len(trimmed)
	}
	return strict(report.Misfit(kubeletargs.InvalidValue, "value", s, at, rule))
}

func filePattern(s string) *report.Fault {
	if s == "" || strings.Contains(s, "=") {
		return IsNot(s, "a file pattern, such as kubelet*")
	}
	return itemText(s)
}

func headerName(s string) *report.Fault {
	isOdd := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"',:`, r) }
	if s == "" || strings.ContainsFunc(s, isOdd) {
		return strict(IsNot(s, "the name of a header"))
	}
	return nil
}

// headerValue allows the quotes that some headers have.
func headerValue(s string) *report.Fault { return itemText(strings.ReplaceAll(s, `"`, "_")) }
