// Package chars classifies the bytes of names, and finds those that are not text.
package chars

// A Class is a set of bytes.
type Class uint8

// The classes.
const (
	Alnum  Class = 1 << iota // letters and digits
	Name                     // those and - _ .
	Word                     // letters, digits and _, as in the name of a variable
	Sysctl                   // lower-case letters, digits, - and _

	digit = Alnum | Name | Word | Sysctl
	lower = digit
	upper = Alnum | Name | Word
)

var classes = [256]Class{
	'-': Name | Sysctl, '.': Name, '_': Name | Word | Sysctl,
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'A': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'N': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'a': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
	'n': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
}

// Has reports whether b is in c.
func (c Class) Has(b byte) bool { return classes[b]&c != 0 }

// Span returns the length of the run of bytes in c that starts s.
func (c Class) Span(s string) int {
	for i := range len(s) {
		if !c.Has(s[i]) {
			return i
		}
	}
	return len(s)
}

// Fold returns name in lower case with no hyphens or underscores, so that
// maxPods, max_pods and MAX-PODS are alike.
func Fold(name string) string { return string(AppendFolded(make([]byte, 0, 64), name)) }

// AppendFolded appends name with its ASCII letters in lower case, and no hyphens or underscores.
func AppendFolded[Text []byte | string](b []byte, name Text) []byte {
	for i := range len(name) {
		switch c := name[i]; {
		case 'A' <= c && c <= 'Z':
			b = append(b, c+'a'-'A')
		case c != '-' && c != '_':
			b = append(b, c)
		}
	}
	return b
}

// IsLetter reports whether a byte is an ASCII letter.
func IsLetter(b byte) bool { return Alnum.Has(b) && b > '9' }
