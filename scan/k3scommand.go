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
	for i, word := range words {
		program := path.Base(word.Text)
		readsPipe := i+1 == len(words) || words[i+1].Text == "-" || words[i+1].Text == "-s"
		switch {
		case isK3s(program):
			sh.judgeK3sOptions(word.Line, fields[i+1:])
			return
		case strings.HasSuffix(program, "install.sh"), readsPipe && (program == "sh" || program == "bash"):
			sh.judgeK3sOptions(word.Line, append(sh.k3sExec(call), fields[i+1:]...))
			return
		}
	}
}

// k3sExec returns the words of INSTALL_K3S_EXEC for a call. It returns none if the value has quotes:
// install.sh escapes its punctuation and evaluates it, which leaves the backslashes within those.
func (sh *script) k3sExec(call *syntax.CallExpr) []value {
	const name = "INSTALL_K3S_EXEC"
	exec, _ := sh.variable(name)
	exec = slices.Clone(exec)
	delete(sh.variables, name) // so that it is judged once, however many scripts are piped to a shell
	for _, a := range call.Assigns {
		if a.Name.Value == name {
			exec = sh.expand(a.Value)
		}
	}
	if strings.ContainsAny(exec.String(), `'"`) {
		return nil
	}
	for i := range exec {
		exec[i].splits = true
	}
	return exec.split()
}

func (sh *script) judgeK3sOptions(line int, fields []value) {
	if sh.judgeK3sArguments(sh.text, line, wordsOf(fields)) {
		sh.markJudged(fields)
	}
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
