package k3s

import (
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// execVariable holds words that k3s's install.sh puts before its own arguments.
const execVariable = "INSTALL_K3S_EXEC"

// readCall reads the options for kubelet in a call of k3s or RKE2, or of k3s's install.sh, which a shell may read from a pipe.
func readCall(t source.Text, call source.Call) (installer.Invocation, bool) {
	words := source.Words(call.Args)
	start, isInstalling := indexArguments(words)
	if start < 0 {
		return installer.Invocation{}, false
	}
	var r report.Report
	args := words[start:]
	if isInstalling {
		args = slices.Concat(execWords(call, words[:start], &r), args)
	}

	file := optionsAsFile(t, args, &r)
	reading := readConfigs(installer.Object{Text: t}, file)
	reading.Problems = append(reading.Problems, r.Problems()...)
	return installer.Invocation{Name: "k3s or RKE2 command", Format: format, Reading: reading}, file.Children != nil || r.Failed()
}

// indexArguments returns the index of the first argument for k3s, RKE2 or install.sh, or -1, and whether it is for install.sh.
func indexArguments(words []kubeletargs.Word) (start int, isInstalling bool) {
	program := installer.IndexProgram(words)
	if shell := slices.IndexFunc(words, func(w kubeletargs.Word) bool { return installer.IsShell(w.Text) }); shell >= 0 {
		rest := words[shell+1:]
		readsPipe := len(rest) == 0 || rest[0].Text == "-" || rest[0].Text == "-s"
		if readsPipe && (program < 0 || program > shell) {
			return shell + 1, true
		}
	}
	if program < 0 {
		return -1, false
	}
	switch name := path.Base(words[program].Text); {
	case name == "k3s", name == "rke2":
		return program + 1, false
	case name == "install.sh", strings.Contains(name, "k3s") && strings.Contains(name, "install"):
		return program + 1, true
	}
	return -1, false
}

// execWords returns the words of INSTALL_K3S_EXEC for a call, which the given words come before. It
// warns instead if one of those sets it, or if the value has quotes: install.sh escapes its
// punctuation and evaluates it, which leaves the backslashes within those.
func execWords(call source.Call, before []kubeletargs.Word, r *report.Report) []kubeletargs.Word {
	exec := call.Env[execVariable]
	unread := exec.Word()
	isReadable := !strings.ContainsAny(unread.Text, `'"`)
	for _, word := range before {
		if strings.HasPrefix(word.Text, execVariable+"=") {
			unread, isReadable = word, false
		}
	}
	if isReadable {
		return source.Words(exec.Unquoted().Split())
	}
	if slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(unread.Text, sign) }) {
		r.Add(report.NotJudged(unread.Source, "this "+execVariable+" is not read, so its options were not judged"))
	}
	return nil
}

// optionsAsFile returns the config file that has the keys of the options for kubelet, which k3s takes for the same.
func optionsAsFile(t source.Text, args []kubeletargs.Word, r *report.Report) document.Node {
	file := document.Node{Kind: document.Map}
	for i, arg := range args {
		option, item, hasValue := strings.Cut(arg.Text, "=")
		mayBeValue := i > 0 && strings.HasPrefix(args[i-1].Text, "--") && !strings.Contains(args[i-1].Text, "=")
		if t.IsUnknown(arg.Text) && !mayBeValue {
			r.Add(report.StandsFor(arg.Source, "options of k3s"))
		}
		key := strings.TrimPrefix(strings.TrimPrefix(option, "-"), "-") // Go's package flag takes one dash or two
		if key == option || !isKubeletKey(key) {
			continue
		}
		if !hasValue && i+1 < len(args) {
			arg, item = args[i+1], args[i+1].Text
		}
		// Only an entry of kubelet-arg may have dashes. The next option is not shown, since it may be k3s's token.
		if !hasValue && key != Args && strings.HasPrefix(item, "-") {
			r.Add(installer.Dropped(args[i].Source, option+" has no value, so k3s would take the next option for it"))
			continue
		}

		if file.Find(key) < 0 {
			file.Children = append(file.Children, document.Node{Kind: document.List, Key: key, Source: arg.Source})
		}
		list := &file.Children[file.Find(key)]
		list.Children = append(list.Children, document.Node{Kind: document.Scalar, Text: item, Source: arg.Source})
	}
	return file
}
