package shells

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubeletargs/kubeletargs/internal/conformance/programs"
	"github.com/kubeletargs/kubeletargs/shellquote"
)

// isPlain reports whether a parser other than ours finds only words in line. No
// generated text reaches a real shell without that.
func isPlain(line string) bool {
	_, err := plainWords(line, syntax.LangBash)
	return err == nil
}

// checkSamples runs the samples, each a call of p, as one script.
func (sh shell) checkSamples(t *testing.T, samples []sample, env ...string) {
	t.Helper()
	var script strings.Builder
	script.WriteString(sh.printer())
	for _, s := range samples {
		if !isPlain(s.text) {
			t.Fatalf("%+q is not plain words", s.text)
		}
		script.WriteString(s.text + "\n\n")
	}
	stdout, stderr, err := sh.run(t, script.String(), env...)
	if err != nil || stderr != "" {
		t.Errorf("%v: %.500q", err, stderr)
	}
	compare(t, samples, stdout)
}

// checkLocales is checkSamples in a UTF-8 locale and in the C locale.
func checkLocales(t *testing.T, samples []sample) {
	t.Helper()
	eachShell(t, func(t *testing.T, sh shell) {
		sh.checkSamples(t, samples)
		if slices.Equal(sh, yash) {
			sh.checkSamples(t, slices.DeleteFunc(slices.Clone(samples), notASCII), "LC_ALL=C")
		} else {
			sh.checkSamples(t, samples, "LC_ALL=C")
		}
	})
}

func notASCII(s sample) bool {
	return strings.ContainsFunc(s.text, func(r rune) bool { return r > 0x7f })
}

func joined(seed uint64, n int) []sample {
	g, samples := seeded(seed), make([]sample, n)
	for i := range samples {
		argv := g.argv(6)
		samples[i] = sample{must(shellquote.Join(append([]string{"p"}, argv...))), argv}
	}
	return samples
}

// evaluated returns the samples, each quoted as one word for eval.
func evaluated(t *testing.T, samples []sample) (nested []sample) {
	t.Helper()
	for _, s := range samples {
		if !isPlain(s.text) {
			t.Fatalf("%+q is not plain words", s.text)
		}
		nested = append(nested, sample{"eval " + must(shellquote.Quote(s.text)), s.want})
	}
	return nested
}

func TestShellsReadJoin(t *testing.T) { checkLocales(t, joined(3, 5000)) }

func TestShellsReadNestedQuoting(t *testing.T) {
	checkLocales(t, evaluated(t, evaluated(t, evaluated(t, joined(4, 1000)))))
}

func TestShellsReadEveryShortBareWord(t *testing.T) {
	words := []string{""}
	for i := 0; len(words[i]) < 4; i++ {
		for _, c := range "a1%+,-./:=@_" {
			words = append(words, words[i]+string(c))
		}
	}
	var samples []sample
	for argv := range slices.Chunk(words, 12) {
		samples = append(samples, sample{must(shellquote.Join(append([]string{"p"}, argv...))), argv})
	}
	checkLocales(t, samples)
}

func TestShellsPassTheLongestWord(t *testing.T) {
	word := strings.Repeat("a' ", 131071/3) + "a"
	line := must(shellquote.Join([]string{programs.Path(t, "printf"), `%s\0`, mark, word}))
	eachShell(t, func(t *testing.T, sh shell) { sh.checkSamples(t, []sample{{line, []string{word}}}) })
}

func TestShellsAgreeWithSplit(t *testing.T) {
	var samples []sample
	for _, line := range mvdanMisreads {
		samples = append(samples, sample{line, must(shellquote.Split(line))[1:]})
	}
	lines := len(samples)
	for g := seeded(5); len(samples) < 10000; lines++ {
		line := g.shellLine()
		if argv, err := shellquote.Split(line); err == nil {
			samples = append(samples, sample{line, argv[1:]})
		}
	}
	t.Logf("Split accepts %d of %d lines", len(samples), lines)
	t.Run("in a script", func(t *testing.T) { checkLocales(t, samples) })
	t.Run("at the end of the text", func(t *testing.T) { checkLocales(t, evaluated(t, samples)) })
}

// Each word here is syntax to some shell, and is no shell's builtin.
func TestQuotedFirstWordRunsThatProgram(t *testing.T) {
	words := strings.Fields(`! ]] { } case do done elif else esac fi for if in then until while
		coproc function namespace select time end foreach nocorrect repeat nohup run-help which-command
		A=b a+=b a.b=c .a=b 1=b +=a =a é=b a: a.b: _: # ~ a[1]=b`)
	bin := t.TempDir()
	var samples []sample
	for _, word := range words {
		write(t, bin, word, "#!/bin/sh\n"+`printf '%s\000' `+mark+` "${0##*/}" "$@"`)
		samples = append(samples, sample{must(shellquote.Join([]string{word, "x"})), []string{word, "x"}})
	}
	eachShell(t, func(t *testing.T, sh shell) { sh.checkSamples(t, samples, "PATH="+bin) })
}

// With an empty PATH, a first word that is read as a name gives the status 127.
// One that is syntax gives another, or lets the p after it run.
func TestFirstWordIsOnlyAName(t *testing.T) {
	var samples []sample
	g, names := seeded(6), strings.Fields("a A 1 _ . : = + - , @ % é time")
	for len(samples) < 600 {
		word := g.pick(g.word(), g.text(names, 4))
		if strings.Contains(word, "/") || strings.HasPrefix(word, "%") || slices.Contains([]string{"", ".", "..", ":", "[", "[[", "-"}, word) {
			continue // a path, a job or a builtin
		}
		line := must(shellquote.Quote(word)) + " p"
		if _, err := shellquote.Split(word); err == nil && !strings.ContainsAny(word, " \t\n#\\'\"") {
			line = word + " p" // which Split says needs no quotes
		}
		if !isPlain(line) {
			t.Fatalf("%+q is not plain words", line)
		}
		samples = append(samples, sample{line, []string{"127"}})
	}
	eachShell(t, func(t *testing.T, sh shell) {
		script := sh.printer()
		for _, s := range samples {
			script += s.text + "\np $?\n"
		}
		stdout, _, _ := sh.run(t, script)
		compare(t, samples, stdout)
	})
}

func TestYashRunsNothingThatItCannotRead(t *testing.T) {
	for locale, line := range map[string]string{
		"C":       must(shellquote.Join([]string{"p", "a", "é", "b"})),
		"C.UTF-8": "p a '\xff' b", // which is why Join refuses it
	} {
		if stdout, _, err := yash.run(t, yash.printer()+line, "LC_ALL="+locale); err == nil || stdout != "" {
			t.Errorf("%s: %+q prints %q, with error %v", locale, line, stdout, err)
		}
	}
}
