package grammar

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// ParseQuantity reads a quantity. It keeps from apimachinery the long numbers and
// large exponents that take it minutes.
func ParseQuantity(s string) (resource.Quantity, *report.Fault) {
	const maxLength = 64
	if len(s) > maxLength || hasLongExponent(s) {
		return resource.Quantity{}, report.Faultf(kubeletargs.Limit, 0, "a quantity is too long, or its exponent is")
	}
	q, err := resource.ParseQuantity(s)
	if err == nil {
		return q, nil
	}
	f := IsNot(s, "a quantity, such as 500m or 1Gi")
	unit := strings.TrimLeft(s, "0123456789.")
	binary := strings.TrimSuffix(strings.ToUpper(unit), "B")
	if len(binary) == 2 && binary[1] == 'I' { // as in GiB or gi
		orSuggest(f, s[:len(s)-len(unit)]+binary[:1]+"i")
	}
	return q, f
}

func hasLongExponent(s string) bool {
	e := strings.IndexAny(s, "eE")
	return e > 0 && len(s)-e > len("e-99") && strings.Trim(s[e+1:], "+-0123456789") == ""
}

func quantity(s string) *report.Fault {
	_, f := ParseQuantity(s)
	return f
}

// quantityFrom scans a quantity whose sign is at least minSign.
func quantityFrom(s string, minSign int, expected string) *report.Fault {
	q, f := ParseQuantity(s)
	if f == nil && q.Sign() < minSign {
		return IsNot(s, expected)
	}
	return f
}

func reservation(s string) *report.Fault { return quantityFrom(s, 0, "zero or more") }

func byteCount(s string) *report.Fault {
	q, f := ParseQuantity(s)
	if _, whole := q.AsInt64(); f == nil && !whole {
		return IsNot(s, "a whole number with an optional unit, such as 10Mi")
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
		return IsNot(s, "a percentage from 0% to 100%")
	}
	return nil
}

func reclaim(s string) *report.Fault {
	if !strings.HasSuffix(s, "%") {
		return reservation(s)
	}
	if part, ok := fraction(s); !ok || part <= 0 {
		return IsNot(s, "a percentage above 0%")
	}
	return nil
}

func wholePercent(s string) *report.Fault {
	n, err := strconv.Atoi(strings.TrimRight(s, "%"))
	if err != nil || n < 0 || n > 100 || !strings.HasSuffix(s, "%") {
		return orSuggest(IsNot(s, "a whole percentage from 0% to 100%"), s+"%")
	}
	return nil
}
