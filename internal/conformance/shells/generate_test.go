package shells

import (
	"math/rand/v2"
	"strings"
)

// awkward holds pieces of words: each ASCII character that is not a letter or
// digit, and sequences that mean something to some reader.
var awkward = append(strings.Split(" \t\n\r\v\f\x01\x1b\x7f!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", ""),
	"a", "b", "A", "1", "ab", "a=", "a=b", "a+=", "a.b", "--a=", "-a", "--", "--%", "~/", "=~", ":~", "{a,b}", "{1..3}", "[ab]",
	"$a", "${a}", "$(a)", "$'a'", "!!", "''", `""`, `\\`, `\"`, `'\''`, `\n`, "\\\n", "\r\n", "`n", "$([char]0x41)", "%a%", "<#", "#>",
	"time", "if", "in", "end", "é", "Ñ", "Ã", "日本", "😀", "‘", "’", "‚", "‛", "“", "”", "„", "–",
	"\u0081", "\u0085", "\u00a0", "\u2003", "\u2028", "\u3000", "\ufeff", "\ufffd", "\uffff", "\U0010ffff")

// A generator makes the same test input on every run.
type generator struct{ *rand.Rand }

func seeded(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 0))} }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// text returns up to most pieces.
func (g generator) text(pieces []string, most int) string {
	var b strings.Builder
	for range g.IntN(most + 1) {
		b.WriteString(g.pick(pieces...))
	}
	return b.String()
}

func (g generator) word() string { return g.text(awkward, 5) }

// argv returns from 1 to most awkward words.
func (g generator) argv(most int) []string {
	argv := make([]string, 1+g.IntN(most))
	for i := range argv {
		argv[i] = g.word()
	}
	return argv
}

// shellLine returns a command p, with arguments that are quoted in many ways, right and wrong.
func (g generator) shellLine() string {
	line := g.pick("", "", "", "\n", " \t", "# a\\\n", "\\\n", "\\\n\n") + g.pick("p", "p", `'p'`, `\p`, "p\\\n") + " "
	for range 1 + g.IntN(6) {
		switch g.IntN(8) {
		case 0:
			line += "'" + g.text(awkward, 3) + "'"
		case 1, 2:
			line += `"` + g.text(awkward, 3) + `"`
		case 3:
			line += `\` + g.pick(awkward...)
		case 4:
			line += g.pick(" ", " ", "\t", "\\\n", " \\\n", " #", "\n", `""`, "''", "=", "~", "$", ":")
		default:
			line += g.pick(awkward...)
		}
	}
	return line
}

// windowsLine returns a command line that is dense in quotes and backslashes.
func (g generator) windowsLine() string {
	program := g.pick("a", `C:\a\`, `"a b"`, `"a b\"`, `"a"b`, `a"b c"`, `""`, " a")
	return program + " " + g.text([]string{`"`, `"`, `\`, `\`, " ", " ", "\t", "a", "é", "😀", "'", "\v", "\u00a0", "\n"}, 12)
}

// powerShellArray returns an array that is laid out in many ways, right and wrong.
func (g generator) powerShellArray() string {
	gaps := []string{" ", "\t", "\n", "\r\n", "\r", ",", ",", ",", ";", "`\n", "`\r\n", "# 'a',\n", "#\r", "<# 'a'\n#>", "<#>#>"}
	text := g.text(gaps, 1) + "@(" + g.text(gaps, 2)
	for range g.IntN(4) {
		text += g.powerShellString() + g.text(gaps, 3)
	}
	return text + ")" + g.text(gaps, 1)
}

func (g generator) powerShellString() string {
	quotes := []string{"'", "'", "‘", "’", "‚", "‛"}
	if g.IntN(2) == 0 {
		quotes = []string{`"`, `"`, "“", "”", "„"}
	}
	text := g.text(awkward, 2) + g.pick("", "", g.pick(quotes...)+g.pick(quotes...), "`"+g.pick(awkward...), "`t", "$", "$ ")
	return g.pick(quotes...) + text + g.text(awkward, 1) + g.pick(quotes...)
}
