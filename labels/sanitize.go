package labels

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/list"
)

// Sanitize turns any text into a valid label value. A valid value is returned as
// it is. In other text each run of other characters becomes "-", and the result
// is shortened and ends in 48 bits of the text's SHA-256, so that different
// texts stay apart. The result for a text never changes between releases.
//
// Nothing in this module calls Sanitize for you.
func Sanitize(text string) string {
	if list.Value(text) == nil {
		return text
	}
	sum := sha256.Sum256([]byte(text))
	suffix := hex.EncodeToString(sum[:6])

	var stem []byte
	for i := 0; i < len(text) && len(stem) < list.MaxName-len("-")-len(suffix); i++ {
		switch b := text[i]; {
		case chars.Alnum.Has(b), len(stem) > 0 && chars.Name.Has(b):
			stem = append(stem, b)
		case len(stem) > 0 && stem[len(stem)-1] != '-':
			stem = append(stem, '-')
		}
	}
	if len(stem) == 0 {
		return suffix
	}
	return strings.TrimRight(string(stem), "-_.") + "-" + suffix
}
