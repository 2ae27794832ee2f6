package scan

import (
	"iter"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/formats"
)

// mustBeRendered is the reason for a warning about a template that was not judged.
const mustBeRendered = "in a template that must be rendered first"

func hasTemplateExtension(name string) bool {
	return hasExtension(name, ".tpl", ".tftpl", ".tmpl", ".template", ".j2", ".jinja", ".envsubst")
}

// isTemplate reports whether a file's name says that a tool such as Terraform or
// Ansible fills in its placeholders before anything else reads it. An Ansible role
// keeps its templates, whatever their names, under roles/ROLE/templates.
func isTemplate(name string) bool {
	_, inRoles, _ := strings.Cut("/"+name, "/roles/")
	return hasTemplateExtension(name) || strings.Contains(inRoles, "/templates/")
}

// readTemplate judges a file whose placeholders another tool fills in.
func (s *scanner) readTemplate(t text) {
	if !hasMarker(t.content) {
		return
	}
	name := t.file
	if hasTemplateExtension(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	content, isOneText := withoutStatements(t.content)
	l := languageOf(name, content)
	switch {
	case isOneText && l != unknown:
		s.readFilledIn(t.within(1, content), l)
	case l == yamlText: // a loop in one document hides no other
		for _, doc := range splitDocuments(t) {
			if content, isOneText := withoutStatements(doc.content); isOneText {
				s.readFilledIn(doc.within(1, content), l)
			} else {
				s.warnOfMention(doc, mustBeRendered)
			}
		}
	default:
		s.warnOfMention(t, mustBeRendered)
	}
}

// readFilledIn judges a text with its variables and expressions unknown.
func (s *scanner) readFilledIn(t text, l language) {
	t.content = s.hideJinja(s.hideVariables(t.content, true))
	s.read(t, l)
}

// hideCallersPlaceholders replaces the placeholders that the caller says a file of YAML has.
func (s *scanner) hideCallersPlaceholders(t text) text {
	if t.depth == 0 && s.options.Placeholders&formats.Variables != 0 {
		t.content = s.hideVariables(t.content, true)
	}
	if t.depth == 0 && s.options.Placeholders&formats.Jinja != 0 {
		t.content = s.hideGoTemplate(t.content)
	}
	return t
}

// withoutStatements blanks the lines of a template that only hold a statement, so
// that what a condition guards is judged. It also reports whether that is one text
// that the template can give, which it is not if there is a choice or a loop.
func withoutStatements(template string) (content string, isOneText bool) {
	var b strings.Builder
	b.Grow(len(template))
	isOneText = true
	for line := range strings.Lines(template) {
		statement := strings.TrimSpace(line)
		if !isStatement(statement) {
			b.WriteString(line)
			continue
		}
		keyword, _, _ := strings.Cut(strings.Trim(statement, "{}%-~ "), " ")
		if !slices.Contains([]string{"if", "with", "end", "endif"}, keyword) {
			isOneText = false
		}
		b.WriteString("\n")
	}
	return b.String(), isOneText
}

// isStatement reports whether all of a line is one statement of Jinja, Go or Terraform.
func isStatement(line string) bool {
	if strings.HasPrefix(line, "%{") {
		return strings.Index(line, "}") == len(line)-1
	}
	actions := actionsIn(line)
	return len(actions) == 1 && actions[0] == action{end: len(line), isStatement: true}
}

// templateStarts are how Helm's and Jinja's own actions start, and cloud-init's expressions do not.
var templateStarts = [...]string{"{{-", "{{ .", "{{.", "{{ $", "{{ include", "{{ if", "{{ range", "{%"}

// needsRendering reports whether YAML has Helm's or Jinja's statements, or a placeholder
// that stands for whole lines. Those in a block of text or in the template of a
// ClusterClass's patch do not count: they are a value's, and cannot break the YAML.
func (s *scanner) needsRendering(content string) bool {
	for line := range outsideBlocks(content) {
		hasAction := containsAny(line, templateStarts[:]...) && !strings.HasPrefix(line, "template:")
		if hasAction || s.isToken(line) {
			return true
		}
	}
	return false
}

// isChartTemplate reports whether a document uses one of Helm's built-in objects.
func isChartTemplate(content string) bool {
	return strings.Contains(content, "{{") && containsAny(content, ".Values", ".Release.", ".Chart.")
}

// isNodeClassTemplate reports whether a document is an EC2NodeClass with ${NAME} in a
// field of its own. That works only if envsubst or Flux fills in all of the document.
func isNodeClassTemplate(content string) bool {
	if kindOf(content) != "EC2NodeClass" {
		return false
	}
	for line := range outsideBlocks(content) {
		if strings.Contains(line, "${") && !strings.HasPrefix(line, "#") {
			return true
		}
	}
	return false
}

// outsideBlocks returns the lines of YAML, trimmed, that are in no block of text.
func outsideBlocks(content string) iter.Seq[string] {
	return func(yield func(string) bool) {
		const noBlock = math.MaxInt
		ownerIndent := noBlock // of the key or the item that holds the block
		for line := range strings.Lines(content) {
			trimmed := strings.TrimSpace(line)
			indent := len(line) - len(strings.TrimLeft(line, " "))
			if trimmed == "" || indent > ownerIndent {
				continue
			}
			if !yield(trimmed) {
				return
			}
			switch header := strings.TrimRight(trimmed, "+-"); {
			case strings.HasSuffix(header, ": |"), strings.HasSuffix(header, ": >"):
				ownerIndent = len(line) - len(strings.TrimLeft(line, " -"))
			case header == "- |", header == "- >":
				ownerIndent = indent
			default:
				ownerIndent = noBlock
			}
		}
	}
}
