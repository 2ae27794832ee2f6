package report

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
)

// This file is the one place that decides what output may show of the input.
// Names, such as those of flags, keys and variables, are shown. A value is shown
// only if it is public: known to be that of a kubelet setting that is not secret.
// All else is given by its file and line.

// Hidden stands for a value that may be secret.
const Hidden = "(hidden)"

// Shown returns a value as people may see it.
func Shown(value string, public bool) string {
	if value == "" || public && !runsOn(value) {
		return value
	}
	return Hidden
}

// ShownUnder is [Shown] for the value of a key, which may itself be where other text was glued on.
func ShownUnder(key, value string, public bool) string {
	return Shown(value, public && !hasGluedFlag(key+"="))
}

// Foreign returns the problem of a reader that knows nothing of kubelet, such as
// systemd's or a shell's, without the text that it was found in.
func Foreign(p kubeletargs.Problem) kubeletargs.Problem {
	p.Text = ""
	return p
}

// WithoutText returns p with no excerpt, unless that is only the name of its flag.
func WithoutText(p kubeletargs.Problem) kubeletargs.Problem {
	if p.Text != "--"+p.Flag {
		p.Text = ""
	}
	return p
}

// Guard returns p, which is about the value, with nothing that may not be shown.
func Guard(p kubeletargs.Problem, value string, public bool) kubeletargs.Problem {
	if public && !runsOn(value) {
		return p
	}
	p.Key = ""
	return hide(p, value, "it may be secret")
}

// GuardUnder returns p without its value, which is or holds that of a key that does not belong in its map.
func GuardUnder(p kubeletargs.Problem, key, value string) kubeletargs.Problem {
	p.Key = KeyName(p.Key)
	return hide(p, value, "the key "+Quote(key)+" does not belong here")
}

// hide returns p with nothing of the value in it. If the cause has to go for that, the new one gives the reason.
func hide(p kubeletargs.Problem, value, reason string) kubeletargs.Problem {
	p = WithoutText(p)
	p.Fix = ""
	// Input reaches a message only through Quote and Char, which put it in quotes.
	if !strings.Contains(p.Cause, `"`) {
		return p
	}
	switch {
	case strings.Contains(value, " --"):
		p.Cause = "the value holds a space and another flag, as if two flags had been joined into one argument"
	case p.Code == kubeletargs.LiteralQuote:
		p.Cause = "the value has a literal quote, which no shell removed"
	case strings.ContainsAny(value, "\r\n"):
		p.Cause = "the value holds a line end"
	case p.Code == kubeletargs.CannotCarry:
		p.Cause = "the value has a character that this route would change"
	default:
		p.Cause = "the value is not valid"
	}
	p.Cause += " (it is not shown, since " + reason + ")"
	return p
}

// runsOn reports whether a public value may have taken in something that is not
// its own: a further line, flag, comment or variable, or a URL's password or query.
func runsOn(value string) bool {
	if strings.ContainsAny(strings.TrimSpace(value), "\r\n") || hasUserInfo(value) || hasQuery(value) || hasGluedFlag(value) {
		return true
	}
	isFirst := true
	for word := range strings.FieldsSeq(value) {
		if !isFirst && startsSomethingElse(strings.TrimLeft(word, `"'`)) {
			return true
		}
		isFirst = false
	}
	return false
}

func startsSomethingElse(word string) bool {
	name := word[:chars.Name.Span(word)]
	assigns := name != "" && strings.HasPrefix(word[len(name):], "=")
	isVariable := assigns && (name == strings.ToUpper(name) || strings.Contains(name, "_"))
	return isVariable || strings.HasPrefix(word, "-") || strings.HasPrefix(word, "#")
}

// hasUserInfo reports whether the value may hold a user and a password, as a URL does.
func hasUserInfo(value string) bool {
	_, afterColon, _ := strings.Cut(value, ":")
	_, host, found := strings.Cut(afterColon, "@")
	return found && !strings.HasPrefix(host, "sha256:") // which is an image's digest
}

// hasGluedFlag reports whether a flag of several words, as each secret one is, stands within the value.
func hasGluedFlag(value string) bool {
	_, rest, _ := strings.Cut(value, "--")
	for part := range strings.SplitSeq(rest, "--") {
		name := part[:chars.Name.Span(part)]
		if strings.ContainsAny(name, "-_") && strings.HasPrefix(part[len(name):], "=") {
			return true
		}
	}
	return false
}

// KeyName returns a map's key for a message. One that was typed so that it runs on
// into its value, which may be secret, is cut short.
func KeyName(key string) string {
	name := strings.TrimSpace(key)
	if i := strings.IndexAny(name, "=: \t\n"); i >= 0 {
		return name[:i+1] + "..."
	}
	return key
}

// hasQuery reports whether a value holds a URL with a query, in which tokens are often passed.
func hasQuery(value string) bool {
	_, url, isURL := strings.Cut(value, "://")
	return isURL && strings.Contains(url, "?")
}
