package formats

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/catalog"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/shellquote"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// writeBootstrap writes for a shell, then for bootstrap.sh, which pastes the word
// as it stands into Environment='KUBELET_EXTRA_ARGS=...'.
func writeBootstrap(argv []string, _ string) (string, error) {
	text, err := systemd.EnvironmentWords(argv)
	if err != nil {
		return "", err
	}
	return shellquote.Quote(text)
}

// readBootstrap reads the word alone, or a whole call of bootstrap.sh.
func readBootstrap(text, _ string) ([]kubeletargs.Word, error) {
	argv, err := shellquote.Split(text)
	if err != nil {
		return nil, err
	}
	const option = "--kubelet-extra-args"
	switch i := slices.Index(argv, option); {
	case i >= 0 && i+1 < len(argv) && !slices.Contains(argv[i+1:], option):
		if slices.ContainsFunc(argv[i+2:], isKubeletFlag) { // bootstrap.sh ignores words that it does not know
			return nil, report.Errorf(kubeletargs.Dropped, "%s takes one word, and more flags follow it; quote them together", option)
		}
		argv = argv[i+1 : i+2]
	case i >= 0 || len(argv) != 1:
		return nil, report.Errorf(kubeletargs.Syntax, "expected one shell word, or a command that has %s once with a word after it", option)
	}
	return systemd.ParseEnvironment(extraArgs, "Environment='"+extraArgs+"="+argv[0]+"'")
}

// isKubeletFlag is false for the options of bootstrap.sh, none of which is written with "=".
func isKubeletFlag(word string) bool {
	name, _, hasValue := splitArg(word)
	f := catalog.FindFlag(name)
	return strings.HasPrefix(word, "--") && (hasValue || f != nil && f.Until > catalog.Ancient)
}

// writeNodeadm writes entries that are systemd text and not arguments, since
// nodeadm joins them with spaces into an unquoted line of an environment file.
func writeNodeadm(argv []string, _ string) (string, error) {
	// The entries end up in one variable, which has a limit of its own.
	if _, err := systemd.EnvironmentFile(nodeadmArgs, argv); err != nil {
		return "", err
	}
	entries := make([]string, len(argv))
	for i, arg := range argv {
		var err error
		if entries[i], err = systemd.EnvironmentFileWord(arg); err != nil {
			return "", err
		}
	}
	return document.Object(document.Strings(entries).Named("flags")).YAML(), nil
}

const nodeadmArgs = "NODEADM_KUBELET_ARGS"

// readNodeadm reads the list alone, or whole NodeConfigs, whose flags nodeadm appends.
func readNodeadm(text, _ string) ([]kubeletargs.Word, error) {
	if strings.HasPrefix(text, "MIME-Version:") || strings.HasPrefix(text, "Content-Type:") {
		return nil, report.Errorf(kubeletargs.Syntax, "this is MIME user data; give its NodeConfig part alone")
	}
	documents, err := document.ParseYAML([]byte(text))
	if err != nil {
		return nil, err
	}
	var r report.Report
	var words []kubeletargs.Word
	for _, doc := range documents {
		for _, entry := range stringsIn(nodeadmFlags(doc, &r), &r) {
			words = append(words, nodeadmWords(entry, &r)...)
		}
	}
	return words, r.Err()
}

func nodeadmFlags(n document.Node, r *report.Report) (list document.Node) {
	if n.Get("kind").Text == "NodeConfig" {
		for _, step := range [...]string{"spec", "kubelet"} {
			for field := range n.Fields(r) {
				if field.Key != step && report.Nearest(field.Key, slices.Values([]string{"spec", "kubelet", "flags"})) != "" {
					r.Add(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: field.Source, Cause: "nodeadm reads flags only from spec.kubelet.flags"})
				}
			}
			n = n.Get(step)
		}
	}
	if n.Is(r, document.Map, document.Null) {
		for field := range n.Fields(r, "flags", "config", "maxPodsExpression") {
			if field.Key == "flags" {
				list = field
			}
		}
	}
	return list
}

// nodeadmWords reads an entry between two other words, as it stands in nodeadm's line.
func nodeadmWords(entry kubeletargs.Word, r *report.Report) []kubeletargs.Word {
	words, err := systemd.ParseEnvironmentFile(nodeadmArgs, nodeadmArgs+"=first "+entry.Text+" last")
	if err == nil && (len(words) < 2 || words[len(words)-1].Text != "last") {
		err = report.Errorf(kubeletargs.Dropped, "a quote, backslash or line end in this entry would swallow or cut off the entries after it")
	}
	for _, p := range kubeletargs.ProblemsOf(err) {
		p.Source, p.Text, p.Offset = entry.Source, "", 0
		r.Add(p)
	}
	if err != nil {
		return nil
	}
	for i := range words {
		words[i].Source = entry.Source
	}
	return words[1 : len(words)-1]
}
