package bottlerocket

import (
	"slices"
	"strings"
)

// DNSDomain and Url parse their values by the WHATWG URL Standard, with Rust's crate url. The
// rules here know what that surely refuses and what it surely keeps. The rest is in doubt.

// notInHost holds the standard's forbidden domain code points, but for control characters and "%", which escapes.
const notInHost = ` #/:<>?@[\]^|`

// domain mirrors DNSDomain.
func domain(value string) string {
	name := strings.ToLower(strings.TrimSuffix(value, "."))
	last := name[strings.LastIndexByte(name, '.')+1:]
	hex, isHex := strings.CutPrefix(last, "0x")
	switch {
	case strings.HasPrefix(value, "."):
		return "Bottlerocket takes no domain that starts with a dot"
	case strings.ContainsAny(value, notInHost):
		return "Bottlerocket takes no domain with a blank or one of " + strings.TrimSpace(notInHost)
	case isNumber(last), isHex && hasOnly(hex, digits+"abcdef"):
		return "Bottlerocket takes no domain that ends in a number, as an IP address does"
	}
	return ""
}

// plainDomain doubts a domain that has to be decoded, since only Unicode's tables say whether that succeeds.
func plainDomain(value string) string {
	isEncoded := strings.Contains(value, "%") || strings.Contains("."+strings.ToLower(value), ".xn--")
	if isEncoded || strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "Bottlerocket decodes an international or percent-encoded domain, and may refuse it"
	}
	return ""
}

// url mirrors Url for a value that has no scheme, which it parses with "http://" before it.
func url(value string) string {
	host := strings.TrimLeft(strings.TrimRight(value, " "), `/\`)
	if end := strings.IndexAny(host, `/\?#`); end >= 0 {
		host = host[:end]
	}
	if !strings.ContainsAny(value, ":@") && (host == "" || strings.ContainsAny(host, notInHost)) {
		return "Bottlerocket takes only a URL here"
	}
	return ""
}

// plainURL doubts a value that Url might not store as it is. An older Url stored
// what it was given, and a newer one stores what it parsed, such as http://i-123/.
func plainURL(value string) string {
	const cause = "Bottlerocket takes this as a URL, and may refuse or rewrite one that is not as plain as aws:///zone/id"
	// The standard normalises the hosts and paths of these.
	special := []string{"file", "ftp", "http", "https", "ws", "wss"}

	scheme, path, hasScheme := strings.Cut(value, ":")
	startsWithLetter := strings.IndexAny(scheme, letters) == 0
	if !hasScheme || !startsWithLetter || !hasOnly(scheme, letters+digits+"+-.") || slices.Contains(special, scheme) {
		return cause
	}
	if rest, hasHost := strings.CutPrefix(path, "//"); hasHost {
		if host, _, _ := strings.Cut(rest, "/"); strings.ContainsAny(host, ":@") {
			return cause
		}
	}
	isDots := func(segment string) bool { return segment == "." || segment == ".." }
	path = strings.ReplaceAll(path, "%2e", ".")
	path = strings.ReplaceAll(path, "%2E", ".")
	isPlain := hasOnly(path, letters+strings.ToUpper(letters)+digits+"!$%()*+,-./:;@_~")
	if !isPlain || slices.ContainsFunc(strings.Split(path, "/"), isDots) {
		return cause
	}
	return ""
}
