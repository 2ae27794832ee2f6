package scan

import (
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/shellquote"
)

// markers are texts of which anything that configures a kubelet has at least one.
// What has none is not parsed.
var markers = [...]string{
	"ubelet", "UBELET", "kublet", "nodeReg", "NodeConfig", "NodeadmConfig", "EC2NodeClass", "eks/bootstrap.sh",
	"node-label", "node-taint", "agentConfig", "kubeadmConfigPatches", "kind.x-k8s.io", "InitConfiguration",
	"JoinConfiguration", "initConfiguration", "joinConfiguration", "[settings.kubernetes", "node.eks.aws", "base64",
	"write_files", "workerProfiles",
}

func hasMarker(content string) bool { return containsAny(content, markers[:]...) }

func containsAny(content string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(content, part) })
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// isProse reports whether a file is documentation or a program's source. These may
// speak of kubelet's settings, and give none.
func isProse(name string) bool {
	return hasExtension(name, ".md", ".mdx", ".rst", ".adoc", ".html") ||
		hasExtension(name, ".go", ".py", ".js", ".ts", ".java", ".rs", ".c", ".h", ".cs", ".rb", ".proto", ".log")
}

// isForeign reports whether a file is in a language that may configure a kubelet,
// and that we do not read.
func isForeign(name string) bool {
	return hasExtension(name, ".tf", ".tfvars", ".hcl", ".toml", ".jsonnet", ".libsonnet", ".cue", ".nix", ".bicep")
}

// isText reports whether a file with this start may be text. No binary file is ours.
func isText(head string) bool { return !strings.ContainsRune(head, 0) }

// readFoundFile judges a file of a folder, which need not be about kubelet.
func (s *scanner) readFoundFile(t text) {
	s.source = t.content
	l := languageOf(t.file, t.content)
	switch {
	case isForeign(t.file):
		s.warnOfMention(t, "in a language that is not read")
	case isConfigPatch(t.file):
		t.name = "patch for kubeadm"
		s.readConfigPatch(t)
	case isTemplate(t.file):
		s.readTemplate(t)
	case l != unknown:
		s.read(t, l)
	case !installer.MayMention(t.content) || strings.Contains(t.content, "\n@@ -"): // a diff is program source
	case path.Base(path.Dir(t.file)) == k3sDropIns: // where k3s passes over such a name
	case hasExtension(t.file, ".patch") && isYAML(t.content): // as Talos's are named
		s.read(t, yamlText)
	default:
		s.warnOfMention(t, "in a form that is not known")
	}
}

// readNamedFile judges a file that the caller named, and so expects to be about kubelet.
func (s *scanner) readNamedFile(name string, data []byte) {
	if len(data) > MaxFile {
		s.note(tooLarge(name))
		return
	}
	t := fileText(name, data)
	s.source = t.content
	l := languageOf(name, t.content)
	switch {
	case s.options.Format != "":
		s.readAs(s.options.Format, t, data)
	case isForeign(name) || isTemplate(name) || l != unknown:
		s.readFoundFile(t)
	case strings.Contains(t.content, "bootstrap.sh "):
		s.read(t, shellScript)
	default:
		s.read(t, yamlText)
	}

	// What says nothing of itself may be a spec, whose reader names its faults.
	isSilent := len(s.places) == 0 && len(s.unjudged) == 0 && kindOf(t.content) == ""
	isBlank := firstStatement(t.content) == "" && len(data) <= kubeletargs.MaxText
	mayBeSpec := s.options.Format == "" && (l == yamlText || l == unknown)
	if isSilent && !isBlank && mayBeSpec && (len(data) > kubeletargs.MaxText || resemblesSpec(t.content)) {
		b := setting.Builder{FindHoles: hole.Kinds(s.options.Placeholders).Find}
		b.AddSpecFile(name, data)
		s.judgeSpec(t.site, b.Finish())
	}
}

// resemblesSpec reports whether at least half of a text's keys are, or nearly are, those of a spec
// or the names of flags. Of a text that is not valid YAML, it looks at how each line starts.
func resemblesSpec(content string) bool {
	var keys []string
	root, err := document.ParseOneYAML(content)
	for _, field := range root.Children {
		keys = append(keys, field.Key)
	}
	if err != nil {
		keys = unindentedKeys(content)
	}
	ours := 0
	for _, key := range keys {
		if report.Nearest(key, slices.Values(specKeys[:])) != "" || kubelet.ByFlag(setting.PlainName(key)) != kubelet.None {
			ours++
		}
	}
	return 2*ours >= len(keys) && (ours > 0 || root.Kind == document.Map)
}

