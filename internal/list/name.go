package list

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

const (
	// MaxName is the length of the longest label value, and of a key after its prefix.
	MaxName = 63
	// maxDomain is the length of the longest key prefix, host name or sysctl.
	maxDomain = 253
)

const (
	valueRule  = `a value is letters and digits, with "-", "_" or "." between them`
	domainRule = `a DNS name is lower-case letters and digits, with "-" or "." between them`
	keyRule    = `a key is an optional lower-case DNS name and "/", then letters and digits with "-", "_" or "." between them`
)

// Value scans a label value, which may be empty.
func Value(s string) *report.Fault {
	switch {
	case !nameStart.after(s).in(wholeValue):
		return report.Misfit(kubeletargs.InvalidValue, "value", s, nameStart.blame(s, withinName), valueRule)
	case len(s) > MaxName:
		return tooLong(kubeletargs.InvalidValue, "value", s, MaxName)
	}
	return nil
}

// Key scans a label key: a name, with an optional prefix and slash before it.
func Key(s string) *report.Fault {
	switch {
	case !keyStart.after(s).in(wholeKey):
		return misfitKey(s)
	case len(s) > MaxName:
		return longKey(s)
	}
	return nil
}

// misfitKey names what keeps s from being a key.
func misfitKey(s string) *report.Fault {
	misfit := func(i int) *report.Fault { return report.Misfit(kubeletargs.InvalidKey, "key", s, i, keyRule) }
	prefix, rest, hasPrefix := cut(s, '/')
	switch {
	case s == "":
		return report.Faultf(kubeletargs.InvalidKey, 0, "the key is empty")
	case !hasPrefix:
		return misfit(nameStart.blame(s, withinName))
	case prefix == "" || rest == "":
		return misfit(len(prefix))
	case keyStart.after(prefix) == domain:
		return misfit(len(prefix) + len("/") + nameStart.blame(rest, withinName))
	}
	f := misfit(keyStart.blame(prefix, withinDomain))
	if lowered := strings.ToLower(prefix); lowered != prefix {
		f.Suggest(report.Tidy(lowered + "/" + rest))
	}
	return f
}

// longKey returns the fault of a well-formed key, if one of its parts is too long.
func longKey(s string) *report.Fault {
	start := strings.IndexByte(s, '/') + 1 // of the name
	switch {
	case start > maxDomain+len("/"):
		return tooLong(kubeletargs.InvalidKey, "the key's prefix", s[:start-1], maxDomain)
	case len(s)-start > MaxName:
		return tooLong(kubeletargs.InvalidKey, "the key's name", s[start:], MaxName).Within(s, start, len(s))
	}
	return nil
}

// Domain scans a DNS subdomain, such as the name of a Node. s is not empty.
func Domain(s string) *report.Fault {
	switch {
	case keyStart.after(s) != domain:
		return report.Misfit(kubeletargs.InvalidValue, "name", s, keyStart.blame(s, withinDomain), domainRule)
	case len(s) > maxDomain:
		return tooLong(kubeletargs.InvalidValue, "name", s, maxDomain)
	}
	return nil
}

func tooLong(code kubeletargs.Code, noun, s string, limit int) *report.Fault {
	return report.Faultf(code, limit, "%s %s has %d characters, and the limit is %d", noun, report.Quote(s), len(s), limit)
}
