package script

import (
	"errors"
	"io"
	"runtime"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// This file makes up for what the parser lacks: it has no limit on nesting, and takes only UTF-8.

var errTooDeep = errors.New("the script is nested too deeply")

// maxNesting bounds the depth of a script's tree. Each "elif", "&&" and "|" of a chain counts too.
const maxNesting = 500

// shallow feeds the parser, which asks for a kilobyte at a time, until it has recursed too deeply.
// That is the one measure that holds for every way to nest, and comes before the stack is spent.
type shallow struct{ io.Reader }

func (s shallow) Read(p []byte) (int, error) {
	const maxFrames = 40 * maxNesting // a bracket of arithmetic takes about 30, and all else fewer
	var beyond [1]uintptr
	if runtime.Callers(maxFrames, beyond[:]) > 0 {
		return 0, errTooDeep
	}
	return s.Reader.Read(p)
}

// isTooDeep reports whether a tree is nested past the limit, as a long chain is, which the parser builds in a loop.
func isTooDeep(file *syntax.File) bool {
	depth, deepest := 0, 0
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			depth--
			return true
		}
		if deepest > maxNesting {
			return false
		}
		depth++
		deepest = max(deepest, depth)
		return true
	})
	return deepest > maxNesting
}

// asUTF8 returns a text with "?" for each byte that is no UTF-8, such as those of a comment in Latin-1. Offsets stay.
func asUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	valid := []byte(text)
	for i := 0; i < len(valid); {
		r, size := utf8.DecodeRune(valid[i:])
		if r == utf8.RuneError && size == 1 {
			valid[i] = '?'
		}
		i += size
	}
	return string(valid)
}
