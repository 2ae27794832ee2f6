package units

import (
	"path"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// specifiers are the letters that systemd expands after a percent sign. Any
// other letter or digit there is an error, and any other byte is left alone.
const specifiers = "aAbBcCdEfgGhHiIjJlLmMnNopPqrRsStTuUvVwWyY"

const (
	namingSpecifiers = "HlmiInN"    // those that name the machine or the unit's instance
	folderSpecifiers = "CdEhLStTVY" // those for an absolute path
)

// startsMeantSpecifier reports whether a text starts with a naming specifier, or with one for a folder and then
// a slash. Any other is as likely to be a verb of printf, such as %d, or percent-encoded text, such as %C3.
func startsMeantSpecifier(s string) bool {
	return strings.Contains(namingSpecifiers, s[1:2]) || startsFolderSpecifier(s)
}

func startsFolderSpecifier(s string) bool {
	return startsSpecifier(s) && strings.Contains(folderSpecifiers, s[1:2]) && strings.HasPrefix(s[2:], "/")
}

// HasStrayPercent reports whether a word has a specifier that is more likely a percentage, as in 50%d, or percent-encoded text.
func HasStrayPercent(word string) bool {
	isHex := func(b byte) bool { return strings.IndexByte("0123456789abcdefABCDEF", b) >= 0 }
	for i := range len(word) {
		if !startsSpecifier(word[i:]) || startsMeantSpecifier(word[i:]) {
			continue
		}
		if i > 0 && '0' <= word[i-1] && word[i-1] <= '9' || i+2 < len(word) && isHex(word[i+1]) && isHex(word[i+2]) {
			return true
		}
	}
	return false
}

// specifier returns what the system's manager puts for %c in a file, if that can be known.
func (s *service) specifier(file string, c byte) (string, bool) {
	if s.alone() {
		return "", false
	}
	name := s.name
	if file == s.files[0].name { // systemd reads it before it learns that a name is an alias
		name = s.asked
	}
	switch c {
	case 'n':
		return name.String(), true
	case 'N':
		return strings.TrimSuffix(name.String(), serviceSuffix), true
	case 'p':
		return name.prefix, true
	case 'i':
		return name.instance, true
	case 'j':
		return name.prefix[strings.LastIndexByte(name.prefix, '-')+1:], true
	case 'P', 'I', 'J':
		escaped, _ := s.specifier(file, c-'A'+'a')
		return unescapeUnitName(escaped)
	case 'f':
		return name.path()
	case 'y':
		return "/" + s.files[0].name, true
	case 'Y':
		return path.Dir("/" + s.files[0].name), true
	case 'd':
		return "/run/credentials/" + name.String(), true
	}
	return fixedSpecifiers[c], fixedSpecifiers[c] != ""
}

var fixedSpecifiers = [256]string{
	'C': "/var/cache", 'E': "/etc", 'L': "/var/log", 'S': "/var/lib", 't': "/run",
	'h': "/root", 'u': "root", 'g': "root", 'U': "0", 'G': "0",
}

func startsSpecifier(s string) bool {
	return len(s) > 1 && s[0] == '%' && (s[1] == '%' || chars.Alnum.Has(s[1]))
}

// specify expands the specifiers of w, a word of line. The first that has no known value is an Unresolved
// problem, unless it is evidently meant and has a stand-in. With any other stand-in, that problem is strict.
// One that systemd refuses is a Syntax problem.
func (s *service) specify(line text, w word) (text, *kubeletargs.Problem) {
	if !strings.Contains(w.s, "%") {
		return w.text, nil
	}
	fault := func(code kubeletargs.Code, specifier, format string) *kubeletargs.Problem {
		written := strings.ReplaceAll(line.s[w.start:w.end], "%%", "..")
		p := line.problem(code, w.start+max(strings.Index(written, specifier), 0), format, specifier)
		return &p
	}
	var b strings.Builder
	var unknown *kubeletargs.Problem
	b.Grow(len(w.s))
	out, breaks := w.slice(0, 0), w.breaks
	for i := 0; i < len(w.s); i++ {
		for ; len(breaks) > 0 && breaks[0].offset <= i; breaks = breaks[1:] {
			out.breaks = append(out.breaks, lineBreak{b.Len(), breaks[0].line})
		}
		if !startsSpecifier(w.s[i:]) {
			b.WriteByte(w.s[i])
			continue
		}
		i++
		value, known := s.specifier(line.file, w.s[i])
		switch specifier := w.s[i-1 : i+1]; {
		case specifier == "%%":
			value = "%"
		case !strings.Contains(specifiers, specifier[1:]):
			return w.text, fault(kubeletargs.Syntax, specifier, `%q is not a specifier (a percent sign is written "%%%%")`)
		case !known && s.hasUnknownSpecifiers && startsMeantSpecifier(w.s[i-1:]):
			value = s.standIn(specifier)
		case !known:
			value = specifier
			if unknown == nil {
				unknown = fault(kubeletargs.Unresolved, specifier, `the value of the specifier %q cannot be known from here (a percent sign is written "%%%%")`)
			}
			if s.hasUnknownSpecifiers {
				value, unknown.Strict = s.standIn(specifier), true
			}
		default:
			if s.specified += len(value); s.specified > report.MaxText {
				s.refused = true
				return w.text, fault(kubeletargs.Limit, specifier, "with %q, specifiers expand to more than the limit of 1 MiB")
			}
		}
		b.WriteString(value)
	}
	out.s = b.String()
	return out, unknown
}
