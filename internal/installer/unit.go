package installer

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/units"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// The variables that installers' units expand into kubelet's arguments.
const (
	ExtraArgs   = "KUBELET_EXTRA_ARGS"
	KubeadmArgs = "KUBELET_KUBEADM_ARGS"
	NodeadmArgs = "NODEADM_KUBELET_ARGS"
)

// ReadExecStart reads the command of a unit file or drop-in. The program is one
// that is known to be kubelet, whatever its name.
func ReadExecStart(text, program string) Reading {
	command, err := systemd.ParseExecStart(text)
	if err != nil {
		return failed(err)
	}
	reading := ReadCommand(command, program)
	if strings.Contains(text, "$") { // or else no variable can count
		reading.Problems = append(reading.Problems, otherSettings(text, "EnvironmentFile")...)
	}
	return reading
}

// ReadDropIn reads the variable that a unit's drop-in sets with Environment=.
func ReadDropIn(text, variable string) Reading {
	words, err := systemd.ParseEnvironment(variable, text)
	if err != nil {
		return failed(err)
	}
	others := otherVariables(units.FlagVariables(text), variable)
	return Reading{Words: words, Problems: append(others, otherSettings(text, "ExecStart", "EnvironmentFile")...)}
}

// ReadEnvFile reads a variable of an environment file.
func ReadEnvFile(text, variable string) Reading {
	words, err := systemd.ParseEnvironmentFile(variable, text)
	if err != nil {
		return failed(err)
	}
	reading := Reading{Words: words, Problems: otherVariables(units.FileFlagVariables(text), variable)}
	if variable == KubeadmArgs {
		reading.Problems = append(reading.Problems, checkRegisters(words)...)
	}
	return reading
}

// otherVariables warns of each variable with flags, but for the one that was read.
func otherVariables(variables []kubeletargs.Word, read string) kubeletargs.Problems {
	var r report.Report
	for _, v := range variables {
		if v.Text != read {
			r.Add(NotJudged(v.Source, report.Clip(v.Text)+" holds flags too, and only "+report.Clip(read)+" was read"))
		}
	}
	return r.Problems()
}

// otherSettings warns of each line of a unit that gives one of the keys a value.
func otherSettings(text string, keys ...string) kubeletargs.Problems {
	var r report.Report
	number := 0
	for line := range strings.Lines(text) {
		number++
		key, value, _ := strings.Cut(line, "=")
		key = strings.TrimSpace(key)
		if slices.Contains(keys, key) && strings.TrimSpace(value) != "" {
			cause := key + "= may give kubelet flags too, and was not read; check the whole node to judge it"
			r.Add(NotJudged(kubeletargs.Source{Line: number}, cause))
		}
	}
	return r.Problems()
}

// usualFiles are where people put flags. The unit of upstream's deb package reads
// the first, that of its rpm package the second, and both read kubeadm's.
var usualFiles = [...]string{"etc/default/kubelet", "etc/sysconfig/kubelet", "var/lib/kubelet/kubeadm-flags.env"}

// ReadNode reads what systemd would give the kubelet of the machine under root.
func ReadNode(root fs.FS) Reading {
	command, problems := systemd.Resolve(root, kubeletUnit)
	reading := ReadCommand(command, "")

	// A file that gave a word is evidently read.
	doubtful := slices.DeleteFunc(slices.Clone(usualFiles[:]), func(file string) bool {
		return slices.ContainsFunc(command, func(w kubeletargs.Word) bool { return w.File == file })
	})
	if command != nil && reading.Problems == nil {
		reading.Problems = units.Unread(root, kubeletUnit, doubtful...)
	}
	reading.Problems = append(problems, reading.Problems...)
	return reading
}

const kubeletUnit = "kubelet.service"

// WorkingDirectory returns the folder in which a node's kubelet starts.
func WorkingDirectory(root fs.FS) string { return units.WorkingDirectory(root, kubeletUnit) }

// Sets reports whether a node's kubelet has a variable in its environment.
func Sets(root fs.FS, name string) bool { return units.Sets(root, kubeletUnit, name) }
