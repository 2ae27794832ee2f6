package upgrade

import (
	"cmp"
	"strings"
)

// Units holds how units expand their variables. Of a blank one, systemd makes no argument if it is written $NAME,
// and an empty one, which kubelet refuses, if it is written ${NAME}. Which unit a variable's file is for is not
// known, so an edit keeps to all of them. The zero Units has none.
type Units struct {
	isSplit  map[string]bool
	bracedIn map[string]string // the first file that has the name in braces at the start of a word
}

// Add adds the units in a file. It parses nothing, since a unit may lie in any text within another.
func (u *Units) Add(file, text string) {
	_, commands, _ := strings.Cut(text, "ExecStart")
	if u.isSplit == nil {
		u.isSplit, u.bracedIn = map[string]bool{}, map[string]string{}
	}
	parts := strings.Split(commands, "$")
	for i, reference := range parts[1:] {
		rest, isBraced := strings.CutPrefix(reference, "{")
		name := rest[:nameEnd(rest, 0)]
		head := strings.TrimRight(parts[i], `"'\`) // an outer text may escape the sign, or double it
		switch startsWord := head == "" || strings.TrimRight(head, spaces) != head; {
		case !startsWord:
		case isBraced:
			u.bracedIn[name] = cmp.Or(u.bracedIn[name], file)
		default:
			u.isSplit[name] = true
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

// blanksIn returns the name of each assignment that leaves a variable blank which a unit has in braces.
func (u Units) blanksIn(text string) (names []string) {
	start := 0
	for at := range len(text) {
		if isInName(text[at]) {
			continue
		}
		if name := text[start:at]; text[at] == '=' && u.bracedIn[name] != "" && startsBlank(text[at+1:]) {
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
	return Reason("its variable would be blank, and " + u.bracedIn[name] + " has that in braces, which then give kubelet an empty argument")
}

// objection returns why a place must keep its last flag, or "".
func (u Units) objection(place Place) Reason {
	switch name := place.Variable; {
	case name == "":
		return ""
	case u.bracedIn[name] != "":
		return u.objectionToBlank(name)
	case u.isSplit[name], place.HasInstallersUnit:
		return ""
	}
	return mayBeInBraces
}
