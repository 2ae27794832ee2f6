// Package formats writes a set of flags as a shell, systemd or an installer needs it,
// and reads it back. The programs that the text passes on its way to kubelet are the
// format's route.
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
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// A Format is one way for flags to reach kubelet, such as a shell line or kubeadm's
// configuration. It is a name, which may have an option after "=".
type Format string

// The formats. Those that are files or YAML end in a newline; lines and words do not.
const (
	Shell        Format = "shell"         // words for a POSIX shell or zsh
	Argv         Format = "argv"          // a JSON array
	NUL          Format = "nul"           // each argument followed by a NUL byte
	ExecStart    Format = "exec-start"    // a unit's line; the option is the program, by default /usr/bin/kubelet
	DropIn       Format = "drop-in"       // a unit's drop-in that sets a variable; the option is its name, which writing needs
	EnvFile      Format = "env-file"      // an environment file that sets a variable; the option is its name, by default KUBELET_EXTRA_ARGS
	KubeadmEnv   Format = "kubeadm-env"   // kubeadm-flags.env
	Kubeadm      Format = "kubeadm"       // nodeRegistration; the option is v1beta3 or v1beta4 to write, init or join to read
	ClusterAPI   Format = "cluster-api"   // nodeRegistration, within Cluster API's limits; the option is v1beta1 or v1beta2 to write, init or join to read
	EKSBootstrap Format = "eks-bootstrap" // the shell word after bootstrap.sh's --kubelet-extra-args
	EKSWindows   Format = "eks-windows"   // the PowerShell string after Start-EKSBootstrap.ps1's -KubeletExtraArgs
	Nodeadm      Format = "nodeadm"       // the flags of a NodeConfig's kubelet
	K3s          Format = "k3s"           // node-label, node-taint and kubelet-arg, in a k3s or RKE2 config file
	PowerShell   Format = "powershell"    // an argument array
	Windows      Format = "windows"       // a service's command line; the option is the program, by default C:\k\kubelet.exe
)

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

// Target returns t as f applies it: Partial if the format adds to an installer's
// own flags, and Windows if it is for Windows. The methods of a Format do this
// themselves. Use it for a call that takes no format, such as [flags.Set.SplitConfig].
func (f Format) Target(t flags.Target) flags.Target {
	r, _ := f.route() // Encode reports an unknown format
	t.Partial = t.Partial || r.partial
	t.Windows = t.Windows || r.windows
	return t
}

// HasConfig reports whether f adds flags to an installer that configures kubelet itself.
// If so, do not move flags into a config file of your own: its --config would replace the
// installer's file, or lose to the installer's flags. For [DropIn] and [EnvFile] it is
// true only of the variables of kubeadm and nodeadm, such as KUBELET_EXTRA_ARGS.
func (f Format) HasConfig() bool {
	r, _ := f.route() // Encode reports an unknown format
	if r.name == DropIn || r.name == EnvFile {
		return slices.Contains([]string{installer.ExtraArgs, installer.KubeadmArgs, installer.NodeadmArgs}, r.option)
	}
	return r.partial
}

// problemsOf returns the problems of the set on f's route: those of [flags.Set.Check] for
// [Format.Target], and the installer's own. What the route cannot carry is found by writing.
func (f Format) problemsOf(s flags.Set, t flags.Target) kubeletargs.Problems {
	r, err := f.route()
	if err != nil {
		return kubeletargs.ProblemsOf(err)
	}
	problems := check.Run(f.input(opaque.Open(s), t))
	if r.check == nil {
		return problems
	}
	for _, p := range r.check(s) {
		// A set that was read from the same installer has the problem already, with its place.
		isKnown := slices.ContainsFunc(problems, func(known kubeletargs.Problem) bool { return known.Cause == p.Cause })
		if !isKnown && !check.Target(t).Waives(p) {
			problems = append(problems, p)
		}
	}
	return problems
}

// input returns s over the config files that its kubelet would have on f's route. The
// route decides that, and not the installer from whose input s may have been read.
func (f Format) input(s setting.Set, t flags.Target) check.Input {
	r, _ := f.route() // the caller reports an unknown format
	return check.Input{Flags: s.Under(r.preset()), Target: check.Target(f.Target(t))}
}

// Encode returns the text that gives the target's kubelet exactly the set. It refuses
// what that kubelet would refuse, and what the format cannot carry. To get warnings
// too, use [Format.Render].
func (f Format) Encode(s flags.Set, t flags.Target) (string, error) {
	return Template{set: opaque.Open(s)}.Encode(f, t)
}

// Decode returns the flags that kubelet would get from data. Problems, those of
// a later [flags.Set.Check] too, name the file, which may be "".
func (f Format) Decode(file string, data []byte) (flags.Set, error) {
	r, err := f.route()
	if err != nil {
		return opaque.As[flags.Set](setting.Failed(err)), err
	}
	reading := installer.Reading{Problems: kubeletargs.ProblemsOf(report.CheckSize(len(data)))}
	if reading.Problems == nil {
		reading = r.read(string(data), r.option)
	}
	set := reading.Place(func(inner kubeletargs.Source) kubeletargs.Source {
		return report.Within(kubeletargs.Source{File: file}, inner)
	}).Flags(nil)
	return opaque.As[flags.Set](set), set.Err()
}

func cannotCarry(flag, cause string) kubeletargs.Problem {
	return kubeletargs.Problem{Code: kubeletargs.CannotCarry, Flag: flag, Cause: cause}
}
