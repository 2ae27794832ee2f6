package upgrade

import (
	"cmp"
	"iter"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
)

// Units holds how units and scripts expand their variables. Of a blank one, systemd makes no argument if it is written $NAME.
// It makes an empty one, which kubelet refuses, of ${NAME}, and so does a shell of either in double quotes.
// Which unit a variable's file is for is not known, so an edit keeps to all of them. The zero Units has none.
type Units struct {
	isSplit map[string]bool
	wholeIn map[string]string // the first file that may make one argument of the name
}

// Add adds the commands in a text of a file. It parses nothing, since they may lie in a text of any language.
func (u *Units) Add(file, text string) {
	if u.isSplit == nil {
		u.isSplit, u.wholeIn = map[string]bool{}, map[string]string{}
	}
	_, units, _ := strings.Cut(text, "ExecStart")
	for r := range referencesIn(units) {
		if r.isBraced || r.isQuoted {
			u.wholeIn[r.name] = cmp.Or(u.wholeIn[r.name], file)
		} else {
			u.isSplit[r.name] = true
		}
	}
	for r := range referencesIn(afterProgram(text)) {
		if r.isQuoted {
			u.wholeIn[r.name] = cmp.Or(u.wholeIn[r.name], file)
		}
	}
}

// afterProgram returns what follows the first word that ends in "kubelet".
func afterProgram(text string) string {
	for found := true; found; {
		if _, text, found = strings.Cut(text, "kubelet"); strings.IndexAny(text, spaces+`"'\`) == 0 {
			break
		}
	}
	return text
}

// A reference is a variable at the start of a word.
type reference struct {
	name     string
	isBraced bool
	isQuoted bool // it stands alone in double quotes
}

// referencesIn yields those of a text. An outer text may have escaped their quotes and signs, or doubled the signs.
func referencesIn(text string) iter.Seq[reference] {
	return func(yield func(reference) bool) {
		parts := strings.Split(strings.ReplaceAll(text, "$$", "$"), "$")
		for i, part := range parts[1:] {
			rest, isBraced := strings.CutPrefix(part, "{")
			name := rest[:nameEnd(rest, 0)]
			before, after := strings.TrimRight(parts[i], `\`), strings.TrimLeft(rest[len(name):], `}\`)
			isQuoted := strings.HasSuffix(before, `"`) && strings.HasPrefix(after, `"`)

			head := strings.TrimRight(before, `"'\`)
			startsWord := head == "" || strings.TrimRight(head, spaces) != head
			if startsWord && !yield(reference{name: name, isBraced: isBraced, isQuoted: isQuoted}) {
				return
			}
		}
	}
}

// objectionToEdit returns why one text must not become another, or "". That holds even
// if the file's own command was read with it, since a drop-in may replace the command.
func (u Units) objectionToEdit(before, after string) Reason {
	had := map[string]int{}
	for _, name := range u.blanksIn(before) {
		had[name]++
	}
	for _, name := range u.blanksIn(after) {
		if had[name]--; had[name] < 0 {
			return u.objectionToBlank(name)
		}
	}
	return ""
}

// blanksIn returns the name of each assignment that leaves a variable blank of which a command may make one argument.
func (u Units) blanksIn(text string) (names []string) {
	start := 0
	for at := range len(text) {
		if chars.Word.Has(text[at]) {
			continue
		}
		if name := text[start:at]; text[at] == '=' && u.wholeIn[name] != "" && startsBlank(text[at+1:]) {
			names = append(names, name)
		}
		start = at + 1
	}
	return names
}

// startsBlank reports whether no flag starts a text that follows an equals sign.
func startsBlank(value string) bool {
	return !strings.HasPrefix(strings.TrimLeft(value, spaces+`"'\`), "--")
}

func (u Units) objectionToBlank(name string) Reason {
	return Reason("its variable would be blank, and " + u.wholeIn[name] + " has that in braces or quotes, which may then give kubelet an empty argument")
}

// objection returns why a place must keep its last flag, or "".
func (u Units) objection(place Place) Reason {
	switch name := place.Variable; {
	case name == "":
		return ""
	case u.wholeIn[name] != "":
		return u.objectionToBlank(name)
	case u.isSplit[name], place.HasInstallersUnit:
		return ""
	}
	return mayBeInBraces
}