// unindentedKeys returns what looks like the keys at the top of a YAML or JSON text that cannot be parsed.
func unindentedKeys(content string) (keys []string) {
	if rest, isFlow := strings.CutPrefix(strings.TrimSpace(content), "{"); isFlow {
		content = firstStatement(rest) // the other keys are indented
	}
	for line := range strings.Lines(content) {
		if key, _, isKey := strings.Cut(line, ":"); isKey && !strings.ContainsAny(line[:1], " \t#-") {
			keys = append(keys, strings.Trim(key, `"'`))
		}
	}
	return keys
}

// readAs judges a file that the caller says is of a format.
func (s *scanner) readAs(format formats.Format, t text, data []byte) {
	if _, err := formats.Parse(string(format)); err != nil {
		s.note(kubeletargs.ProblemsOf(err)...)
		return
	}
	name, option, _ := strings.Cut(string(format), "=")
	l := languageOf("", t.content)
	switch formats.Format(name) {
	case formats.Kubeadm, formats.ClusterAPI:
		s.forced, s.phase = formats.Format(name), option
		s.readYAML(t)
		return
	case formats.K3s:
		s.forced = formats.K3s
		s.readK3sFiles([]text{t})
		return
	case formats.Nodeadm:
		if l == mimeMessage {
			s.readMIME(t)
		} else {
			s.readNodeadmSources(t.site, []text{t})
		}
		return
	case formats.EKSBootstrap:
		if l == mimeMessage {
			s.readMIME(t)
			return
		}
		_, splitErr := shellquote.Split(t.content)
		if l == shellScript || splitErr != nil && strings.Contains(t.content, "bootstrap.sh") {
			s.readScript(t)
			return
		}
	case formats.EKSWindows:
		if strings.Contains(t.content, installer.WindowsOption+" ") {
			s.readPowerShell(t)
			return
		}
	}
	set, _ := format.Decode(t.file, data) // the set remembers its errors
	s.judgeSet(t.called(name), 1, set, routeOf(format))
}

// read judges a text in a language.
func (s *scanner) read(t text, l language) {
	if t.depth > maxDepth {
		s.warnOfMention(t, "within too many other texts")
		return
	}
	if rest, isJinja := cutJinjaHeader(t.content); isJinja {
		l = languageOf("", t.content)
		t = t.within(2, s.hideJinja(rest))
	}
	if l != yamlText && !hasMarker(t.content) {
		return
	}
	t.content = s.hideCiphers(t.content)
	if l != yamlText && l != powerShell && strings.Contains(t.content, "\r") && !strings.Contains(t.content, "\n") {
		const cause = "the lines end in a carriage return alone, so the node would read them as one"
		s.note(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: t.at(1), Cause: cause})
		return
	}
	switch l {
	case yamlText:
		s.readYAML(t)
	case shellScript:
		s.readScript(t)
	case powerShell:
		s.readPowerShell(t)
	case mimeMessage:
		s.readMIME(t)
	case unitFile:
		s.readUnit(t)
	case envFile:
		s.readEnvFile(t)
	default:
		s.warnOfMention(t, "in a form that is not known")
	}
}

// readEmbedded judges a text that lies within another, and has no name to know it by.
func (s *scanner) readEmbedded(t text) {
	l := languageOf("", t.content)
	if l == unknown && strings.HasPrefix(firstStatement(t.content), "[settings") {
		s.warnOfMention(t, "in Bottlerocket's TOML")
		return
	}
	if l == unknown && hasMarker(t.content) {
		l = shellScript
		if isYAML(t.content) {
			l = yamlText
		}
	}
	s.read(t, l)
}

// warnOfMention warns of the first thing in a text that looks like kubelet's settings.
func (s *scanner) warnOfMention(t text, why string) {
	var code strings.Builder
	for line := range strings.Lines(t.content) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			line = "\n"
		}
		code.WriteString(line)
	}
	if offset := installer.IndexMention(code.String()); offset >= 0 {
		s.notJudged(t.site, t.at(chars.LineAt(code.String(), offset)), why)
	}
}
