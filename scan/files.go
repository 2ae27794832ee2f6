package scan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/units"
	"github.com/kubeletargs/kubeletargs/systemd"
)

// readFiles judges those of the files for a node that configure its kubelet, as
// Cluster API and cloud-init list them. It reports whether the folder of kubeadm's
// patches is among them.
func (s *scanner) readFiles(around site, files document.Node, patchFolder string) (hasPatches bool) {
	var k3sFiles []text
	for _, file := range items(files) {
		name := file.Peek("path").Text
		if patchFolder != "" && path.Dir(name) == path.Clean(patchFolder) {
			hasPatches = true
		}
		isKubeletPatch := isConfigPatch(name) // in any folder, since another patch may name that

		t, ok := s.contentOf(file, around)
		t.site = t.called(printable(s.show(name)))
		switch {
		case !ok && (isKubeletPatch || isK3sPath(name) || languageAt(name) != unknown):
			s.notJudged(t.site, file.Source, "in a file whose content comes from elsewhere")
		case !ok:
		case isKubeletPatch:
			s.readConfigPatch(t)
		case isK3sPath(name):
			t.name = name
			k3sFiles = append(k3sFiles, t)
		default:
			s.readNodeFile(t, name)
		}
		take(file, "path")
	}
	s.readK3sNodeFiles(around, k3sFiles)
	return hasPatches
}

// contentOf takes the content of a file for a node, and returns whether it is known.
func (s *scanner) contentOf(file document.Node, around site) (text, bool) {
	content := take(file, "content")
	t := textOf(content, around)
	if content.Kind != document.Scalar || s.isToken(content.Text) {
		return t, false
	}
	if encoding := file.Peek("encoding").Text; strings.Contains(encoding, "64") {
		return t.unpacked()
	}
	if around.jinja && hasMarker(t.content) {
		t.content = s.hideJinja(t.content)
	}
	return t, true
}

// languageAt returns the language of the file at a path on a node, if the path
// shows that kubelet's unit reads it.
func languageAt(name string) language {
	switch {
	case name == "/etc/default/kubelet", name == "/etc/sysconfig/kubelet", name == "/etc/eks/kubelet/environment":
		return envFile
	case path.Base(name) == "kubeadm-flags.env":
		return envFile
	case path.Base(name) == "kubelet.service", path.Base(path.Dir(name)) == "kubelet.service.d":
		return unitFile
	}
	return unknown
}

// readNodeFile judges a text that is written to a path on a node.
func (s *scanner) readNodeFile(t text, name string) {
	l := cmp.Or(languageAt(name), languageOf(name, t.content))
	switch l {
	case unknown:
		s.readEmbedded(t)
	case envFile:
		s.readEnvFile(t)
	default:
		s.read(t, l)
	}
}

// readEnvFile judges each of kubelet's variables in an environment file.
func (s *scanner) readEnvFile(t text) {
	s.readVariables(t, units.FileFlagVariables(t.content), installer.ReadEnvFile)
}

// readUnit judges kubelet's variables in a unit file or drop-in, and its command
// if that starts kubelet.
func (s *scanner) readUnit(t text) {
	command, err := systemd.ParseExecStart(t.content)
	if reading := installer.ReadCommand(command, ""); err == nil && reading.Problems == nil {
		s.judge(t.called("ExecStart"), t.at(command[0].Line).Line, reading.Place(t.place))
		return
	}
	if err == nil && len(command) > 0 && isK3s(command[0].Text) && s.judgeK3sArguments(t, command[0].Line, command[1:]) {
		return
	}
	s.readVariables(t, units.FlagVariables(t.content), installer.ReadDropIn)
	s.warnOfCommands(t)
}

