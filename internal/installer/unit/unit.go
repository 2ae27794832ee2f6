// Package unit describes a systemd unit that starts kubelet, with its drop-ins and environment files.
package unit

import (
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
	"github.com/kubeletargs/kubeletargs/internal/units"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// ExtraArgs is the variable that most units leave to the user.
const ExtraArgs = "KUBELET_EXTRA_ARGS"

// Installer is systemd.
var Installer = installer.Installer{
	Name: "systemd",
	Files: []installer.File{
		{Paths: []string{"kubelet.service", "kubelet.service.d/*"}, Language: source.Unit},
		{Paths: []string{debFile, rpmFile}, Is: startsWithVariable, Language: source.Environment},
	},
	Variables: []installer.Variable{
		{Name: "*KUBELET*", Usual: []string{"KUBELET_ARGS", "KUBELET_FLAGS", "KUBELET_OPTIONS", "KUBELET_OPTS"}},
	},
	ReadNode: readNode,
	Formats: []installer.Format{
		{
			Name: "exec-start", Write: writeExecStart, Variable: "${NAME}",
			Parse: installer.TemplateParser(parseExecStart).Parse, ParseTemplate: parseExecStart,
			ParseForVerdict: parseExecStartForVerdict,
			Option:          "/usr/bin/kubelet", CheckOption: installer.Writable(writeExecStart),
		},
		{
			Name: "drop-in", Write: writeDropIn, Parse: parseDropIn, ParseForVerdict: parseDropInForVerdict, Partial: true,
			Option: ExtraArgs, CheckOption: installer.Writable(writeDropIn), IsVariable: true,
		},
		{
			Name: "env-file", Write: WriteEnvFile, Parse: ParseEnvFile, Partial: true,
			Option: ExtraArgs, CheckOption: installer.Writable(writeDropIn), IsVariable: true,
		},
	},
}

// The environment files that the units of upstream's packages read.
const (
	debFile = "etc/default/kubelet"
	rpmFile = "etc/sysconfig/kubelet"
)

// startsWithVariable reports whether a text starts with an assignment, and that or the text is named for kubelet.
func startsWithVariable(t source.Text) bool {
	first := t.FirstStatement()
	return strings.HasPrefix(first, "KUBELET_") || path.Base(t.Name) == "kubelet" && strings.Contains(first, "=")
}

func writeExecStart(o installer.Output) (string, error) {
	command, err := o.Command(o.Option)
	if err != nil {
		return "", err
	}
	line, err := systemd.ExecStart(command)
	return strings.Join(append([]string{line}, o.More...), " $"), err
}

// parseExecStart reads the command of a unit file or drop-in. The option names what is known to start kubelet.
func parseExecStart(text, option string, mask *hole.Mask) (installer.Reading, []kubeletargs.Word) {
	var standIn units.StandIn
	if mask != nil {
		standIn = mask.Token
	}
	command, more, err := units.ParseOpenExecStart(text, standIn)
	if len(command) == 0 {
		return installer.Failed(err), nil
	}
	reading := installer.ReadCommand(command, option)
	if len(more) > 0 && reading.AwaitsValue() {
		name := report.Clip(more[0].Text)
		cause := "the text does not assign " + name + ", whose first word would be the value of the flag before it"
		return installer.Failed(kubeletargs.Problem{Code: kubeletargs.Unresolved, Source: more[0].Source, Key: name, Cause: cause}), nil
	}
	reading.Add(installer.Failed(err))
	const needsFile = false // whatever a file holds, a template has no place for such a variable
	return withVariablesNoted(reading, text, mask, needsFile), more
}

func parseExecStartForVerdict(t source.Text, option string) installer.Reading {
	command, err := units.StandIn(t.Placeholder).ParseExecStart(t.AsSaved())
	reading := installer.ReadCommand(command.Words, option)
	reading.Add(installer.Failed(err))
	if len(command.Words) == 0 {
		return reading
	}
	reading.Problems = append(reading.Problems, unassignedValues(reading, command.Unassigned, t.Mask())...)
	return withVariablesNoted(reading, t.AsSaved(), t.Mask(), command.NeedsFile)
}

// unassignedValues warns of each of the variables, which may be misspelt, but for those that stand for whole flags.
func unassignedValues(reading installer.Reading, variables []kubeletargs.Word, mask *hole.Mask) kubeletargs.Problems {
	isForFlags := map[string]bool{}
	_, unknown := reading.Arguments(mask)
	for _, word := range unknown {
		isForFlags[strings.Trim(mask.Restore(word.Text).String(), "${}")] = true
	}
	var r report.Report
	for _, v := range variables {
		if name := report.Clip(v.Text); !isForFlags[v.Text] {
			p := report.NotJudged(v.Source, "the text does not assign "+name+" and names no environment file, so it is empty unless a drop-in gives it")
			p.Key = name
			r.Add(p)
		}
	}
	return r.Problems()
}

// withVariablesNoted returns the reading of a unit's command with a warning for each
// environment file, and with a problem in place of each ${NAME} that stands for flags.
func withVariablesNoted(reading installer.Reading, text string, mask *hole.Mask, needsFile bool) installer.Reading {
	reading = reading.WithBracesNoted(mask, func(string) bool { return true }, needsFile)
	if strings.Contains(text, "$") { // or else no variable can count
		reading.Problems = append(reading.Problems, otherSettings(text, "EnvironmentFile")...)
	}
	return reading
}

func writeDropIn(o installer.Output) (string, error) {
	if !o.HasOption { // an environment file beats Environment=, even with an empty value
		return "", report.Errorf(kubeletargs.InvalidTarget,
			"kubeadm's packages set %s in an environment file, which cancels it in any drop-in; "+
				"use the format env-file, or name the variable that your unit expands, as in drop-in=KUBELET_ARGS", o.Option)
	}
	line, err := systemd.Environment(o.Option, o.Argv())
	return "[Service]\n" + line + "\n", err
}

// parseDropIn reads the variable that a unit's drop-in sets with Environment=.
func parseDropIn(text, variable string) installer.Reading {
	return readDropIn(text, variable, units.ParseEnvironment)
}

func parseDropInForVerdict(t source.Text, variable string) installer.Reading {
	return readDropIn(t.AsSaved(), variable, units.StandIn(t.Placeholder).ParseEnvironment)
}

func readDropIn(text, variable string, parse func(name, text string) ([]kubeletargs.Word, error)) installer.Reading {
	words, err := parse(variable, text)
	if err != nil {
		return installer.Reading{Words: words, Problems: kubeletargs.ProblemsOf(err)}
	}
	others := otherVariables(units.FlagVariables(text), variable)
	return installer.Reading{Words: words, Problems: append(others, otherSettings(text, "ExecStart", "EnvironmentFile")...)}
}

// WriteEnvFile writes an environment file that sets the variable that the option names.
func WriteEnvFile(o installer.Output) (string, error) {
	line, err := systemd.EnvironmentFile(o.Option, o.Argv())
	return line + "\n", err
}

// ParseEnvFile reads a variable of an environment file.
func ParseEnvFile(text, variable string) installer.Reading {
	words, err := units.ParseEnvironmentFile(variable, text)
	if err != nil {
		return installer.Reading{Words: words, Problems: kubeletargs.ProblemsOf(err)}
	}
	return installer.Reading{Words: words, Problems: otherVariables(units.FileFlagVariables(text), variable)}
}

// otherVariables warns of each variable with flags, but for the one that was read.
func otherVariables(variables []kubeletargs.Word, read string) kubeletargs.Problems {
	var r report.Report
	for _, v := range variables {
		if v.Text != read {
			r.Add(report.NotJudged(v.Source, report.Clip(v.Text)+" holds flags too, and only "+report.Clip(read)+" was read"))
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
			r.Add(report.NotJudged(kubeletargs.Source{Line: number}, cause))
		}
	}
	return r.Problems()
}
