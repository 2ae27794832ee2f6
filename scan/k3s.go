package scan

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

const k3sFile, k3sDropIns = "config.yaml", "config.yaml.d"

// k3sMainFile returns the config.yaml that a file is a drop-in of, or else the file.
func k3sMainFile(name string) string {
	if folder := path.Dir(name); path.Base(folder) == k3sDropIns && hasExtension(name, ".yaml", ".yml") {
		return strings.TrimSuffix(folder, ".d")
	}
	return name
}

// isK3sPath reports whether k3s or RKE2 reads the file at a path on a node.
func isK3sPath(name string) bool {
	main := k3sMainFile(name)
	return main == "/etc/rancher/k3s/"+k3sFile || main == "/etc/rancher/rke2/"+k3sFile
}

// isK3sConfig reports whether a document has one of k3s's keys for kubelet, or
// nearly has one beside another of its keys.
func isK3sConfig(n document.Node) bool {
	isOurs := func(field document.Node) bool { return installer.IsK3sKubeletKey(field.Key) }
	isKnown := func(field document.Node) bool { return installer.IsK3sKey(field.Key) }
	isNear := func(field document.Node) bool {
		ours := []string{installer.K3sArgs, installer.K3sLabels, installer.K3sTaints}
		return strings.Contains(field.Key, "-") && report.Nearest(field.Key, slices.Values(ours)) != ""
	}
	has := func(test func(document.Node) bool) bool { return slices.ContainsFunc(n.Children, test) }
	return n.Kind == document.Map && (has(isOurs) || has(isNear) && (has(isKnown) || len(n.Children) == 1))
}

// readK3sFiles judges a config file and its drop-ins as one place, and reports
// whether they are k3s's.
func (s *scanner) readK3sFiles(texts []text) bool {
	var files []document.Node
	var unparsed kubeletargs.Problems
	for _, t := range texts {
		root, err := document.ParseOneYAML(t.content)
		unparsed = append(unparsed, t.syntaxErrors(err)...)
		t.adopt(&root)
		files = append(files, root)
	}
	if s.forced != formats.K3s && !slices.ContainsFunc(files, isK3sConfig) {
		return false
	}
	reading := installer.ReadK3sFiles(s.mask, files...)
	reading.Problems = append(unparsed, reading.Problems...)
	name := "k3s or RKE2 config"
	if len(texts) > 1 {
		name += " in " + strconv.Itoa(len(texts)) + " files"
	}
	s.judge(texts[0].called(name), texts[0].line, reading)
	return true
}

// readK3sWithDropIns judges a named file together with the drop-ins beside it, and
// reports whether it has some and they are k3s's.
func (s *scanner) readK3sWithDropIns(fsys fs.FS, name string, main text) bool {
	if s.options.Format != "" && s.options.Format != formats.K3s {
		return false
	}
	entries, err := fs.ReadDir(fsys, name+".d")
	if errors.Is(err, fs.ErrPermission) {
		s.note(unreadable(s.options.show(name+".d"), err))
	}
	texts := []text{main}
	for _, entry := range entries {
		dropIn := path.Join(name+".d", entry.Name())
		if entry.IsDir() || !hasExtension(dropIn, ".yaml", ".yml") {
			continue
		}
		if !entry.Type().IsRegular() {
			at := kubeletargs.Source{File: s.options.show(dropIn)}
			s.note(installer.NotJudged(at, "this drop-in is a link or a special file, and was not read"))
		} else if t, ok := s.load(fsys, dropIn, new(bytes.Buffer)); ok {
			texts = append(texts, t)
		}
	}
	s.forced = s.options.Format
	return len(texts) > 1 && s.readK3sFiles(texts)
}

// readK3sNodeFiles judges the config files of k3s or RKE2 that an object gives a
// node. The name of each text is its path there.
func (s *scanner) readK3sNodeFiles(around site, texts []text) {
	slices.SortStableFunc(texts, func(a, b text) int { return strings.Compare(a.name, b.name) })
	for i := range texts {
		texts[i].name = around.name
	}
	if len(texts) > 0 && !s.readK3sFiles(texts) {
		for _, t := range texts {
			s.warnOfMention(t, "in YAML that cannot be parsed")
		}
	}
}

// readK3sCall judges the options for kubelet in a call of k3s or RKE2, or of k3s's install.sh, which a
// shell may read from a pipe. That script puts the words of INSTALL_K3S_EXEC before its arguments.
func (sh *script) readK3sCall(call *syntax.CallExpr, fields []value) {
	words := wordsOf(fields)
	for i, word := range words {
		program := path.Base(word.Text)
		readsPipe := i+1 == len(words) || words[i+1].Text == "-" || words[i+1].Text == "-s"
		switch {
		case program == "k3s" || program == "rke2":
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
	exec := slices.Clone(sh.variables[name])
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

// judgeK3sOptions judges options as the config file with the same keys, which k3s turns into options.
func (sh *script) judgeK3sOptions(line int, fields []value) {
	file := document.Node{Kind: document.Map}
	var unknown kubeletargs.Problems
	args := wordsOf(fields)
	for i, arg := range args {
		option, item, hasValue := strings.Cut(arg.Text, "=")
		mayBeValue := i > 0 && strings.HasPrefix(args[i-1].Text, "--") && !strings.Contains(args[i-1].Text, "=")
		if sh.isToken(arg.Text) && !mayBeValue {
			const cause = "this expansion may give k3s flags for kubelet, which were not judged"
			unknown = append(unknown, installer.NotJudged(arg.Source, cause))
		}
		key, isOption := strings.CutPrefix(option, "--")
		if !isOption || !installer.IsK3sKubeletKey(key) {
			continue
		}
		if !hasValue && i+1 < len(args) {
			arg, item = args[i+1], args[i+1].Text
		}
		if file.Find(key) < 0 {
			file.Children = append(file.Children, document.Node{Kind: document.List, Key: key, Source: arg.Source})
		}
		list := find(&file, key)
		list.Children = append(list.Children, document.Node{Kind: document.Scalar, Text: item, Source: arg.Source})
	}
	if len(file.Children) > 0 {
		reading := installer.ReadK3sFiles(sh.mask, file)
		reading.Problems = append(reading.Problems, unknown...)
		sh.judge(sh.text.called("k3s or RKE2 command"), sh.text.at(line).Line, reading.Place(sh.text.place))
		sh.markJudged(fields)
	}
}
