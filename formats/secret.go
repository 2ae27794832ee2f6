package formats

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// parseWords is [flags.ParseWords]. The grammars know nothing of kubelet, so it is
// here that their problems lose, in place, what may show a secret of theirs or of
// the text around them.
func parseWords(words []kubeletargs.Word, problems kubeletargs.Problems, context string) (flags.Set, error) {
	if len(problems) == 0 {
		return flags.ParseWords(words)
	}
	secret, around := report.Secret(context), secretPieces(context)
	for i := range problems {
		p := &problems[i]
		if !secret && !report.Secret(p.Text) {
			continue
		}
		for _, piece := range slices.Concat(around, secretPieces(p.Text)) {
			p.Cause = strings.ReplaceAll(p.Cause, piece, report.Hidden)
		}
		p.Text = ""
	}
	return flags.ParseWords(words, problems...)
}

// secretPieces returns the first few words that follow a secret flag, up to the
// next flag or line. Unquoted, systemd takes such a word for a variable's name.
func secretPieces(text string) (pieces []string) {
	const few, shortest = 20, 6
	for line := range strings.Lines(text) {
		secret := false
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'=:,", r) }) {
			if word[0] == '-' {
				secret = report.Secret(word)
			} else if secret && len(word) >= shortest && len(pieces) < few {
				pieces = append(pieces, word)
			}
		}
	}
	return pieces
}

// hideSecrets hides the value of each secret flag, and the words up to the next flag.
func hideSecrets(words []kubeletargs.Word) []kubeletargs.Word {
	words = slices.Clone(words)
	secret := false
	for i, w := range words {
		isFlag := strings.HasPrefix(w.Text, "-")
		if secret = secret && !isFlag || report.Secret(w.Text); !secret {
			continue
		}
		if end := strings.IndexAny(w.Text, "= "); !isFlag {
			words[i].Text = report.Hidden
		} else if end >= 0 {
			words[i].Text = w.Text[:end+1] + report.Hidden
		}
	}
	return words
}
