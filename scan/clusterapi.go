package scan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// phaseKeys are the keys of a KubeadmConfigSpec that may each have a nodeRegistration.
var phaseKeys = [...]string{"initConfiguration", "joinConfiguration"}

// readKubeadmSpec judges a KubeadmConfigSpec: its init and its join, each alone, and its files.
func (s *scanner) readKubeadmSpec(o object, spec document.Node) {
	o.jinja = spec.Peek("format").Text != "ignition"
	s.hideScriptMarkers(spec)
	if o.jinja {
		s.hideJinjaIn(spec, "bootCommands", "preKubeadmCommands", "postKubeadmCommands")
	}
	for _, key := range phaseKeys {
		registration := spec.Get(key, "nodeRegistration")
		o.windows = o.windows || installer.IsNamedPipe(registration.Peek("criSocket").Text)
	}
	configs := s.takeNamedConfigs(o.site, spec)
	folder := cmp.Or(
		spec.Peek("initConfiguration", "patches", "directory").Text,
		spec.Peek("joinConfiguration", "patches", "directory").Text)
	if s.readFiles(o.site, spec.Get("files"), folder) {
		take(spec, "initConfiguration", "patches")
		take(spec, "joinConfiguration", "patches")
	}
	s.readPhases(o, configs)
}

// configFiles holds KubeletConfigurations by the --config that names each. Kubeadm's own has the name "".
type configFiles map[string]document.Node

// takeNamedConfigs takes those of a spec's files that its extra arguments name, if
// they are KubeletConfigurations.
func (s *scanner) takeNamedConfigs(around site, spec document.Node) configFiles {
	named := map[string]bool{}
	for _, key := range phaseKeys {
		for _, arg := range spec.Peek(key, "nodeRegistration", "kubeletExtraArgs").Children {
			if arg.Key == "config" || arg.Peek("name").Text == "config" {
				named[arg.Text+arg.Peek("value").Text] = true
			}
		}
	}
	configs := configFiles{}
	for _, file := range spec.Peek("files").Children {
		name := file.Peek("path").Text
		if !named[name] || kindOf(file.Peek("content").Text) != configfile.Kind {
			continue
		}
		t, _ := s.contentOf(file, around)
		if objects := s.parse(t); len(objects) > 0 {
			configs[name] = objects[0].Node
		}
	}
	return configs
}

// readPhases judges kubeadm's init and join in an object, each over the config files.
func (s *scanner) readPhases(o object, configs configFiles) {
	var r report.Report
	phases := installer.Phases(o.Node, &r)
	s.note(r.Problems()...)
	for _, phase := range phases {
		registration := find(&phase.Node, "nodeRegistration")
		isChosen := s.phase == installer.Init || s.phase == installer.Join
		isOtherPhase := isChosen && phase.Name != "" && phase.Name != s.phase
		if !isOtherPhase && (registration != nil || !o.isPatch) {
			s.readPhase(o, phase, configs)
		}
		take(phase.Node, "nodeRegistration")
	}
	if r.Failed() {
		clear(o.Children) // an error has named what is misplaced
	}
}

func (s *scanner) readPhase(o object, phase installer.Phase, configs configFiles) {
	at := o.site
	if phase.Node.Key != "" || at.name == "" {
		at = at.called(cmp.Or(phase.Name, "nodeRegistration"))
	}
	if s.forced == formats.ClusterAPI && phase.API == (installer.API{}) {
		phase.API.Limited = true
		o.jinja = true
	}
	var unfilled kubeletargs.Problems
	if !o.jinja {
		unfilled = unfilledJinja(phase.Node.Get("nodeRegistration", "kubeletExtraArgs"))
	}
	s.hideJinjaIn(phase.Node, "nodeRegistration")
	if phase.API.ClusterAPI || o.isPatch {
		dropDeletions(&phase.Node)
	}
	s.dropUnknown(&phase.Node, at)

	phase.Mask = s.mask
	reading := phase.Read()
	reading.Problems = append(reading.Problems, unfilled...)
	for _, p := range kubeletargs.ProblemsOf(phase.API.CheckRelease(s.version(at), kubeletargs.InvalidValue)) {
		p.Source = o.Get("apiVersion").Source
		reading.Problems = append(reading.Problems, p)
	}
	if o.isPatch { // the object that says which platform it is for is not seen
		isForWindows := func(w kubeletargs.Word) bool { return strings.HasPrefix(w.Text, "--windows-") }
		reading.Windows = reading.Windows || slices.ContainsFunc(reading.Words, isForWindows)
	}
	reading.Config = configs[""]
	for _, word := range reading.Words {
		if name, ok := strings.CutPrefix(word.Text, "--config="); ok && configs[name].Kind != document.Null {
			reading.Config, reading.Preset.Config = configs[name], nil
		}
	}
	s.judge(at, phase.Node.Line, reading)
	if reading.Problems.Err() != nil {
		clear(phase.Node.Children) // an error has named what is misplaced
	}
}

// unfilledJinja reports the extra arguments that hold Jinja, on a route without it.
func unfilledJinja(args document.Node) kubeletargs.Problems {
	var r report.Report
	for arg := range args.Items(new(report.Report)) { // their reader reports the rest
		if len(actionsIn(arg.Text+arg.Peek("value").Text)) > 0 {
			const cause = "the value holds Jinja, which only cloud-init fills in; " +
				"here it would reach kubelet as it stands"
			r.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Source: arg.Source, Cause: cause})
		}
	}
	return r.Problems()
}

