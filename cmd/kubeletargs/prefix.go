package main

import (
	"strings"

	"github.com/kubeletargs/kubeletargs/formats"
)

// cutPrefix cuts an input at the colon that ends its prefix. A format's option may have colons of
// its own: those of a drive, as in windows=C:\k\agent.exe:FILE, and any within a JSON array.
func cutPrefix(input string) (prefix, rest string, hasColon bool) {
	for i := range len(input) {
		if input[i] != ':' {
			continue
		}
		prefix, rest = input[:i], input[i+1:]
		_, option, _ := strings.Cut(prefix, "=")
		isOfDrive := len(option) == 1 && strings.HasPrefix(rest, `\`)
		if _, err := formats.Parse(prefix); err == nil && !isOfDrive {
			return prefix, rest, true
		}
	}
	return strings.Cut(input, ":")
}
