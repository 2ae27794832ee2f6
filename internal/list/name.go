package list

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

const (
	// MaxName is the length of the longest label value, and of a key after its prefix.
	MaxName = 63
	// maxDomain is the length of the longest key prefix, host name or sysctl.
	maxDomain = 253
)

// badName returns the offset of the first byte that keeps s, which is not
// empty, from being letters and digits with - _ . between them, or -1.
func badName(s string) int {
	switch n := chars.Name.Span(s); {
	case !chars.Alnum.Has(s[0]):
		return 0
	case n < len(s):
		return n
	case !chars.Alnum.Has(s[n-1]):
		return n - 1
	}
	return -1
}

// badDomain is badName for a DNS subdomain: parts of lower-case letters and
// digits with - between them, joined by dots.
func badDomain(s string) int {
	for start := 0; ; start++ {
		end := start + chars.Domain.Span(s[start:])
		switch {
		case end == start || s[start] == '-':
			return min(start, len(s)-1)
		case end < len(s) && s[end] != '.':
			return end
		case s[end-1] == '-':
			return end - 1
		case end == len(s):
			return -1
		}
		start = end
	}
}

const (
	valueRule  = `a value is letters and digits, with "-", "_" or "." between them`
	domainRule = `a DNS name is lower-case letters and digits, with "-" or "." between them`
	keyRule    = `a key is an optional lower-case DNS name and "/", then letters and digits with "-", "_" or "." between them`
)

// Value scans a label value, which may be empty.
func Value(s string) *report.Fault {
	if s == "" {
		return nil
	}
	if i := badName(s); i >= 0 {
		return report.Misfit(kubeletargs.InvalidValue, "value", s, i, valueRule)
	}
	if len(s) > MaxName {
		return tooLong(kubeletargs.InvalidValue, "value", s, MaxName)
	}
	return nil
}

// Key scans a label key: a name, with an optional prefix and slash before it.
func Key(s string) *report.Fault {
	if s == "" {
		return report.Faultf(kubeletargs.InvalidKey, 0, "the key is empty")
	}
	name := strings.IndexByte(s, '/') + 1
	if name == 1 || name == len(s) {
		return report.Misfit(kubeletargs.InvalidKey, "key", s, name-1, keyRule)
	}
	if name > 0 {
		prefix := s[:name-1]
		if i := badDomain(prefix); i >= 0 {
			f := report.Misfit(kubeletargs.InvalidKey, "key", s, i, keyRule)
			if lowered := strings.ToLower(prefix); lowered != prefix {
				f.Suggest(report.Tidy(lowered + s[name-1:]))
			}
			return f
		}
		if len(prefix) > maxDomain {
			return tooLong(kubeletargs.InvalidKey, "the key's prefix", prefix, maxDomain)
		}
	}
	if i := badName(s[name:]); i >= 0 {
		return report.Misfit(kubeletargs.InvalidKey, "key", s, name+i, keyRule)
	}
	if len(s)-name > MaxName {
		return tooLong(kubeletargs.InvalidKey, "the key's name", s[name:], MaxName).Within(s, name, len(s))
	}
	return nil
}

// Domain scans a DNS subdomain, such as the name of a Node. s is not empty.
func Domain(s string) *report.Fault {
	if i := badDomain(s); i >= 0 {
		return report.Misfit(kubeletargs.InvalidValue, "name", s, i, domainRule)
	}
	if len(s) > maxDomain {
		return tooLong(kubeletargs.InvalidValue, "name", s, maxDomain)
	}
	return nil
}

func tooLong(code kubeletargs.Code, noun, s string, limit int) *report.Fault {
	return report.Faultf(code, limit, "%s %s has %d characters, and the limit is %d", noun, report.Quote(s), len(s), limit)
}