// dropDeletions removes a merge patch's directives, and the null values that delete
// keys. The API server drops those from a whole object too.
func dropDeletions(n *document.Node) {
	if n.Kind == document.Map {
		n.Children = slices.DeleteFunc(n.Children, func(child document.Node) bool {
			return child.Key == "$patch" || n.Key == "kubeletExtraArgs" && child.Kind == document.Null
		})
	}
	for i := range n.Children {
		dropDeletions(&n.Children[i])
	}
}

// hideScriptMarkers makes unknown each marker in a nodeRegistration, such as
// @@NODE_IP@@ or $NODE_IP, that the node's own commands replace in kubeadm's file.
func (s *scanner) hideScriptMarkers(spec document.Node) {
	var scripts []string
	for _, command := range spec.Peek("preKubeadmCommands").Children {
		scripts = append(scripts, command.Text)
	}
	for _, file := range spec.Peek("files").Children {
		scripts = append(scripts, file.Peek("content").Text)
	}
	scripts = slices.DeleteFunc(scripts, func(script string) bool {
		namesConfig := strings.Contains(script, "kubeadm") && strings.Contains(script, ".y")
		replaces := strings.Contains(script, "sed ") || strings.Contains(script, "envsubst")
		return !namesConfig || !replaces
	})
	if len(scripts) == 0 {
		return
	}
	named := map[string]bool{}
	usesEnvsubst := false
	for _, script := range scripts {
		usesEnvsubst = usesEnvsubst || strings.Contains(script, "envsubst")
		for marker := range strings.FieldsFuncSeq(script, isOutsideMarker) {
			named[marker] = true
		}
	}
	hide := func(value string) string {
		for marker := range strings.FieldsFuncSeq(value, isOutsideMarker) {
			isLong := len(strings.Trim(marker, "0123456789")) >= len("$IP")
			if isLong && (named[marker] || usesEnvsubst && marker[0] == '$') {
				return s.token(s.show(value))
			}
		}
		return value
	}
	for _, key := range phaseKeys {
		if registration := find(&spec, key, "nodeRegistration"); registration != nil {
			mapScalars(registration, hide)
		}
	}
}

func isOutsideMarker(r rune) bool {
	return !strings.ContainsRune("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@$", r)
}

// readEKSSpec judges the spec of an EKSConfig.
func (s *scanner) readEKSSpec(o object, spec document.Node) {
	s.readFiles(o.site, spec.Get("files"), "")
	s.dropUnknown(&spec, o.site)
	if args := take(spec, "kubeletExtraArgs"); args.Line > 0 || !o.isPatch {
		s.judge(o.site, o.Line, installer.ReadEKSConfig(args))
	}
}

// readNodeadmSpec judges the spec of a NodeadmConfig, whose kubelet is a NodeConfig's.
func (s *scanner) readNodeadmSpec(o object, spec document.Node) {
	s.readFiles(o.site, spec.Get("files"), "")
	s.dropUnknown(&spec, o.site)
	if options := take(spec, "kubelet"); options.Line > 0 || !o.isPatch {
		s.judgeNodeConfigs(o.site, o.Line, []installer.Reading{installer.ReadNodeConfig(options)})
	}
}

// readRKE2Spec judges the spec of an RKE2Config or an RKE2ControlPlane.
func (s *scanner) readRKE2Spec(o object, spec document.Node) {
	agent := take(spec, "agentConfig")
	o.jinja = agent.Peek("format").Text != "ignition"
	o.version = cmp.Or(release(agent.Peek("version").Text), o.version)
	s.readFiles(o.site, spec.Get("files"), "")
	if o.jinja {
		mapScalars(&agent, s.hideJinja)
		s.hideJinjaIn(spec, "preRKE2Commands", "postRKE2Commands")
	}
	s.dropUnknown(&agent, o.site)
	if agent.Line > 0 || !o.isPatch {
		s.judge(o.site, o.Line, installer.ReadRKE2Config(agent, spec.Get("serverConfig"), s.mask))
	}
}

// readK3sSpec judges a KThreesConfigSpec, whose controller always writes for cloud-init.
func (s *scanner) readK3sSpec(o object, spec document.Node) {
	o.jinja = true
	s.hideJinjaIn(spec, "agentConfig", "preK3sCommands", "postK3sCommands")
	s.readFiles(o.site, spec.Get("files"), "")
	agent := take(spec, "agentConfig")
	s.dropUnknown(&agent, o.site)
	if agent.Line > 0 || !o.isPatch {
		s.judge(o.site, o.Line, installer.ReadKThreesConfig(agent, spec.Get("serverConfig"), s.mask))
	}
}

// readPatchedSpec judges what a patch adds to an object whose kind is not known.
func (s *scanner) readPatchedSpec(o object) {
	spec := o.Get("spec")
	for _, key := range [...]string{"template", "spec", "kubeadmConfigSpec", "kthreesConfigSpec"} {
		if inner := spec.Get(key); inner.Kind == document.Map {
			spec = inner
		}
	}
	switch {
	case o.Get("nodeRegistration").Line > 0:
		s.readPhases(o, nil)
	case spec.Key == "kthreesConfigSpec" || spec.Get("agentConfig", "kubeletArgs").Line > 0:
		s.readK3sSpec(o, spec)
	case spec.Get("agentConfig").Line > 0:
		s.readRKE2Spec(o, spec)
	case spec.Get("kubeletExtraArgs").Line > 0:
		s.readEKSSpec(o, spec)
	case spec.Get("kubelet", "flags").Line > 0:
		s.readNodeadmSpec(o, spec)
	default:
		s.readKubeadmSpec(o, spec)
	}
}
