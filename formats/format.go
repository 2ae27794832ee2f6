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
	"strings"
	"sync"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/find"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/all"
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
	Bottlerocket Format = "bottlerocket"  // settings.kubernetes, in the TOML of Bottlerocket's user data
	PowerShell   Format = "powershell"    // an argument array
	Windows      Format = "windows"       // a service's command line; the option is the program, by default C:\k\kubelet.exe
)

// All returns every format.
func All() []Format {
	var names []Format
	for f := range all.Installers.Formats() {
		names = append(names, Format(f.Name))
	}
	return names
}

// Parse returns the format with the name, which may have an option after "=".
func Parse(name string) (Format, error) {
	if _, err := Format(name).row(); err != nil {
		return "", err
	}
	return Format(name), nil
}

// row returns all that is known of f, with its option, which it checks.
func (f Format) row() (installer.Format, error) { return all.Installers.Format(string(f)) }

// With returns f with an option, as in EnvFile.With("KUBELET_ARGS").
//
// For [ExecStart] and [Windows] the option is the program. Several words are the whole command that
// stands before kubelet's flags, as in ExecStart.With("/usr/bin/nice", "-n", "-5", "/usr/bin/kubelet").
// The caller so vouches that the command passes the flags on unchanged. In a format's
// name those words are a JSON array.
func (f Format) With(option string, more ...string) Format {
	if len(more) > 0 {
		option = installer.CommandOption(append([]string{option}, more...))
	}
	name, _, _ := strings.Cut(string(f), "=")
	return Format(name + "=" + option)
}

// Encode returns the text that gives the target's kubelet exactly the set. It refuses
// what that kubelet would refuse, and what the format cannot carry. To get warnings
// too, use [Format.Render].
func (f Format) Encode(s flags.Set, t flags.Target) (string, error) {
	return Template{set: opaque.Open(s)}.Encode(f, t)
}

// finder has no reader of scripts, so that no importer of this package links a shell's parser.
var finder = sync.OnceValue(func() *find.Finder { return find.New(all.Installers, find.Parsers{}) })

// Decode returns the flags that kubelet would get from data. Problems, those of
// a later [flags.Set.Check] too, name the file, which may be "". A set cannot
// end in a variable such as $KUBELET_EXTRA_ARGS; for such a line, use [Format.DecodeTemplate].
func (f Format) Decode(file string, data []byte) (flags.Set, error) {
	_, err := f.row()
	if err == nil {
		err = report.CheckSize(len(data))
	}
	if err != nil {
		return finish(installer.Failed(err).Relocated(func(kubeletargs.Source) kubeletargs.Source {
			return kubeletargs.Source{File: file}
		}).Flags(nil))
	}
	only, apart := finder().InText(file, data, find.Options{Format: string(f)}).Only()
	only.Reading.Problems = append(only.Reading.Problems, find.LeftOut(apart)...)
	return finish(only.Exact(kubeletargs.CannotCarry))
}

// finish returns a set together with its error.
func finish(s setting.Set) (flags.Set, error) { return opaque.As[flags.Set](s), s.Err() }
