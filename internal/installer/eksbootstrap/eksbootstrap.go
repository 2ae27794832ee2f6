// Package eksbootstrap describes the bootstrap.sh of EKS's Amazon Linux 2 images.
package eksbootstrap

import (
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/unit"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
	"github.com/kubeletargs/kubeletargs/shellquote"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// Installer is bootstrap.sh.
var Installer = installer.Installer{
	Name:     name,
	Files:    []installer.File{{Paths: []string{"etc/kubernetes/kubelet/kubelet-config.json"}, Language: source.YAML}},
	Programs: []installer.Program{{Signs: []string{script}, Read: readCall}},
	Keys:     []string{option},
	Writes:   []string{"kubelet-config.json", "kubelet-containerd.service", "system/kubelet.service"},
	Formats: []installer.Format{{
		Name: Format, Write: write, Parse: parse, Open: open,
		Preset: Preset, Partial: true, Variable: installer.ShellVariable,
	}},
}

// Format is the name of the format.
const Format = "eks-bootstrap"

const (
	name   = "bootstrap.sh"
	script = "eks/bootstrap.sh"
	option = "--kubelet-extra-args" // which takes kubelet's flags
)

// write writes for a shell, then for bootstrap.sh, which pastes the word
// as it stands into Environment='KUBELET_EXTRA_ARGS=...'.
func write(o installer.Output) (string, error) {
	text, err := systemd.EnvironmentWords(o.Argv())
	if err != nil {
		return "", err
	}
	return shellquote.Quote(text)
}

// open takes a text that is more than one command for user data.
func open(t source.Text) (installer.Inner, bool) {
	if t.Language() == source.MIME {
		return installer.Inner{Text: t}, true
	}
	_, err := shellquote.Split(t.Content)
	isScript := t.Language() == source.Shell || strings.Contains(t.Content, "bootstrap.sh")
	return installer.Inner{Text: t, Language: source.Shell}, err != nil && isScript
}

func readCall(t source.Text, call source.Call) (installer.Invocation, bool) {
	start := indexArguments(source.Words(call.Args))
	if start < 0 {
		return installer.Invocation{}, false
	}
	reading := readArguments(call.Args[start:], t.Mask())
	if reading.Words == nil && strings.Contains(t.Content, unit.ExtraArgs) { // which stands in for the option
		reading.Preset.Complete = false
	}
	return installer.Invocation{Name: name, Format: Format, Reading: reading}, true
}

// indexArguments returns the index of the first argument for bootstrap.sh, or -1 if the words are no call of it.
func indexArguments(words []kubeletargs.Word) int {
	start := installer.IndexProgram(words)
	if start < 0 {
		return -1
	}
	isOption := func(w kubeletargs.Word) bool { return w.Text == option }
	program, args := words[start].Text, words[start+1:]
	isCopy := path.Base(program) == "bootstrap.sh" && slices.ContainsFunc(args, isOption)
	isRenamed := len(args) > 1 && isOption(args[1]) // as in "$SCRIPT cluster --kubelet-extra-args"
	if strings.HasSuffix(program, script) || isCopy || isRenamed {
		return start + 1
	}
	return -1
}

// otherOptions are the script's other options. Each takes the next word.
var otherOptions = [...]string{
	"--apiserver-endpoint", "--aws-api-retry-attempts", "--b64-cluster-ca", "--cluster-id", "--container-runtime",
	"--containerd-config-file", "--dns-cluster-ip", "--docker-config-json", "--enable-docker-bridge",
	"--enable-local-outpost", "--ip-family", "--local-disks", "--mount-bpf-fs", "--pause-container-account",
	"--pause-container-version", "--service-ipv4-cidr", "--service-ipv6-cidr", "--use-max-pods",
}

// parse reads the shell word after --kubelet-extra-args, or a whole call of bootstrap.sh.
func parse(text, _ string) installer.Reading {
	argv, err := shellquote.Split(text)
	if err != nil {
		return installer.Failed(err)
	}
	words := installer.Locate(argv, text)
	switch {
	case len(argv) == 1 && argv[0] != option:
		return ReadWord(words[0])
	case slices.Contains(argv, option):
		return readArguments(source.ValuesOf(words), nil)
	}
	const cause = "expected one shell word, or a command that has " + option + " with a word after it"
	return installer.Failed(report.Errorf(kubeletargs.Syntax, cause))
}

// readArguments reads the arguments of bootstrap.sh as its loop over them does.
// That loop passes over each word that it does not know.
func readArguments(args []source.Value, mask *hole.Mask) installer.Reading {
	var r report.Report
	reading := installer.Reading{Preset: PresetOfCall(true)}
	isGiven := false
	for i := 0; i < len(args) && !r.Full(); i++ {
		word := args[i].Word()
		if word.Text != option && !slices.Contains(otherOptions[:], word.Text) {
			checkIgnoredWord(word, &r)
			isName := i == 0 && len(args) > 1
			if mask.Hides(word.Text) && !isName && mask.Restore(word.Text).Literals() == "" {
				r.Add(report.StandsFor(word.Source, "options of bootstrap.sh"))
				reading.Preset.Complete = false
			}
			continue
		}
		if i++; i == len(args) {
			cause := word.Text + " needs a word after it"
			r.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: word.Source, Cause: cause})
			break
		}
		switch value := args[i].Word(); {
		case word.Text == "--dns-cluster-ip" && value.Text != "":
			reading.Preset.Derived = []kubeletargs.Word{installer.Argument("cluster-dns", value.Text, value.Source)}
		case word.Text == "--use-max-pods":
			usesMaxPods := value.Text == "true" || value.Text == "" || mask.Hides(value.Text)
			reading.Preset.Config = PresetOfCall(usesMaxPods).Config
		case word.Text == option:
			if isGiven {
				p := installer.Ignored(word.Source, "bootstrap.sh keeps only the last "+option+"; give it once")
				reading.Words, reading.Clashes = nil, append(reading.Clashes, p)
			}
			flags := ReadWord(value)
			args[i].Locate(flags.Words) // which may be the lines of a variable
			reading.Add(flags)
			isGiven = true
		}
	}
	reading.Problems = append(r.Problems(), reading.Problems...)
	return reading
}

// checkIgnoredWord reports a word that was meant for kubelet, and that bootstrap.sh passes over.
func checkIgnoredWord(word kubeletargs.Word, r *report.Report) {
	name, _, hasValue := installer.CutArgument(word.Text)
	switch {
	case !strings.HasPrefix(word.Text, "-") || slices.Contains(otherOptions[:], "--"+name):
	case installer.Resembles("--"+name, option):
		const cause = "bootstrap.sh takes flags only from the word after " + option + `, with no "="`
		r.Add(installer.Ignored(word.Source, cause))
	case hasValue || installer.IsKubeletFlag(name):
		const cause = "bootstrap.sh ignores this flag: " + option + " takes one word, so quote them together"
		r.Add(installer.Ignored(word.Source, cause))
	}
}

// ReadWord does as bootstrap.sh does, which is to paste the word into a
// drop-in between single quotes, and reads that as systemd does.
func ReadWord(word kubeletargs.Word) installer.Reading {
	words, err := systemd.ParseEnvironment(unit.ExtraArgs, "Environment='"+unit.ExtraArgs+"="+word.Text+"'")
	reading := installer.Failed(err)
	reading.Words = installer.Locate(installer.TextsOf(words), word.Text)
	return reading.Relocated(func(inner kubeletargs.Source) kubeletargs.Source {
		at := word.Source
		if at.Line > 0 {
			at.Line += max(inner.Line-1, 0)
		}
		return at
	})
}
