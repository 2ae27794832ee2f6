package k3s

import (
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// execVariable holds words that k3s's install.sh puts before its own arguments.
const execVariable = "INSTALL_K3S_EXEC"

// releaseVariables choose the release that an install.sh fetches. A version beats a channel, such as v1.34.
var releaseVariables = []string{"INSTALL_K3S_VERSION", "INSTALL_K3S_CHANNEL", "INSTALL_RKE2_VERSION", "INSTALL_RKE2_CHANNEL"}

// variableKeys holds the option for each variable that gives one, by its name after K3S_ or RKE2_.
// K3s's install.sh passes these on to the unit.
var variableKeys = map[string]string{"NODE_NAME": NodeName, "RESOLV_CONF": "resolv-conf", "DATA_DIR": "data-dir"}

var program = installer.Program{
	Signs:     installer.WithinWords(append([]string{"k3s ", "k3s.", "K3S_", "rke2"}, signs...)...),
	Variables: slices.Concat([]string{execVariable, "K3S_NODE_NAME", "K3S_RESOLV_CONF"}, releaseVariables),
	Read:      readCall,
}

// readCall reads the options for kubelet in a call of k3s or RKE2, or of an install.sh, which a shell may read from a pipe.
func readCall(t source.Text, call source.Call) (installer.Invocation, bool) {
	words := source.Words(call.Args)
	start, product := indexArguments(words)
	if start < 0 {
		return installer.Invocation{}, false
	}
	invocation := installer.Invocation{Name: "k3s or RKE2 command", Format: format}
	env := environmentOf(call, words[:start])
	args, isInstalling := words[start:], product == either
	o := newOptions(product, t)
	if isInstalling {
		invocation.Version = versionIn(env)
		args = slices.Concat(o.execWords(env[execVariable]), withoutShellsOptions(args))
		if len(env) > 0 || strings.Contains(t.Content, "get.k3s.io") {
			o.product = K3s // as RKE2's takes no arguments
		}
	} else if !startsNode(args) && !slices.ContainsFunc(args, isKubeletOption) {
		return installer.Invocation{}, false
	}
	o.readArguments(args, isInstalling)
	o.readEnvironment(func(name string) kubeletargs.Word { return env[name].Word() })

	// Any other program may have an option such as --node-name.
	reading := o.reading(false)
	hasSettings := o.hasKubeletKey() || o.problems.Failed() || o.product != either && reading.Preset.Derived != nil
	invocation.Reading, invocation.IsEmpty = reading, !hasSettings
	return invocation, hasSettings || invocation.Version != ""
}

// indexArguments returns the index of the first argument for k3s, RKE2 or install.sh, or -1. For install.sh the product is either.
func indexArguments(words []kubeletargs.Word) (int, Product) {
	program := installer.IndexProgram(words)
	if shell := slices.IndexFunc(words, func(w kubeletargs.Word) bool { return installer.IsShell(w.Text) }); shell >= 0 {
		rest := words[shell+1:]
		readsPipe := len(rest) == 0 || rest[0].Text == "-" || rest[0].Text == "-s"
		if readsPipe && (program < 0 || program > shell) {
			return shell + 1, either
		}
	}
	if program < 0 {
		return -1, either
	}
	name := path.Base(words[program].Text)
	isInstaller := strings.Contains(name, "install") && (strings.Contains(name, "k3s") || strings.Contains(name, "rke2"))
	switch {
	case name == string(K3s), name == string(RKE2):
		return program + 1, Product(name)
	case name == "install.sh", isInstaller:
		return program + 1, either
	}
	return -1, either
}

// withoutShellsOptions returns the arguments that a script gets from a shell that reads it from a pipe.
func withoutShellsOptions(args []kubeletargs.Word) []kubeletargs.Word {
	for len(args) > 0 && slices.Contains([]string{"-s", "-", "--"}, args[0].Text) {
		args = args[1:]
	}
	return args
}

// startsNode reports whether the arguments have one of the two commands that start a kubelet.
func startsNode(args []kubeletargs.Word) bool { return slices.ContainsFunc(args, isNodeCommand) }

func isNodeCommand(arg kubeletargs.Word) bool { return arg.Text == "server" || arg.Text == "agent" }

func isKubeletOption(arg kubeletargs.Word) bool {
	key, _, _ := cutOption(arg.Text)
	return isKubeletKey(key)
}

// environmentOf returns the variables of a call that are read, with those that sudo or env set in the words before its arguments.
func environmentOf(call source.Call, before []kubeletargs.Word) map[string]source.Value {
	env := map[string]source.Value{}
	isRead := func(name string) bool {
		return strings.HasPrefix(name, "K3S_") || name == execVariable || slices.Contains(releaseVariables, name)
	}
	for name, value := range call.Env {
		if isRead(name) {
			env[name] = value
		}
	}
	for _, word := range before {
		if name, value, ok := strings.Cut(word.Text, "="); ok && isRead(name) {
			env[name] = source.Value{{Text: value, Line: word.Line}}
		}
	}
	return env
}

func versionIn(env map[string]source.Value) string {
	for _, name := range releaseVariables {
		if version := env[name].String(); version != "" {
			return version
		}
	}
	return ""
}

// execWords returns the words of INSTALL_K3S_EXEC. It warns instead if the value has quotes:
// install.sh escapes its punctuation and evaluates it, which leaves the backslashes within those.
func (o *options) execWords(exec source.Value) []kubeletargs.Word {
	whole := exec.Word()
	if !strings.ContainsAny(whole.Text, `'"`) {
		return source.Words(exec.Unquoted().Split())
	}
	if slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(whole.Text, sign) }) {
		o.problems.Add(report.NotJudged(whole.Source, "this "+execVariable+" is not read, so its options were not judged"))
	}
	return nil
}

