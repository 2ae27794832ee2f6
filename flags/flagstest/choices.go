package flagstest

import (
	"crypto/sha3"
	"strings"
)

// Seeds returns a seed corpus for the functions of this package that take bytes. Among the
// sets that it gives are each awkward piece of text, and lists that are unset, empty and filled.
func Seeds() [][]byte {
	seeds := make([][]byte, 128)
	for i := range seeds {
		// A hash is noise that never changes. The first seed is empty, and the last gives dozens of flags.
		seeds[i] = sha3.SumSHAKE128([]byte{byte(i)}, 2*i)
	}
	return seeds
}

// choices are a fuzzer's bytes, read as one decision after another. A small change to the
// bytes is thus often a small change to the value, which lets the fuzzer build on what it finds.
type choices struct{ rest []byte }

func (c *choices) isSpent() bool { return len(c.rest) == 0 }

// below returns a number from 0 to n-1. Once the bytes are spent it returns 0.
func (c *choices) below(n int) int {
	number := 0
	for reach := 1; reach < n && !c.isSpent(); reach <<= 8 {
		number = number<<8 | int(c.rest[0])
		c.rest = c.rest[1:]
	}
	return number % n
}

func pick[T any](c *choices, among ...T) T { return among[c.below(len(among))] }

// several returns from none to three items.
func (c *choices) several(item func() string) []string {
	items := make([]string, c.below(4))
	for i := range items {
		items[i] = item()
	}
	return items
}

// list returns from none to three items between commas.
func (c *choices) list(item func() string) string { return strings.Join(c.several(item), ",") }

// entries returns from none to three items of the form key, separator, value. No key comes twice.
func (c *choices) entries(key func() string, separator string, value func() string) string {
	var items []string
	seen := map[string]bool{}
	for _, k := range c.several(key) {
		if !seen[k] {
			items = append(items, k+separator+value())
		}
		seen[k] = true
	}
	return strings.Join(items, ",")
}

// oneOf returns a function that picks among the texts.
func (c *choices) oneOf(texts ...string) func() string {
	return func() string { return pick(c, texts...) }
}

// awkward holds what means something to a program on the way to kubelet.
// The commonest faults come twice, and so are drawn twice as often.
var awkward = []string{
	" ", " ", "  ", "'", "'", `"`, `"`, `\`, `\`, `\n`, // splitting and quoting
	"$", "$HOME", "${HOME}", "$$", "`", "*", "?", "[a]", "{a,b}", "~", "!", // a shell's expansions
	"<", ">", "|", "&", ";", "(", ")", "#", // its operators
	"%", "%", "%%", "%H", "%20", " ; ", "%PATH%", "^", // systemd, fmt and Windows
	": ", " #", "{{ a }}", "-", "@", // YAML and templates
	",", "=", "é", "’", "\u00a0", // lists and encodings; PowerShell takes ’ for a quote
}

// notStrings holds valid label values that YAML reads as another type unless they are quoted.
var notStrings = []string{"true", "no", "null", "1.10", "010", "1e3", "0x1F", "2001-01-01"}

// text returns one to three pieces of free text. It has no slash, so it stays within one name of a path.
func (c *choices) text() string {
	var text strings.Builder
	for range 1 + c.below(3) {
		if c.below(4) < 3 {
			text.WriteString(pick(c, awkward...))
		} else if printable := byte(' ' + c.below('~'-' '+1)); printable != '/' {
			text.WriteByte(printable)
		}
		text.WriteString(pick(c, "a", ""))
	}
	return text.String()
}
