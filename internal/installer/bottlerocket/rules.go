package bottlerocket

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
)

// A rule returns why Bottlerocket refuses or changes a value that kubelet's flag might take, or "" if it does neither.
type rule func(value string) (cause string)

const digits = "0123456789"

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
	if _, err := netip.ParseAddr(value); err != nil {
		return "Bottlerocket takes only one IP address in a string"
	}
	return unquoted(value)
}

// provider mirrors KubernetesCloudProvider.
func provider(value string) string {
	if !slices.Contains([]string{"aws", "external", ""}, value) {
		return `Bottlerocket takes only "aws", "external" or ""`
	}
	return ""
}

// hostname mirrors ValidLinuxHostname. Kubelet itself would trim the name and make it lower case.
func hostname(value string) string {
	if value == "" || strings.Trim(value, "abcdefghijklmnopqrstuvwxyz.-"+digits) != "" {
		return "Bottlerocket takes only a name of lower-case letters, digits, dots and hyphens"
	}
	return ""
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
	return ""
}

// threshold mirrors KubernetesThresholdValue.
func threshold(value string) string {
	amount, isPercentage := strings.CutSuffix(value, "%")
	if !isPercentage {
		return quantity(value)
	}
	if share, err := strconv.ParseFloat(amount, 32); err != nil || share >= 100 {
		return "Bottlerocket takes only one percentage, below 100%"
	}
	return ""
}
