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
	bracedIn map[string]string // the first file that has the name in braces
}

// Add adds the units in a file. It parses nothing, since a unit may lie in any text within another.
func (u *Units) Add(file, text string) {
	_, commands, _ := strings.Cut(text, "ExecStart")
	if u.isSplit == nil {
		u.isSplit, u.bracedIn = map[string]bool{}, map[string]string{}
	}
	for _, reference := range strings.Split(commands, "$")[1:] {
		rest, isBraced := strings.CutPrefix(reference, "{")
		name := rest[:nameEnd(rest, 0)]
		if isBraced {
			u.bracedIn[name] = cmp.Or(u.bracedIn[name], file)
		} else {
			u.isSplit[name] = true
		}
	}
}

// objection returns why a place must keep its last flag, or "".
func (u Units) objection(place Place) Reason {
	switch name := place.Variable; {
	case name == "":
		return ""
	case u.bracedIn[name] != "":
		return Reason("its variable would be blank, and " + u.bracedIn[name] + " has that in braces, which then give kubelet an empty argument")
	case u.isSplit[name], place.HasInstallersUnit:
		return ""
	}
	return mayBeInBraces
}
