// Package formats writes a set of flags as each route to kubelet needs it, and
// reads it back.
//
//	format = name ["=" option]      such as kubeadm, or env-file=KUBELET_ARGS
//
// An encoder is exact: kubelet gets the set's canonical argv, through every layer
// on the way. Otherwise it returns a problem that names the flag and what the
// route cannot carry. A decoder reads text as the route's real programs do, and
// refuses text of which they would lose or change a part.
//
// Text such as ${NAME} or {{ name }} stays text or is refused. For values that
// are filled in at boot, use a [Template].
package formats

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// A Format is one route to kubelet, by name.
type Format string

// The formats. Those that are files or YAML end in a newline; lines and words do not.
const (
	Shell        Format = "shell"         // words for a POSIX shell or zsh
	Argv         Format = "argv"          // a JSON array
	NUL          Format = "nul"           // each argument followed by a NUL byte
	ExecStart    Format = "exec-start"    // a unit's line; the option is the program, by default /usr/bin/kubelet
	DropIn       Format = "drop-in"       // a unit's drop-in that sets a variable; the option is its name, by default KUBELET_EXTRA_ARGS
	EnvFile      Format = "env-file"      // an environment file that does the same
	KubeadmEnv   Format = "kubeadm-env"   // kubeadm-flags.env
	Kubeadm      Format = "kubeadm"       // nodeRegistration; the option is v1beta3 or v1beta4 to write, init or join to read
	ClusterAPI   Format = "cluster-api"   // nodeRegistration, within Cluster API's limits; the option is init or join to read
	EKSBootstrap Format = "eks-bootstrap" // the shell word after bootstrap.sh's --kubelet-extra-args
	Nodeadm      Format = "nodeadm"       // the flags of a NodeConfig's kubelet
	K3s          Format = "k3s"           // node-label, node-taint and kubelet-arg, in a k3s or RKE2 config file
	PowerShell   Format = "powershell"    // an argument array
	Windows      Format = "windows"       // a service's command line; the option is the program, by default C:\k\kubelet.exe
)

// A route is a row of the table of formats.
type route struct {
	name     Format
	write    func(argv []string, option string) (string, error)
	read     func(text, option string) ([]kubeletargs.Word, error)
	option   string // its default
	variable string // how ${NAME} is written inside a quoted word, with NAME for the name; "" if it cannot be
	traits   traits
}

type traits uint8

const (
	hasOption traits = 1 << iota
	partial          // the flags add to an installer's own
	windows
)

const (
	extraArgs     = "KUBELET_EXTRA_ARGS"
	shellVariable = `'"${NAME}"'`
)

var routes = [...]route{
	{Shell, writeShell, readShell, "", shellVariable, 0},
	{Argv, writeArgv, readArgv, "", "", 0},
	{NUL, writeNUL, readNUL, "", "", 0},
	{ExecStart, writeExecStart, readExecStart, "/usr/bin/kubelet", "${NAME}", hasOption},
	{DropIn, writeDropIn, readDropIn, extraArgs, "", hasOption | partial},
	{EnvFile, writeEnvFile, readEnvFile, extraArgs, "", hasOption | partial},
	{KubeadmEnv, writeEnvFile, readEnvFile, "KUBELET_KUBEADM_ARGS", "", partial},
	{Kubeadm, writeKubeadm, readKubeadm, "", "", hasOption | partial},
	{ClusterAPI, writeClusterAPI, readClusterAPI, "", "", hasOption | partial},
	{EKSBootstrap, writeBootstrap, readBootstrap, "", shellVariable, partial},
	{Nodeadm, writeNodeadm, readNodeadm, "", "", partial},
	{K3s, writeK3s, readK3s, "", "", partial},
	{PowerShell, writePowerShell, readPowerShell, "", "", windows},
	{Windows, writeWindows, readWindows, `C:\k\kubelet.exe`, "", hasOption | windows},
}

// All returns every format.
func All() []Format {
	all := make([]Format, len(routes))
	for i, r := range routes {
		all[i] = r.name
	}
	return all
}

// Parse returns the format with the name, which may have an option after "=".
func Parse(name string) (Format, error) {
	if _, err := Format(name).route(); err != nil {
		return "", err
	}
	return Format(name), nil
}

// With returns f with an option, as in EnvFile.With("KUBELET_ARGS").
func (f Format) With(option string) Format {
	name, _, _ := strings.Cut(string(f), "=")
	return Format(name + "=" + option)
}

func (f Format) route() (route, error) {
	name, option, given := strings.Cut(string(f), "=")
	i := slices.IndexFunc(routes[:], func(r route) bool { return string(r.name) == name })
	switch {
	case i < 0:
		names := make([]string, len(routes))
		for i, r := range routes {
			names[i] = string(r.name)
		}
		known := func(s string) *report.Fault { return report.OneOf(kubeletargs.InvalidTarget, "format", s, names...) }
		return route{}, report.Fail(known(name).Problem(name, known))
	case !given:
		return routes[i], nil
	case routes[i].traits&hasOption == 0 || option == "":
		return route{}, report.Errorf(kubeletargs.InvalidTarget, "format %s does not take the option %s", name, report.Quote(option))
	}
	r := routes[i]
	r.option = option
	return r, nil
}

// Target returns t as f applies it: Partial if the format adds to an installer's
// own flags, and Windows if it is for Windows. Give it to [flags.Set.Check] to
// get the warnings that go with [Format.Encode].
func (f Format) Target(t flags.Target) flags.Target {
	r, _ := f.route() // Encode reports an unknown format
	t.Partial = t.Partial || r.traits&partial != 0
	t.Windows = t.Windows || r.traits&windows != 0
	return t
}

// Encode returns the text that gives the target's kubelet exactly the set. It
// refuses a set in which [flags.Set.Check] finds an error.
func (f Format) Encode(s flags.Set, t flags.Target) (string, error) {
	return Template{set: s}.Encode(f, t)
}

func (r route) encode(argv []string, t flags.Target) (string, error) {
	if r.name == Kubeadm && r.option == "" {
		r.option = kubeadmAPI(t)
	}
	text, err := r.write(argv, r.option)
	if err == nil {
		err = report.CheckSize(len(text))
	}
	if err != nil {
		return "", err
	}
	return text, nil
}

// Decode returns the flags that kubelet would get from data. Problems, those of
// a later [flags.Set.Check] too, name the file, which may be "".
func (f Format) Decode(file string, data []byte) (flags.Set, error) {
	r, err := f.route()
	if err != nil {
		return flags.ParseWords(nil, kubeletargs.ProblemsOf(err)...)
	}
	var text string
	var words []kubeletargs.Word
	if err = report.CheckSize(len(data)); err == nil {
		text = string(data)
		words, err = r.read(text, r.option)
	}
	at := kubeletargs.Source{File: file}
	var problems report.Report
	problems.AddErr(err, at)
	for i := range words {
		words[i].Source = report.Within(at, words[i].Source)
	}
	return parseWords(words, problems.Problems(), text)
}

// splitArg returns the name and value of a canonical argument.
func splitArg(arg string) (name, value string, hasValue bool) {
	return strings.Cut(strings.TrimPrefix(arg, "--"), "=")
}

func cannotCarry(flag, cause string) kubeletargs.Problem {
	return kubeletargs.Problem{Code: kubeletargs.CannotCarry, Flag: flag, Cause: cause}
}