// readEnvironment gives each option that has no value that of its variable.
func (o *options) readEnvironment(lookUp func(name string) kubeletargs.Word) {
	for suffix, key := range variableKeys {
		if value := lookUp(o.product.variable(suffix)); o.values[key] == nil && value.Text != "" {
			o.addItem(key, value)
		}
	}
}

// cutOption returns the key of an option and any value after "=". The key is empty if the word is no option.
func cutOption(arg string) (key, value string, hasValue bool) {
	option, value, hasValue := strings.Cut(arg, "=")
	key, isOption := strings.CutPrefix(option, "-")
	if !isOption {
		return "", "", false
	}
	key = strings.TrimPrefix(key, "-") // Go's package flag takes one dash or two
	if long, isShort := shortOptions[key]; isShort {
		key = long
	}
	return key, value, hasValue
}

// readArguments reads a command line. It never shows a word that may be k3s's token.
// If isInstalling is set, they are install.sh's, which adds the command where there is none.
func (o *options) readArguments(args []kubeletargs.Word, isInstalling bool) {
	hasCommand := isInstalling && len(args) > 0 && strings.HasPrefix(args[0].Text, "-")
	var stray *kubeletargs.Word
	mayBeValue := false // of the option before, or of one in a placeholder
	for i := 0; i < len(args); i++ {
		arg := args[i]
		key, item, hasValue := cutOption(arg.Text)
		isOpen := key == "" && o.text.Mask().Hides(arg.Text)
		switch {
		case key != "" || mayBeValue:
		case o.text.IsUnknown(arg.Text):
			o.problems.Add(report.StandsFor(arg.Source, "options of k3s"))
		case !hasCommand:
			hasCommand = isNodeCommand(arg)
		case !isOpen && stray == nil:
			stray = &args[i]
		}
		mayBeValue = isOpen && !mayBeValue || key != "" && !hasValue && !isBoolean(key)
		if !isRead(key) && key != "config" {
			continue
		}
		if stray != nil && isKubeletKey(key) {
			o.reportStray(*stray, key)
			stray, hasCommand = nil, false
		}

		switch {
		case hasValue:
		case isBoolean(key):
			item = "true"
		case i+1 == len(args):
		case key != Args && strings.HasPrefix(args[i+1].Text, "-"): // only an entry of kubelet-arg may have dashes
			if isKubeletKey(key) || derivedFlags[key] != "" {
				o.problems.Add(installer.Dropped(arg.Source, arg.Text+" has no value, so k3s would take the next option for it"))
			}
			continue
		default:
			i++
			arg, item, mayBeValue = args[i], args[i].Text, false
		}
		o.addItem(key, kubeletargs.Word{Text: item, Source: arg.Source})
	}
}

// reportStray reports a word that is no option, before an option for kubelet. Version 2 of urfave/cli,
// which came in the patch releases of April 2025, reads no option after it.
func (o *options) reportStray(stray kubeletargs.Word, key string) {
	p := installer.Dropped(stray.Source, "a word here is no option and no option's value, so newer releases of k3s "+
		"ignore all that follows it, --"+key+` included; a boolean option takes its value only after "="`)
	p.Warning = true
	o.problems.Add(p)
}

func (o *options) hasKubeletKey() bool {
	return o.values[Args] != nil || o.values[Labels] != nil || o.values[Taints] != nil
}
