package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/shellquote"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// BootstrapOption is the option of EKS's bootstrap.sh that takes kubelet's flags.
const BootstrapOption = "--kubelet-extra-args"

// bootstrapOptions are the script's other options. Each takes the next word.
var bootstrapOptions = [...]string{
	"--apiserver-endpoint", "--aws-api-retry-attempts", "--b64-cluster-ca", "--cluster-id", "--container-runtime",
	"--containerd-config-file", "--dns-cluster-ip", "--docker-config-json", "--enable-docker-bridge",
	"--enable-local-outpost", "--ip-family", "--local-disks", "--mount-bpf-fs", "--pause-container-account",
	"--pause-container-version", "--service-ipv4-cidr", "--service-ipv6-cidr", "--use-max-pods",
}

// ReadBootstrap reads the shell word after --kubelet-extra-args, or a whole call of bootstrap.sh.
func ReadBootstrap(text string) Reading {
	argv, err := shellquote.Split(text)
	if err != nil {
		return failed(err)
	}
	words := locate(argv, text)
	switch {
	case len(argv) == 1 && argv[0] != BootstrapOption:
		return readBootstrapWord(words[0])
	case slices.Contains(argv, BootstrapOption):
		return ReadBootstrapCall(words)
	}
	const cause = "expected one shell word, or a command that has " + BootstrapOption + " with a word after it"
	return failed(report.Errorf(kubeletargs.Syntax, cause))
}

// ReadBootstrapCall reads the arguments of bootstrap.sh as its loop over them does.
// That loop passes over each word that it does not know.
func ReadBootstrapCall(args []kubeletargs.Word) Reading {
	var r report.Report
	var reading Reading
	var own []kubeletargs.Word
	given := false
	for i := 0; i < len(args) && !r.Full(); i++ {
		option := args[i]
		if option.Text != BootstrapOption && !slices.Contains(bootstrapOptions[:], option.Text) {
			checkIgnoredWord(option, &r)
			continue
		}
		i++
		switch {
		case i == len(args):
			cause := option.Text + " needs a word after it"
			r.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: option.Source, Cause: cause})
		case option.Text == "--dns-cluster-ip" && args[i].Text != "":
			own = []kubeletargs.Word{argument("cluster-dns", args[i].Text, args[i].Source)}
		case option.Text == BootstrapOption && given:
			r.Add(dropped(option.Source, "bootstrap.sh keeps only the last "+BootstrapOption+"; give it once"))
		case option.Text == BootstrapOption:
			reading = readBootstrapWord(args[i])
			given = true
		}
	}
	reading.Preset = BootstrapPreset
	reading.Preset.Derived = own
	reading.Problems = append(r.Problems(), reading.Problems...)
	return reading
}

// checkIgnoredWord reports a word that was meant for kubelet, and that bootstrap.sh passes over.
func checkIgnoredWord(word kubeletargs.Word, r *report.Report) {
	name, _, hasValue := cutArgument(word.Text)
	switch {
	case !strings.HasPrefix(word.Text, "-") || slices.Contains(bootstrapOptions[:], "--"+name):
	case resembles("--"+name, BootstrapOption):
		const cause = "bootstrap.sh takes flags only from the word after " + BootstrapOption + `, with no "="`
		r.Add(dropped(word.Source, cause))
	case hasValue || isKubeletFlag(name):
		const cause = "bootstrap.sh ignores this flag: " + BootstrapOption + " takes one word, so quote them together"
		r.Add(dropped(word.Source, cause))
	}
}

// readBootstrapWord does as bootstrap.sh does, which is to paste the word into a
// drop-in between single quotes, and reads that as systemd does.
func readBootstrapWord(word kubeletargs.Word) Reading {
	words, err := systemd.ParseEnvironment(ExtraArgs, "Environment='"+ExtraArgs+"="+word.Text+"'")
	reading := Reading{Words: locate(textsOf(words), word.Text), Problems: kubeletargs.ProblemsOf(err)}
	return reading.Place(func(inner kubeletargs.Source) kubeletargs.Source {
		at := word.Source
		if at.Line > 0 {
			at.Line += max(inner.Line-1, 0)
		}
		return at
	})
}
