package scan

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/formats"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// An object is one YAML document, or one item of a list of objects.
type object struct {
	document.Node
	site

	// isPatch says that it holds only what a patch adds to an object that is not seen.
	isPatch bool
}

// readYAML judges the documents of a text. Each is parsed alone, so that one that
// is not valid hides no other.
func (s *scanner) readYAML(t text) {
	t.content = strings.ReplaceAll(t.content, "\r", "\n") // which YAML takes for a line end too
	t = s.hideCallersPlaceholders(t)
	if t.depth == 0 {
		s.masked = t.content
	}
	documents := splitDocuments(t)
	if len(documents) > 0 && isNodeConfig(documents[0].content) {
		s.readNodeadmSources(t.site, []text{t})
		return
	}
	isOtherKind := func(doc text) bool { return kindOf(doc.content) != configfile.Kind }
	isWholeFile := t.depth == 0 && t.line == 1
	hasOnlyConfigs := len(documents) > 0 && !slices.ContainsFunc(documents, isOtherKind)
	if isWholeFile && hasOnlyConfigs && !s.needsRendering(t.content) {
		s.judgeConfigFile(t)
		return
	}
	var objects []object
	for _, doc := range documents {
		if s.isWanted(doc.content) {
			objects = append(objects, s.parse(doc)...)
		}
	}
	neighbours := s.neighboursOf(objects)
	for _, o := range objects {
		s.readForEachVersion(o, neighbours)
	}
}

// splitDocuments returns the documents of a text that are not empty. In YAML, a line
// that starts with "---" starts a document, whatever came before it.
func splitDocuments(t text) []text {
	var documents []text
	start, offset := 0, 0
	startLine, number := 1, 1
	flush := func() {
		if content := t.content[start:offset]; firstStatement(content) != "" {
			documents = append(documents, t.within(startLine, content))
		}
		start, startLine = offset, number
	}
	for line := range strings.Lines(t.content) {
		if rest, ok := strings.CutPrefix(line, "---"); ok && (rest == "" || strings.ContainsAny(rest[:1], " \t\n")) {
			flush()
		}
		offset += len(line)
		number++
	}
	flush()
	return documents
}

// topLevel returns the value of a key at the top of a document in block style,
// without parsing it.
func topLevel(content, key string) string {
	for line := range strings.Lines(content) {
		if rest, ok := strings.CutPrefix(line, key); ok && strings.HasPrefix(rest, ":") {
			value, _, _ := strings.Cut(rest[1:], " #")
			return strings.Trim(value, " \t\n\"'")
		}
	}
	return ""
}

func kindOf(content string) string { return topLevel(content, "kind") }

// isWanted reports whether a document is worth parsing.
func (s *scanner) isWanted(content string) bool {
	switch kind := kindOf(content); kind {
	case "CustomResourceDefinition": // which describes settings, and gives none
		return false
	case "MachineDeployment", "MachinePool", "Machine":
		return s.options.Target.Version == "" && strings.Contains(content, "v1.")
	case "ClusterClass":
		return hasMarker(content)
	case "ClusterConfiguration":
		return true
	case "Secret":
		return mayEncodeSettings(content) || installer.MayMention(content)
	case "ConfigMap":
		return installer.MayMention(content) || strings.Contains(content, "binaryData")
	case "List":
		return installer.MayMention(content) || containsAny(content, "kind: Secret", "binaryData")
	case "":
		maySpecOrPatch := strings.Contains(content, "flags") || strings.Contains(content, "/files")
		return s.forced != "" || hasMarker(content) || maySpecOrPatch || containsAny(content, `"Secret"`, `"binaryData"`)
	default:
		return hasRow(kind) || installer.MayMention(content)
	}
}

// parse returns the objects in a document, with the lines of its file.
func (s *scanner) parse(t text) []object {
	content := t.content
	passesClusterctl := s.forced == formats.ClusterAPI || isClusterctlTemplate(content)
	isForTalos := !passesClusterctl && isTalosTemplate(content)
	if isForTalos {
		t.content = s.hideGoTemplate(t.content)
	}
	hasVariables := passesClusterctl || isForTalos || t.unknownRoute || isNodeClassTemplate(content)
	if hasVariables {
		content = s.hideVariables(t.content, true)
	}
	root, unknownLines, err := s.parseAround(content)
	if err != nil && hasVariables {
		// A default that breaks the YAML is one that nobody uses.
		root, unknownLines, err = s.parseAround(s.hideVariables(t.content, false))
	}
	if err != nil {
		s.reportUnparsed(t, content, err)
		return nil
	}
	for _, line := range unknownLines[:min(len(unknownLines), report.MaxProblems)] {
		if installer.IndexMention(content) >= 0 {
			s.note(installer.NotJudged(t.at(line), "the lines that this placeholder stands for were not judged"))
		}
	}
	if isChartTemplate(content) {
		mapScalars(&root, s.hideJinja)
	}
	t.adopt(&root)

	var r report.Report
	var objects []object
	for _, n := range installer.Objects([]document.Node{root}, &r) {
		objects = append(objects, object{Node: n, site: t.site})
	}
	return objects
}

