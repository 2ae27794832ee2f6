package list

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Sysctls is the grammar of --allowed-unsafe-sysctls.
var Sysctls = Grammar{
	Noun:      "sysctl",
	Key:       Sysctl,
	CSV:       true,
	Canonical: func(name, _ string) (string, string) { return DotForm(name), "" },
}

const sysctlRule = `a sysctl is lower-case words joined by "." or "/", and only its end may be "*"`

// Sysctl scans the name of a sysctl, or a glob.
func Sysctl(s string) *report.Fault {
	if s == "" {
		return report.Faultf(kubeletargs.InvalidKey, 0, "the sysctl is empty")
	}
	if i := badSysctl(s); i >= 0 {
		f := report.Misfit(kubeletargs.InvalidKey, "sysctl", s, i, sysctlRule)
		switch {
		case s[i] == '=':
			f.Cause = "sysctl " + report.Quote(s) + ` contains "=": the list allows names, and each pod sets the value`
			f.Suggest(s[:i])
		case 'A' <= s[i] && s[i] <= 'Z':
			f.Suggest(strings.ToLower(s))
		}
		return f
	}
	if len(s) > maxDomain {
		return tooLong(kubeletargs.InvalidKey, "sysctl", s, maxDomain)
	}
	return nil
}

func badSysctl(s string) int {
	for start := 0; ; start++ {
		end := start + chars.Sysctl.Span(s[start:])
		switch {
		case end > start && !chars.Alnum.Has(s[start]):
			return start
		case s[end:] == "*":
			return -1
		case strings.HasPrefix(s[end:], "*") && !chars.Name.Has(s[end+1]) && s[end+1] != '/':
			return end + 1 // the star may well end the pattern
		case end == start:
			return min(start, len(s)-1)
		case end < len(s) && s[end] != '.' && s[end] != '/':
			return end
		case !chars.Alnum.Has(s[end-1]):
			return end - 1
		case end == len(s):
			return -1
		}
		start = end
	}
}

// DotForm returns a sysctl's name with dots between its words. A name whose
// first separator is a slash has the two swapped, as in net/ipv4/conf/eth0.10.
func DotForm(name string) string {
	if first := chars.Sysctl.Span(name); first == len(name) || name[first] != '/' {
		return name
	}
	swapped := []byte(name)
	for i, b := range swapped {
		if b == '.' || b == '/' {
			swapped[i] = '.' + '/' - b
		}
	}
	return string(swapped)
}
