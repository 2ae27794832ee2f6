package syntax

import "strings"

// Secret reports whether text mentions a flag whose value may be a credential:
// --manifest-url, --manifest-url-header or --storage-driver-password, in any
// spelling. It errs towards yes, so that a misspelt name hides its value too.
func Secret(text string) bool {
	text = Fold(text)
	return strings.Contains(text, "manifesturl") || strings.Contains(text, "urlheader") || strings.Contains(text, "password")
}
