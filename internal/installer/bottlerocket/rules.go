package bottlerocket

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A rule returns why Bottlerocket refuses or changes a value that kubelet's flag might take, or "" if it does neither.
type rule func(value string) (cause string)

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyz"
)

// hasOnly reports whether each character of a text is one of a set.
func hasOnly(text, set string) bool { return strings.Trim(text, set) == "" }

func isNumber(text string) bool { return text != "" && hasOnly(text, digits) }

// all returns the rule that gives the cause of the first one that is broken.
func all(rules ...rule) rule {
	return func(value string) string {
		for _, rule := range rules {
			if cause := rule(value); cause != "" {
				return cause
			}
		}
		return ""
	}
}

// unquoted is the rule of a string that kubelet-config pastes into YAML with no
// quotes. Handlebars escapes it for HTML first. No model of these takes an empty one.
func unquoted(value string) string {
	pasted, err := document.ParseOneYAML("key: " + value)
	read := pasted.Peek("key")
	switch {
	case value == "":
		return "Bottlerocket takes no empty value here"
	case strings.ContainsAny(value, "<>&\"'`="):
		return "Bottlerocket's template would turn a quote, a backtick or one of <>&= into an entity of HTML"
	case err == nil && read.Bare:
		return "Bottlerocket writes the value with no quotes, so kubelet would not read it as a string"
	case err != nil || read.Text != value:
		return "Bottlerocket writes the value into YAML with no quotes, which would change it"
	}
	return ""
}

// address mirrors IpAddr.
func address(value string) string {
	if ip, err := netip.ParseAddr(value); err != nil || ip.Zone() != "" {
		return "Bottlerocket takes only one IP address in a string, with no zone"
	}
	return ""
}

// unquotedAddress is [unquoted] for an IpAddr, which is pasted in its shortest form. That may end in a colon.
func unquotedAddress(value string) string {
	ip, _ := netip.ParseAddr(value)
	return unquoted(ip.String())
}

// noProvider is what KubernetesCloudProvider makes of an empty value, and takes as one. Systemd removes the quotes.
const noProvider = `""`

// provider mirrors KubernetesCloudProvider.
func provider(value string) string {
	if !slices.Contains([]string{"aws", "external", "", noProvider}, value) {
		return `Bottlerocket takes only "aws", "external" or ""`
	}
	return ""
}

// hostname mirrors ValidLinuxHostname. Kubelet itself would trim the name and make it lower case.
func hostname(value string) string {
	const maxName, maxPart = 253, 63
	isBadPart := func(part string) bool { return part == "" || len(part) > maxPart || part[0] == '-' }
	switch {
	case value == "" || !hasOnly(value, letters+digits+".-"):
		return "Bottlerocket takes only a name of lower-case letters, digits, dots and hyphens"
	case len(value) > maxName || slices.ContainsFunc(strings.Split(value, "."), isBadPart):
		return "Bottlerocket takes up to 253 characters, in parts of 1 to 63 that do not start with a hyphen"
	}
	return ""
}

// cpuOption mirrors KubernetesCPUManagerPolicyOption, which lacks the options that are alpha in kubelet 1.34.
func cpuOption(value string) string {
	known := []string{
		"distribute-cpus-across-numa", "full-pcpus-only", "prefer-align-cpus-by-uncorecache", "strict-cpu-reservation",
	}
	if !slices.Contains(known, value) {
		return "Bottlerocket takes only the options " + report.Or(known)
	}
	return ""
}

// cpuList mirrors KernelCpuSetValue. Kubelet itself would take a sign before a number.
func cpuList(value string) string {
	for item := range strings.SplitSeq(value, ",") {
		if first, last, isRange := strings.Cut(item, "-"); !isNumber(first) || isRange && !isNumber(last) {
			return "Bottlerocket takes only numbers and ranges with commas between them, as in 0-3,8"
		}
	}
	return ""
}

// fitsDatastore reports whether a table's entry can be stored. The datastore's
// Key limits its whole name, and its last part, percent-encoded, names a file.
func fitsDatastore(table, key string) bool {
	const maxName = 255
	whole := len(tableName + "." + table + "." + key)
	if strings.Contains(key, ".") {
		whole += len(`""`)
	}
	encoded := len(key) + 2*(strings.Count(key, ".")+strings.Count(key, "/"))
	return max(whole, encoded) <= maxName
}

// unsigned mirrors NonNegativeInteger.
func unsigned(value string) string {
	if strings.HasPrefix(value, "-") {
		return "Bottlerocket takes no negative number here"
	}
	return ""
}

func oneByte(value string) string {
	if _, err := strconv.ParseUint(value, 10, 8); err != nil {
		return "Bottlerocket takes only a number from 0 to 255"
	}
	return ""
}

// duration mirrors KubernetesDurationValue.
func duration(value string) string {
	const cause = "Bottlerocket takes only numbers with the units h, m, s and ms, in that order, as in 1m30s"
	units := []string{"h", "m", "s", "ms"}
	for rest := value; ; {
		afterNumber := strings.TrimLeft(rest, digits+".")
		amount := strings.TrimSuffix(rest, afterNumber)
		rest = strings.TrimLeft(afterNumber, "hms")
		unit := slices.Index(units, strings.TrimSuffix(afterNumber, rest))
		if unit < 0 || amount == "" || strings.Trim(amount, ".") != amount {
			return cause
		}
		if units = units[unit+1:]; rest == "" {
			return ""
		}
	}
}

// quantity mirrors KUBERNETES_QUANTITY, as far as that is stricter than kubelet.
func quantity(value string) string {
	suffix := strings.TrimLeft(value, digits+".+-")
	isUpperExponent := strings.HasPrefix(suffix, "E") && strings.ContainsAny(suffix, digits)
	if isUpperExponent || strings.ContainsAny(suffix, "+-") || strings.ContainsAny(value, ", \t") {
		return `Bottlerocket takes only one quantity, with no blank, and an exponent only as "e" and digits`
	}
	if strings.TrimLeft(value, "+-") == suffix {
		return "Bottlerocket takes only a quantity that starts with a number"
	}
	return ""
}

// decimal is the rule of a quantity that is pasted into YAML with no quotes, where kubelet takes a number too.
func decimal(value string) string {
	meant, err := strconv.ParseInt(value, 10, 64)
	if read, notOctal := strconv.ParseInt(value, 0, 64); err == nil && notOctal == nil && read != meant {
		return "Bottlerocket writes the value into YAML with no quotes, where a leading zero makes it octal"
	}
	return ""
}

// threshold mirrors KubernetesThresholdValue.
func threshold(value string) string {
	amount, isPercentage := strings.CutSuffix(value, "%")
	if !isPercentage {
		return quantity(value)
	}
	isDecimal := hasOnly(amount, digits+".eE+-") // Go takes underscores and hexadecimal too, and Rust does not
	if share, err := strconv.ParseFloat(amount, 32); err != nil || !isDecimal || share >= 100 {
		return "Bottlerocket takes only one percentage, in decimal and below 100%"
	}
	return ""
}
