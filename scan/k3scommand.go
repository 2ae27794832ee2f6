package scan

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
)

func isK3s(program string) bool { return path.Base(program) == "k3s" || path.Base(program) == "rke2" }

// readK3sCall judges the options for kubelet in a call of k3s or RKE2, or of k3s's install.sh, which a
// shell may read from a pipe. That script puts the words of INSTALL_K3S_EXEC before its arguments.
func (sh *script) readK3sCall(call *syntax.CallExpr, fields []value) {
	words := wordsOf(fields)
	i := slices.IndexFunc(words, func(w kubeletargs.Word) bool { return !runsNextWord(w.Text) })
	if i < 0 {
		return
	}
	isShell := func(w kubeletargs.Word) bool { return path.Base(w.Text) == "sh" || path.Base(w.Text) == "bash" }
	if isShell(words[i]) && i+1 < len(words) && isK3sInstaller(words[i+1].Text) {
		i++
	}
	readsPipe := isShell(words[i]) && (i+1 == len(words) || words[i+1].Text == "-" || words[i+1].Text == "-s")
	var exec []value
	switch {
	case isK3sInstaller(words[i].Text) || readsPipe:
		exec = sh.k3sExec(call, words[:i])
	case !isK3s(words[i].Text):
		return
	}
	args := slices.Concat(exec, fields[i+1:])
	if sh.judgeK3sArguments(sh.text, words[i].Line, wordsOf(args)) {
		sh.markJudged(args)
	}
}

// runsNextWord reports whether a word at the start of a command leaves the choice of program to those after it.
func runsNextWord(word string) bool {
	isOptionOrVariable := strings.HasPrefix(word, "-") || strings.Contains(word, "=")
	return isOptionOrVariable || slices.Contains([]string{"sudo", "exec", "env", "nohup", "time"}, path.Base(word))
}

func isK3sInstaller(program string) bool {
	name := path.Base(program)
	return name == "install.sh" || strings.Contains(name, "k3s") && strings.Contains(name, "install")
}

// k3sExec returns the words of INSTALL_K3S_EXEC for a call, which the given words come before.
// It warns instead if one of those sets it, or if the value has quotes: install.sh escapes its
// punctuation and evaluates it, which leaves the backslashes within those.
func (sh *script) k3sExec(call *syntax.CallExpr, before []kubeletargs.Word) []value {
	const name = "INSTALL_K3S_EXEC"
	exec, _, _ := sh.valueOfVariable(name)
	exec = slices.Clone(exec)
	sh.forget([]string{name}) // so that it is judged once, however many scripts are piped to a shell
	for _, a := range call.Assigns {
		if a.Name.Value == name {
			exec = sh.expand(a.Value)
		}
	}
	isReadable := !strings.ContainsAny(exec.String(), `'"`)
	for _, word := range before {
		if strings.HasPrefix(word.Text, name+"=") {
			exec, isReadable = value{{text: word.Text, line: word.Line}}, false
		}
	}
	if !isReadable {
		if installer.IndexMention(exec.String()) >= 0 {
			sh.notJudged(sh.text.site, sh.text.at(exec.line()), "in an "+name+" that is not read")
			sh.markJudged([]value{exec})
		}
		return nil
	}
	for i := range exec {
		exec[i].splits = true
	}
	return exec.split()
}

// judgeK3sArguments judges the arguments of a command on a line of t as the config file with
// the same keys, which k3s turns into options. It reports whether any of them is for kubelet.
func (s *scanner) judgeK3sArguments(t text, line int, args []kubeletargs.Word) bool {
	file := document.Node{Kind: document.Map}
	var problems kubeletargs.Problems
	hasOurs := false
	for i, arg := range args {
		option, item, hasValue := strings.Cut(arg.Text, "=")
		mayBeValue := i > 0 && strings.HasPrefix(args[i-1].Text, "--") && !strings.Contains(args[i-1].Text, "=")
		if s.isToken(arg.Text) && !mayBeValue {
			const cause = "this expansion may give k3s flags for kubelet, which were not judged"
			problems = append(problems, installer.NotJudged(arg.Source, cause))
		}
		key, isOption := strings.CutPrefix(option, "--")
		if !isOption && strings.HasPrefix(option, "-") && installer.IsK3sKubeletKey(option[1:]) {
			problems = append(problems, installer.NotJudged(arg.Source, "this option has one dash, and was not judged"))
		}
		if !isOption || !installer.IsK3sKubeletKey(key) {
			continue
		}
		hasOurs = true
		if !hasValue && i+1 < len(args) {
			arg, item = args[i+1], args[i+1].Text
		}
		// Only an entry of kubelet-arg may have dashes. The next option is not shown, since it may be k3s's token.
		if !hasValue && key != installer.K3sArgs && strings.HasPrefix(item, "-") {
			cause := option + " has no value, so k3s would take the next option for it"
			problems = append(problems, kubeletargs.Problem{Code: kubeletargs.Dropped, Source: args[i].Source, Cause: cause})
			continue
		}
		if file.Find(key) < 0 {
			file.Children = append(file.Children, document.Node{Kind: document.List, Key: key, Source: arg.Source})
		}
		list := find(&file, key)
		list.Children = append(list.Children, document.Node{Kind: document.Scalar, Text: item, Source: arg.Source})
	}
	if hasOurs {
		reading := installer.ReadK3sFiles(s.mask, file)
		reading.Problems = append(reading.Problems, problems...)
		s.judge(t.called("k3s or RKE2 command"), t.at(line).Line, reading.Place(t.place))
	}
	return hasOurs
}
