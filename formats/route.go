package formats

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// A route is all that is known of one format.
type route struct {
	name  Format
	write func(output) (string, error)
	read  func(text, option string) installer.Reading
	check func(flags.Set) kubeletargs.Problems // the installer's own warnings, if it has any

	option      string                    // in the table, its default
	checkOption func(option string) error // nil if the format takes none
	hasOption   bool                      // the caller gave one

	variable    string // how ${NAME} is written inside a quoted word, with NAME for the name; "" if it cannot be
	parsedFirst bool   // the text is parsed as YAML before Jinja sees it
	partial     bool   // the flags add to an installer's own
	windows     bool
}

const shellVariable = `'"${NAME}"'`

// routes holds a row for each format.
var routes = [...]route{
	{
		name:     Shell,
		write:    writeShell,
		read:     func(text, _ string) installer.Reading { return installer.ReadShell(text) },
		variable: shellVariable,
	},
	{
		name:  Argv,
		write: writeArgv,
		read:  func(text, _ string) installer.Reading { return installer.ReadArgv(text) },
	},
	{
		name:  NUL,
		write: writeNUL,
		read:  func(text, _ string) installer.Reading { return installer.ReadNUL(text) },
	},
	{
		name:        ExecStart,
		write:       writeExecStart,
		read:        installer.ReadExecStart,
		option:      "/usr/bin/kubelet",
		checkOption: func(program string) error { return errorOf(writeExecStart(output{option: program})) },
		variable:    "${NAME}",
	},
	{
		name:        DropIn,
		write:       writeDropIn,
		read:        installer.ReadDropIn,
		option:      installer.ExtraArgs,
		checkOption: checkVariable,
		partial:     true,
	},
	{
		name:        EnvFile,
		write:       writeEnvFile,
		read:        installer.ReadEnvFile,
		option:      installer.ExtraArgs,
		checkOption: checkVariable,
		partial:     true,
	},
	{
		name:    KubeadmEnv,
		write:   writeEnvFile,
		read:    installer.ReadEnvFile,
		check:   checkForKubeadm,
		option:  installer.KubeadmArgs,
		partial: true,
	},
	{
		name:        Kubeadm,
		write:       writeKubeadm,
		read:        readKubeadm,
		check:       checkForKubeadm,
		checkOption: func(option string) error { return oneOf(option, installer.Init, installer.Join, mapAPI, listAPI) },
		partial:     true,
	},
	{
		name:  ClusterAPI,
		write: writeClusterAPI,
		read:  readClusterAPI,
		check: checkForKubeadm,
		checkOption: func(option string) error {
			return oneOf(option, installer.Init, installer.Join, clusterAPIMap, clusterAPIList)
		},
		variable:    "${NAME}",
		parsedFirst: true,
		partial:     true,
	},
	{
		name:     EKSBootstrap,
		write:    writeBootstrap,
		read:     func(text, _ string) installer.Reading { return installer.ReadBootstrap(text) },
		variable: shellVariable,
		partial:  true,
	},
	{
		name:    EKSWindows,
		write:   writeEKSWindows,
		read:    func(text, _ string) installer.Reading { return installer.ReadEKSWindows(text) },
		partial: true,
		windows: true,
	},
	{
		name:    Nodeadm,
		write:   writeNodeadm,
		read:    func(text, _ string) installer.Reading { return installer.ReadNodeadm(text) },
		partial: true,
	},
	{
		name:    K3s,
		write:   writeK3s,
		read:    func(text, _ string) installer.Reading { return installer.ReadK3s(text) },
		partial: true,
	},
	{
		name:    PowerShell,
		write:   writePowerShell,
		read:    func(text, _ string) installer.Reading { return installer.ReadPowerShell(text) },
		windows: true,
	},
	{
		name:        Windows,
		write:       writeWindows,
		read:        installer.ReadWindows,
		option:      `C:\k\kubelet.exe`,
		checkOption: func(program string) error { return errorOf(writeWindows(output{option: program})) },
		windows:     true,
	},
}

// route returns f's row with its option, which it checks.
func (f Format) route() (route, error) {
	name, option, hasOption := strings.Cut(string(f), "=")
	i := slices.IndexFunc(routes[:], func(r route) bool { return string(r.name) == name })
	if i < 0 {
		return route{}, unknownFormat(name)
	}
	r := routes[i]
	if !hasOption {
		return r, nil
	}
	if r.checkOption == nil || option == "" {
		return route{}, report.Errorf(kubeletargs.InvalidTarget, "format %s does not take the option %s", name, report.Quote(option))
	}
	if problems := kubeletargs.ProblemsOf(r.checkOption(option)); problems != nil {
		return route{}, report.Errorf(kubeletargs.InvalidTarget, "format %s: %s", name, problems[0].Cause)
	}
	r.option = option
	r.hasOption = true
	return r, nil
}

func unknownFormat(name string) error {
	names := make([]string, len(routes))
	for i, r := range routes {
		names[i] = string(r.name)
	}
	known := func(s string) *report.Fault { return report.OneOf(kubeletargs.InvalidTarget, "format", s, names...) }
	return report.Fail(known(name).Problem(name, known))
}

// preset returns what the installer that r leads to sets itself.
func (r route) preset() preset.Preset {
	switch r.name {
	case Nodeadm:
		return installer.NodeadmPreset
	case Kubeadm, ClusterAPI:
		return installer.KubeadmPreset
	case K3s:
		return installer.K3sPreset
	case EKSBootstrap, EKSWindows:
		return installer.BootstrapPreset
	}
	return installer.VariablePreset(r.option)
}

// optionToWrite returns the option for r's writer.
func (r route) optionToWrite(t flags.Target) (string, error) {
	switch {
	case r.name == Kubeadm:
		return kubeadmAPI(r.option, t)
	case r.name == DropIn && !r.hasOption:
		// An environment file beats Environment=, even with an empty value.
		return "", report.Errorf(kubeletargs.InvalidTarget,
			"kubeadm's packages set %s in an environment file, which cancels it in any drop-in; "+
				"use the format env-file, or name the variable that your unit expands, as in drop-in=KUBELET_ARGS", r.option)
	}
	return r.option, nil
}

func checkVariable(name string) error { return errorOf(systemd.Environment(name, nil)) }

func oneOf(option string, choices ...string) error {
	if fault := report.OneOf(kubeletargs.InvalidTarget, "option", option, choices...); fault != nil {
		return report.Errorf(fault.Code, "%s", fault.Cause)
	}
	return nil
}

func errorOf(_ string, err error) error { return err }
