package grammar

import (
	"errors"
	"strconv"
	"strings"
	"time"

	netutils "k8s.io/utils/net"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// The shapes of single values.
const (
	truthShape    = `([01tTfF]|true|True|TRUE|false|False|FALSE)`
	integerShape  = `[+-]?(0|[1-9][\d_]*|0[xXbBoO][\da-fA-F_]+)`
	durationShape = `[+-]?(0|([\d.]+([nuµμm]?s|[mh]))+)`
	quantityShape = `[+-]?[\d.]*([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?`
	percentShape  = `[^,%]+%+`
	ipShape       = `(\d+(\.\d+){3}|[\da-fA-F]*:[\da-fA-F:.]+)`
)

// The grammars of single values. A value keeps its spelling, and the last repeat wins.
var (
	Text     = Grammar{Scan: freeText, Shape: hole.Anything}
	Bool     = Grammar{Scan: Truth, spell: spellTruth, Shape: truthShape, Expected: "true or false"}
	Int32    = Grammar{Scan: int32Value, Shape: integerShape, Expected: "a whole number"}
	Int64    = Grammar{Scan: int64Value, Shape: integerShape, Expected: "a whole number"}
	Level    = Grammar{Scan: level, Shape: `\d+`, Expected: "a log level"}
	Duration = Grammar{Scan: duration, Shape: durationShape, Expected: "a duration"}
	Quantity = Grammar{Scan: quantity, Shape: quantityShape, Expected: "a quantity"}

	// Address is an IP address. Kubelet ignores an empty one.
	Address = Grammar{Scan: optionalIP, StopsAtEmpty: true, Shape: ipShape + `?`, Expected: "an IP address"}

	ByteCount = Grammar{Scan: byteCount, JudgedLast: true, Shape: quantityShape, Expected: "a quantity"}
	CPUSet    = Grammar{Scan: cpuSet, JudgedLast: true, Shape: `[-+,\d]*`, Expected: "a list of CPUs"}

	// Unknown is the grammar of a flag whose type is not known.
	Unknown = Grammar{Scan: freeText, Repeats: Kept, Shape: hole.Anything}
)

// IsNot returns the fault of a value that is not what was expected, naming the
// character to blame if it is one that no number or address has.
func IsNot(s, expected string) *report.Fault {
	if s == "" {
		return report.Faultf(kubeletargs.InvalidValue, 0, "the value is empty, and must be %s", expected)
	}
	isOdd := func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\'' }
	if i := strings.IndexFunc(s, isOdd); i >= 0 {
		return report.Misfit(kubeletargs.InvalidValue, "value", s, i, "it must be "+expected)
	}
	return report.Faultf(kubeletargs.InvalidValue, 0, "value %s is not %s", report.Quote(s), expected)
}

// strict marks a fault, if there is one, with which kubelet would start all the same.
func strict(f *report.Fault) *report.Fault {
	if f != nil {
		f.Strict = true
	}
	return f
}

// orSuggest gives f a fix, unless it has one.
func orSuggest(f *report.Fault, fix string) *report.Fault {
	if f.HasFix {
		return f
	}
	return f.Suggest(fix)
}

func freeText(s string) *report.Fault {
	if i := chars.IndexControl(s); i >= 0 {
		f := report.Misfit(kubeletargs.InvalidValue, "value", s, i, "no route to kubelet carries that safely")
		f.Strict = !strings.Contains(s, "\x00") // which no argument can hold
		return f
	}
	return strict(report.Wrapped("value", s, func(string) bool { return true }))
}

// identifier scans the name of a gate, signal, resource or option.
func identifier(s string) *report.Fault {
	if s == "" {
		return report.Faultf(kubeletargs.InvalidKey, 0, "a name is empty")
	}
	if i := chars.Name.Span(s); i < len(s) {
		return report.Misfit(kubeletargs.InvalidKey, "name", s, i, `a name is letters, digits, "-", "_" and "."`)
	}
	return nil
}

// Truth scans a boolean.
func Truth(s string) *report.Fault {
	if _, err := strconv.ParseBool(s); err == nil {
		return nil
	}
	f := IsNot(s, "true or false")
	switch strings.ToLower(s) {
	case "true", "yes", "y", "on":
		f.Suggest("true")
	case "false", "no", "n", "off":
		f.Suggest("false")
	}
	return f
}

func spellTruth(s string) string {
	on, _ := strconv.ParseBool(s)
	return strconv.FormatBool(on)
}

func int32Value(s string) *report.Fault { return integer(s, 32) }
func int64Value(s string) *report.Fault { return integer(s, 64) }

// integer scans a Go literal, which is how kubelet reads a number.
func integer(s string, bits int) *report.Fault {
	_, err := strconv.ParseInt(s, 0, bits)
	digits := strings.TrimLeft(s, "+-")
	isOctal := len(digits) > 1 && digits[0] == '0' && strings.Trim(digits, "0123456789_") == ""
	switch {
	case isOctal:
		sign := s[:len(s)-len(digits)]
		last := len(digits) - 1
		f := report.Faultf(kubeletargs.Dropped, 0, "value %s has a leading zero, so kubelet would read it as octal", report.Quote(s))
		f.Strict = err == nil
		return f.Suggest(sign + strings.TrimLeft(digits[:last], "0_") + digits[last:])
	case errors.Is(err, strconv.ErrRange):
		return report.Faultf(kubeletargs.InvalidValue, 0, "value %s does not fit in %d bits", report.Quote(s), bits)
	case err != nil:
		return IsNot(s, "a whole number")
	}
	return nil
}

// level scans a log level, which unlike other numbers is always decimal.
func level(s string) *report.Fault {
	if _, err := strconv.ParseUint(s, 10, 31); err != nil {
		return IsNot(s, "a log level, such as 2")
	}
	return nil
}

func duration(s string) *report.Fault {
	if _, err := time.ParseDuration(s); err != nil {
		return orSuggest(IsNot(s, "a duration, such as 30s or 1h30m"), s+"s")
	}
	return nil
}

func gracePeriod(s string) *report.Fault {
	if d, _ := time.ParseDuration(s); d < 0 {
		return IsNot(s, "zero or more")
	}
	return duration(s)
}

// ip scans an address with kubelet's own parser, which unlike the standard
// library's allows leading zeros.
func ip(s string) *report.Fault {
	if netutils.ParseIPSloppy(s) == nil {
		return IsNot(s, "an IP address")
	}
	return nil
}

func optionalIP(s string) *report.Fault {
	if s == "" {
		return nil
	}
	return ip(s)
}

// cpuSet scans a list such as 0-3,8, without listing the CPUs of each range.
func cpuSet(s string) *report.Fault {
	if s == "" {
		return nil
	}
	for item := range strings.SplitSeq(s, ",") {
		from, to, isRange := strings.Cut(item, "-")
		first, err := strconv.Atoi(from)
		last := first
		if isRange && err == nil {
			last, err = strconv.Atoi(to)
		}
		if err != nil || last < first {
			return orSuggest(IsNot(s, "a list of CPUs, such as 0-3,8"), strings.ReplaceAll(s, ", ", ","))
		}
	}
	return nil
}
