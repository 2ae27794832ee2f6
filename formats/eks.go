package formats

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/shellquote"
	winquote "github.com/kubeletargs/kubeletargs/shellquote/windows"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// writeBootstrap writes for a shell, then for bootstrap.sh, which pastes the word
// as it stands into Environment='KUBELET_EXTRA_ARGS=...'.
func writeBootstrap(o output) (string, error) {
	text, err := systemd.EnvironmentWords(o.argv())
	if err != nil {
		return "", err
	}
	return shellquote.Quote(text)
}

// writeEKSWindows writes for PowerShell, then for Start-EKSBootstrap.ps1, which adds
// the string as it stands to the command line of kubelet's service.
func writeEKSWindows(o output) (string, error) {
	const program = "kubelet.exe"
	line, err := o.serviceLine(program)
	if err != nil {
		return "", err
	}
	return winquote.Literal(strings.TrimPrefix(line[len(program):], " "))
}

// NodeadmFlags returns the set as the Go value of a NodeConfig's spec.kubelet.flags,
// with the warnings and errors of [Format.Render] for [Nodeadm]. The entries are not
// plain arguments: each is quoted for the environment file that nodeadm pastes it into.
func NodeadmFlags(s flags.Set, t flags.Target) (entries []string, warnings kubeletargs.Problems, err error) {
	if warnings, err = Nodeadm.judge(s, t); err != nil {
		return nil, warnings, err
	}
	entries, err = nodeadmEntries(argvOf(s))
	return entries, warnings, err
}

// ParseNodeadmFlags returns the flags that kubelet gets from the entries of a NodeConfig's
// spec.kubelet.flags. One entry may hold several arguments, and its quotes are systemd's.
// Problems have paths such as flags[2].
func ParseNodeadmFlags(entries []string) (flags.Set, error) {
	options := document.Object(document.Strings(entries).Named("flags"))
	set := installer.ReadNodeConfig(options).Flags(nil)
	return opaque.As[flags.Set](set), set.Err()
}

func writeNodeadm(o output) (string, error) {
	entries, err := nodeadmEntries(o.argv())
	return document.Object(document.Strings(entries).Named("flags")).YAML(), err
}

// nodeadmEntries returns entries that are systemd text and not arguments, since
// nodeadm joins them with spaces into an unquoted line of an environment file.
func nodeadmEntries(argv []string) ([]string, error) {
	// The entries end up in one variable, which has a limit of its own.
	if _, err := systemd.EnvironmentFile(installer.NodeadmArgs, argv); err != nil {
		return nil, err
	}
	entries := make([]string, len(argv))
	for i, arg := range argv {
		var err error
		if entries[i], err = systemd.EnvironmentFileWord(arg); err != nil {
			return nil, err
		}
	}
	return entries, nil
}
