package report

import (
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
)

// Hidden stands for a value that may be secret.
const Hidden = "(hidden)"

// SecretFlag reports whether the value of the named flag may be a credential, as
// those of --manifest-url, --manifest-url-header and --storage-driver-password
// may. It errs towards yes, so that a misspelt name hides its value too.
func SecretFlag(name string) bool {
	name = chars.Fold(name)
	return strings.Contains(name, "manifesturl") || strings.Contains(name, "header") || strings.Contains(name, "password")
}

// Secret reports whether text starts with such a flag, or has one of the three anywhere.
func Secret(text string) bool {
	if strings.HasPrefix(text, "-") && SecretFlag(text[:chars.Name.Span(text)]) {
		return true
	}
	text = chars.Fold(text)
	return strings.Contains(text, "manifesturl") || strings.Contains(text, "storagedriverpassword")
}

// KeyName returns a map's key for a message. One that was typed so that it runs on
// into its value, which may be secret, is cut short.
func KeyName(key string) string {
	name := strings.TrimSpace(key)
	if i := strings.IndexAny(name, "=: \t\n"); i >= 0 {
		return name[:i+1] + "..."
	}
	return key
}