// parseAround parses a document. If placeholders that stand for whole lines keep it
// from being valid, it parses what is around them, and returns their lines.
func (s *scanner) parseAround(content string) (root document.Node, unknownLines []int, err error) {
	root, err = document.ParseOneYAML(content)
	if err == nil || s.mask == nil {
		return root, nil, err
	}
	var around []byte
	for number, line := range numbered(content) {
		if s.isToken(line) {
			unknownLines = append(unknownLines, number)
			line = "\n"
		}
		around = append(around, line...)
	}
	root, err = document.ParseOneYAML(string(around))
	return root, unknownLines, err
}

// isClusterctlTemplate reports whether a document is one of Cluster API's, or a patch for one.
func isClusterctlTemplate(content string) bool {
	if !strings.Contains(content, "$") {
		return false
	}
	isPatch := strings.Contains(content, "op:") && strings.Contains(content, "/spec/")
	return isPatch || strings.Contains(content, "cluster.x-k8s.io/")
}

// adopt gives a tree that was parsed from t's content the name and the lines of t's file.
func (t text) adopt(root *document.Node) {
	t.moveLines(root)
	root.File = t.file
}

func (t text) moveLines(n *document.Node) {
	n.Line = t.at(n.Line).Line
	n.Block = n.Block && !t.flat
	for i := range n.Children {
		t.moveLines(&n.Children[i])
	}
}

// syntaxErrors returns a parser's errors for t's content, with the lines of t's file
// and without their excerpts, which may be another program's.
func (t text) syntaxErrors(err error) kubeletargs.Problems {
	var problems kubeletargs.Problems
	for _, p := range kubeletargs.ProblemsOf(err) {
		p.Source = t.place(p.Source)
		p.Text = ""
		p.Offset = 0
		problems = append(problems, p)
	}
	return problems
}

// reportUnparsed reports a document that is not valid YAML. That is an error if it
// says that it is one of ours, unless it is a template that may become valid.
func (s *scanner) reportUnparsed(t text, masked string, err error) {
	isOurs := s.forced != "" || isOfKnownKind(t.content)
	switch {
	case s.needsRendering(masked):
		s.warnOfMention(t, mustBeRendered)
	case !isOurs && strings.Contains(t.content, "write_files") && strings.Contains(t.content, "!!binary"):
		line := chars.LineAt(t.content, strings.Index(t.content, "!!binary")) // whose base64 hides any mention
		s.note(installer.NotJudged(t.at(line), "this user data has a file under YAML's binary tag, and was not judged"))
	case !isOurs:
		s.warnOfMention(t, "in YAML that cannot be parsed")
	default:
		s.note(t.syntaxErrors(err)...)
	}
}

// readRest looks through what is left of an object. It judges the patches and the
// embedded texts that it finds, and warns of anything else that looks like settings.
func (s *scanner) readRest(o object) {
	s.readPatchLists(&o.Node, o.site)
	s.readDeclaredTexts(&o.Node, o.site)
	mentions := installer.Mentions(o.Node)
	for _, n := range mentions[:min(len(mentions), report.MaxProblems)] {
		isText := n.Kind == document.Scalar && strings.ContainsAny(strings.TrimSpace(n.Text), " \n")
		switch {
		case n.Key == "description":
		case isText && installer.IndexMention(n.Text) >= 0:
			s.readScalar(n, o.site)
		default:
			s.notJudged(o.site, o.onLine(n.Line), "in a kind or place that is not known")
		}
	}
}

// readDeclaredTexts judges and removes each text within a tree that says that it is a script, a
// unit or user data. Those may hold settings that no mention shows, as in base64.
func (s *scanner) readDeclaredTexts(n *document.Node, around site) {
	if strings.Contains(n.Text, "\n") && n.Key != "description" {
		l := languageOf("", n.Text)
		if l != unknown && l != yamlText || strings.Contains(n.Text, "#cloud-config") {
			s.readScalar(*n, around)
			n.Text = ""
		}
	}
	for i := range n.Children {
		s.readDeclaredTexts(&n.Children[i], around)
	}
}

// readScalar judges the text that a scalar holds.
func (s *scanner) readScalar(n document.Node, around site) {
	if around.unknownRoute {
		hadMention := installer.IndexMention(n.Text) >= 0
		n.Text = s.hideJinja(n.Text)
		if hadMention && installer.IndexMention(n.Text) < 0 {
			s.notJudged(around, around.onLine(n.Line), "that a template's expression gives")
		}
	}
	s.readEmbedded(textOf(n, around))
}