// warnOfCommands warns of each ExecStart that has flags for kubelet, in a unit whose
// command could not be judged: it has variables from other files, or another program.
func (s *scanner) warnOfCommands(unit text) {
	lines := strings.Split(unit.content, "\n")
	for i := 0; i < len(lines); i++ {
		if !strings.HasPrefix(lines[i], "ExecStart") { // or ExecStartPre, which may start a container
			continue
		}
		first := i
		for i+1 < len(lines) && strings.HasSuffix(lines[i], `\`) {
			i++
		}
		command := strings.Join(lines[first:i+1], "\n")
		words := strings.Fields(command)
		isFlag := func(word string) bool { return strings.HasPrefix(word, "-") }
		isSetting := func(word string) bool {
			word = strings.Trim(word, `'"`) // as k3s's install.sh writes each
			return isFlag(word) && installer.IndexMention(word+" ") >= 0
		}
		runsKubelet := strings.HasPrefix(lines[first], "ExecStart=") && strings.Contains(lines[first], "/kubelet ")
		switch at := unit.at(first + 1); {
		case runsKubelet && slices.ContainsFunc(words, isFlag):
			s.notJudged(unit.site, at, "in a command that needs the node's other files")
		case slices.ContainsFunc(words, isSetting) || installer.IndexCall(command) >= 0:
			s.notJudged(unit.site, at, "in the command of another program")
		}
	}
}

// readVariables judges each variable alone that installers give kubelet, or that
// holds flags and has kubelet in its name.
func (s *scanner) readVariables(t text, withFlags []kubeletargs.Word, read func(string, string) installer.Reading) {
	const most = 20 // each is a pass over the text
	isOthers := func(v kubeletargs.Word) bool { return !strings.Contains(v.Text, "KUBELET") }
	variables := slices.DeleteFunc(withFlags, isOthers)
	for _, name := range [...]string{installer.ExtraArgs, installer.KubeadmArgs, installer.NodeadmArgs} {
		isListed := slices.ContainsFunc(variables, func(v kubeletargs.Word) bool { return v.Text == name })
		if line := lineOfAssignment(t.content, name); line > 0 && !isListed {
			variables = append(variables, kubeletargs.Word{Text: name, Source: kubeletargs.Source{Line: line}})
		}
	}
	for i, v := range variables {
		if i == most {
			s.notJudged(t.site, t.at(v.Line), "past the first 20 variables of a file")
			return
		}
		reading := read(t.content, v.Text)
		// The reader warns of the other variables and settings, which get their own turn.
		reading.Problems = slices.DeleteFunc(reading.Problems, func(p kubeletargs.Problem) bool {
			return p.Warning && p.Code == kubeletargs.Unresolved
		})
		reading.Preset = installer.VariablePreset(v.Text)
		s.judge(t.called(v.Text), t.at(v.Line).Line, reading.Place(t.place))
	}
}

// lineOfAssignment returns the first line, other than a comment, that has "name=", or 0.
func lineOfAssignment(content, name string) int {
	for number, line := range numbered(content) {
		line = strings.TrimSpace(line)
		if strings.Contains(line, name+"=") && line[0] != '#' && line[0] != ';' {
			return number
		}
	}
	return 0
}

// isConfigPatch reports whether kubeadm takes a file of its patch folder for kubelet's config file.
func isConfigPatch(name string) bool {
	return strings.HasPrefix(path.Base(name), "kubeletconfiguration") && hasExtension(name, ".yaml", ".json")
}

// readConfigPatch judges one of kubeadm's patches for kubelet's config file.
func (s *scanner) readConfigPatch(t text) {
	for _, doc := range splitDocuments(s.hideCallersPlaceholders(t)) {
		root, err := document.ParseOneYAML(doc.content)
		if err != nil {
			s.notJudged(t.site, doc.at(1), "in a patch that cannot be parsed")
			continue
		}
		doc.adopt(&root)
		s.judgeConfigPatch(t.site, root)
	}
}

// judgeConfigPatch judges the fields that a merge patch or a JSON patch sets.
func (s *scanner) judgeConfigPatch(around site, patch document.Node) {
	fields := patch
	if patch.Kind == document.List {
		fields = document.Node{Kind: document.Map, Source: patch.Source}
		for _, operation := range items(patch) {
			verb := operation.Peek("op").Text
			if verb != "remove" && verb != "test" && !s.graft(&fields, operation, around) {
				s.notJudged(around, operation.Source, "that a patch changes in part")
			}
		}
	}
	dropDeletions(&fields)
	// Without its apiVersion, it is not taken for the whole file.
	isVersion := func(field document.Node) bool { return field.Text == configfile.APIVersion }
	fields.Children = slices.DeleteFunc(fields.Children, isVersion)
	s.judge(around, patch.Line, installer.Reading{Config: fields})
}
