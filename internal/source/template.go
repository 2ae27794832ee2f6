package source

import (
	"path"
	"strings"
)

// templateExtensions say that a tool such as Terraform or Ansible fills in a file before anything else reads it.
var templateExtensions = []string{".tpl", ".tftpl", ".tmpl", ".template", ".j2", ".jinja", ".envsubst"}

// Rendered returns t with all filled in that t itself says is filled in, and under the name that it then has.
// A template says so by its name, a chart by using Helm's objects, user data by a header, and SOPS by its ciphers.
func (t Text) Rendered() Text {
	if rest, hasHeader := cutJinjaHeader(t.Content); hasHeader {
		t = t.Part(2, rest).Fill(Actions)
	}
	if name := WithoutTemplateEnding(t.Name); name != t.Name || isInAnsibleTemplates(name) {
		t = t.Named(name).Fill(Template)
	}
	if t.IsFile() && usesHelm(t.Content) {
		t = t.Fill(Actions)
	}
	return t.deciphered()
}

// WithoutTemplateEnding returns the name of the file that a template gives. Any other name stays.
func WithoutTemplateEnding(name string) string {
	if hasExtension(name, templateExtensions...) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// cutJinjaHeader returns a text without the first line by which it has cloud-init fill in Jinja, if it has that.
func cutJinjaHeader(content string) (rest string, found bool) {
	if !strings.HasPrefix(content, "##") {
		return content, false
	}
	header, rest, _ := strings.Cut(content, "\n")
	return rest, strings.EqualFold(strings.ReplaceAll(header, " ", ""), "##template:jinja")
}

// isInAnsibleTemplates reports whether a file lies under roles/ROLE/templates, where its name does not count.
func isInAnsibleTemplates(name string) bool {
	_, inRoles, _ := strings.Cut("/"+name, "/roles/")
	return strings.Contains(inRoles, "/templates/")
}

// usesHelm reports whether an action uses one of Helm's built-in objects.
func usesHelm(content string) bool {
	for _, action := range strings.Split(content, "{{")[1:] {
		action, _, _ = strings.Cut(action, "}}")
		for _, object := range [...]string{".Values", ".Release", ".Chart"} {
			if strings.Contains(action, object) {
				return true
			}
		}
	}
	return false
}

// NeedsRendering reports whether t has an action that only a template can have, and
// that cloud-init would not fill in within a value: a directive, or Go's dot.
func (t Text) NeedsRendering() bool {
	for _, m := range t.marksIn(t.Content, Actions) {
		written := t.Content[m.start:m.end]
		if m.role == directive || strings.HasPrefix(written, "{{.") || strings.Contains(written, " .") {
			return true
		}
	}
	return false
}

// deciphered returns t with each value that SOPS has encrypted unknown, and without the key that SOPS adds.
func (t Text) deciphered() Text {
	filled := t.Fill(Ciphers)
	if filled.Content == t.Content {
		return t
	}
	w := lineWriter{from: filled}
	isInOwnKey := false
	for number, line := range Numbered(filled.Content) {
		isInOwnKey = strings.HasPrefix(line, "sops:") || isInOwnKey && strings.HasPrefix(line, " ")
		if isInOwnKey {
			line = "\n"
		}
		w.write(number, line)
	}
	return w.text()
}
