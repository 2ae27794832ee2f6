package kubeadm

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// throughKubeadm returns the value that kubelet gets, and whether it gets one word.
// Kubeadm's WriteKubeletArgsToFile joins all flags, unquoted, into one Go string
// literal in an environment file, and systemd reads and splits that.
func throughKubeadm(value string) (string, bool) {
	words, err := systemd.ParseEnvironmentFile("V", "V="+strconv.Quote("="+value+" next"))
	if err != nil || len(words) != 2 || words[1].Text != "next" {
		return "", false
	}
	return words[0].Text[len("="):], true
}

// indexAltered returns the offset of the first character that does not survive
// [throughKubeadm], or -1. Systemd splits at a space, takes quotes and backslashes
// for syntax, and does not undo Go's escapes for what cannot be printed.
func indexAltered(value string) int {
	for i, r := range value {
		isInvalid := r == utf8.RuneError && !strings.HasPrefix(value[i:], string(utf8.RuneError))
		if r == ' ' || r == '"' || r == '\'' || r == '\\' || isInvalid || !strconv.IsPrint(r) {
			return i
		}
	}
	return -1
}

// withoutQuotes returns a value that has quotes as kubelet gets it, and whether
// systemd removes pairs of quotes and nothing else.
func withoutQuotes(value string) (string, bool) {
	if !strings.ContainsAny(value, `"'`) || hole.IndexJinja(value) >= 0 {
		return "", false
	}
	arrived, ok := throughKubeadm(value)
	return arrived, ok && dropQuotes(arrived) == dropQuotes(value) && arrived != value
}

func dropQuotes(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, `"`, ""), "'", "") }

// altered returns the problem of an argument that would not reach kubelet as it is.
func altered(arg Arg) (kubeletargs.Problem, bool) {
	p := kubeletargs.Problem{Code: kubeletargs.CannotCarry, Source: arg.Source, Flag: arg.Name}
	jinja := hole.IndexJinja(arg.Value)
	changed := indexAltered(arg.Value)
	switch {
	case jinja >= 0:
		p.Offset = jinja
		p.Cause = "the " + report.Quote(arg.Value[jinja:][:2]) + " in the value is Jinja to cloud-init, and text " +
			"on any other route; it is a placeholder only in a template, or in an object for cloud-init"
	case changed < 0:
		return p, false
	default:
		p.Offset = changed
		p.Cause = "kubeadm does not quote values, so systemd would split or change this one at " +
			report.Char(arg.Value[p.Offset:])
	}
	if setting.Lookup(arg.Name).Shown(arg.Value) == arg.Value {
		p.Text = arg.Value
		p.Fix = likelyMeant(arg)
	}
	return p, true
}

// likelyMeant returns the value without its quotes and the spaces that kubelet
// would trim, if that survives.
func likelyMeant(arg Arg) string {
	g := setting.Lookup(arg.Name).Grammar
	canonical, err := g.Read(dropQuotes(arg.Value))
	if err != nil {
		return ""
	}
	fix := g.Write(canonical)
	if indexAltered(fix) >= 0 || hole.IndexJinja(fix) >= 0 {
		return ""
	}
	return fix
}
