package flags

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	netutils "k8s.io/utils/net"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// isNot returns the fault of a value that is not what was expected, naming the
// character to blame if it is one that no number or address has.
func isNot(s, expected string) *report.Fault {
	if s == "" {
		return report.Faultf(kubeletargs.InvalidValue, 0, "the value is empty, and must be %s", expected)
	}
	if i := strings.IndexFunc(s, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\'' }); i >= 0 {
		f := report.Misfit(kubeletargs.InvalidValue, "value", s, i, "it must be "+expected)
		if strings.Contains(s, " --") {
			f.Cause += "; two flags may have been joined into one argument"
		}
		return f
	}
	return report.Faultf(kubeletargs.InvalidValue, 0, "value %s is not %s", report.Quote(s), expected)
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
		return report.Misfit(kubeletargs.InvalidValue, "value", s, i, "no route to kubelet carries that safely")
	}
	return report.Wrapped("value", s, func(string) bool { return true })
}

// identifier scans the name of a gate, signal, resource or option.
func identifier(s string) *report.Fault {
	if s == "" {
		return report.Faultf(kubeletargs.InvalidKey, 0, "a name is empty")
	}
	for i := range len(s) {
		if !chars.Name.Has(s[i]) {
			return report.Misfit(kubeletargs.InvalidKey, "name", s, i, `a name is letters, digits, "-", "_" and "."`)
		}
	}
	return nil
}

func truth(s string) *report.Fault {
	if _, err := strconv.ParseBool(s); err == nil {
		return nil
	}
	f := isNot(s, "true or false")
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
	digits := strings.TrimLeft(s, "+-")
	if len(digits) > 1 && digits[0] == '0' && strings.Trim(digits, "0123456789_") == "" {
		fix := strings.TrimLeft(digits[:len(digits)-1], "0_") + digits[len(digits)-1:]
		return report.Faultf(kubeletargs.Dropped, 0, "value %s has a leading zero, so kubelet would read it as octal", report.Quote(s)).
			Suggest(s[:len(s)-len(digits)] + fix)
	}
	switch _, err := strconv.ParseInt(s, 0, bits); {
	case errors.Is(err, strconv.ErrRange):
		return report.Faultf(kubeletargs.InvalidValue, 0, "value %s does not fit in %d bits", report.Quote(s), bits)
	case err != nil:
		return isNot(s, "a whole number")
	}
	return nil
}

// level scans a log level, which unlike other numbers is always decimal.
func level(s string) *report.Fault {
	if _, err := strconv.ParseUint(s, 10, 31); err != nil {
		return isNot(s, "a log level, such as 2")
	}
	return nil
}

func duration(s string) *report.Fault {
	if _, err := time.ParseDuration(s); err != nil {
		return orSuggest(isNot(s, "a duration, such as 30s or 1h30m"), s+"s")
	}
	return nil
}

func gracePeriod(s string) *report.Fault {
	if d, _ := time.ParseDuration(s); d < 0 {
		return isNot(s, "zero or more")
	}
	return duration(s)
}

// parseQuantity keeps from apimachinery the long numbers and large exponents
// that take it minutes.
func parseQuantity(s string) (resource.Quantity, *report.Fault) {
	const maxLength, maxExponent = 64, len("e-99")
	if e := strings.IndexAny(s, "eE"); len(s) > maxLength || e > 0 && len(s)-e > maxExponent && strings.Trim(s[e+1:], "+-0123456789") == "" {
		return resource.Quantity{}, report.Faultf(kubeletargs.Limit, 0, "a quantity is too long, or its exponent is")
	}
	q, err := resource.ParseQuantity(s)
	if err == nil {
		return q, nil
	}
	f := isNot(s, "a quantity, such as 500m or 1Gi")
	unit := strings.TrimLeft(s, "0123456789.")
	if binary := strings.TrimSuffix(strings.ToUpper(unit), "B"); len(binary) == 2 && binary[1] == 'I' {
		orSuggest(f, s[:len(s)-len(unit)]+binary[:1]+"i")
	}
	return q, f
}

func quantity(s string) *report.Fault {
	_, f := parseQuantity(s)
	return f
}

// quantityFrom scans a quantity whose sign is at least minSign.
func quantityFrom(s string, minSign int, expected string) *report.Fault {
	q, f := parseQuantity(s)
	if f == nil && q.Sign() < minSign {
		return isNot(s, expected)
	}
	return f
}

func reservation(s string) *report.Fault { return quantityFrom(s, 0, "zero or more") }

func byteCount(s string) *report.Fault {
	q, f := parseQuantity(s)
	if _, whole := q.AsInt64(); f == nil && !whole {
		return isNot(s, "a whole number with an optional unit, such as 10Mi")
	}
	return f
}

// fraction returns a percentage as kubelet computes it.
func fraction(s string) (float32, bool) {
	percent, err := strconv.ParseFloat(strings.TrimRight(s, "%"), 32)
	return float32(percent) / 100, err == nil
}

func threshold(s string) *report.Fault {
	if !strings.HasSuffix(s, "%") {
		return quantityFrom(s, 1, "above zero; 0% switches a threshold off")
	}
	if part, ok := fraction(s); !ok || part < 0 || part > 1 {
		return isNot(s, "a percentage from 0% to 100%")
	}
	return nil
}

func reclaim(s string) *report.Fault {
	if !strings.HasSuffix(s, "%") {
		return reservation(s)
	}
	if part, ok := fraction(s); !ok || part <= 0 {
		return isNot(s, "a percentage above 0%")
	}
	return nil
}

func wholePercent(s string) *report.Fault {
	if n, err := strconv.Atoi(strings.TrimRight(s, "%")); err != nil || n < 0 || n > 100 || !strings.HasSuffix(s, "%") {
		return orSuggest(isNot(s, "a whole percentage from 0% to 100%"), s+"%")
	}
	return nil
}

// ip scans an address with kubelet's own parser, which unlike the standard
// library's allows leading zeros.
func ip(s string) *report.Fault {
	if netutils.ParseIPSloppy(s) == nil {
		return isNot(s, "an IP address")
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
			return orSuggest(isNot(s, "a list of CPUs, such as 0-3,8"), strings.ReplaceAll(s, ", ", ","))
		}
	}
	return nil
}
