package scan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
)

// A language is what a text is written in.
type language int

const (
	unknown language = iota
	yamlText
	shellScript
	powerShell
	mimeMessage
	unitFile
	envFile
)

// languageOf returns what a text says that it is or, failing that, its name does.
func languageOf(name, content string) language {
	content = strings.TrimLeft(content, " \t\n")
	if rest, isJinja := cutJinjaHeader(content); isJinja {
		return cmp.Or(languageOfBody(name, rest), yamlText)
	}
	return languageOfBody(name, content)
}

// cutJinjaHeader returns a text without the first line by which it has cloud-init fill in Jinja, if it has that.
func cutJinjaHeader(content string) (rest string, found bool) {
	if !strings.HasPrefix(content, "##") {
		return content, false
	}
	header, rest, _ := strings.Cut(content, "\n")
	if !strings.EqualFold(strings.ReplaceAll(header, " ", ""), "##template:jinja") {
		return content, false
	}
	return rest, true
}

func languageOfBody(name, content string) language {
	first := firstStatement(content)
	header, _, _ := strings.Cut(first, ":")
	switch {
	case strings.HasPrefix(content, "#!"):
		return interpreterOf(content)
	case strings.HasPrefix(content, "#cloud-boothook"):
		return shellScript
	case strings.EqualFold(header, "Content-Type") || strings.EqualFold(header, "MIME-Version"):
		return mimeMessage
	case strings.HasPrefix(first, "<powershell>") || hasExtension(name, ".ps1"):
		return powerShell
	case header == "apiVersion" || header == "kind" || strings.HasPrefix(content, "#cloud-config"):
		return yamlText
	case hasExtension(name, ".yaml", ".yml", ".json"):
		return yamlText
	case hasExtension(name, ".sh", ".bash"):
		return shellScript
	case first == "[Unit]" || first == "[Service]":
		return unitFile
	case strings.HasPrefix(first, "KUBELET_") || path.Base(name) == "kubelet" && strings.Contains(first, "="):
		return envFile
	case strings.HasPrefix(first, "{") && strings.Contains(content, `"apiVersion"`):
		return yamlText
	}
	return unknown
}

// firstStatement returns the first line that is not blank, a comment or "---".
func firstStatement(content string) string {
	for line := range strings.Lines(content) {
		if line = strings.TrimSpace(line); line != "" && line != "---" && line[0] != '#' {
			return line
		}
	}
	return ""
}

func interpreterOf(script string) language {
	line, _, _ := strings.Cut(script, "\n")
	for word := range strings.FieldsSeq(line[len("#!"):]) {
		switch path.Base(word) {
		case "sh", "bash", "dash", "ash", "ksh":
			return shellScript
		case "pwsh":
			return powerShell
		}
	}
	return unknown
}

// isYAML reports whether a text that does not say what it is reads as a list, or as a map of
// plain keys. A command such as echo "a: b" is valid YAML too.
func isYAML(content string) bool {
	documents, _ := document.ParseYAML(content)
	isCommand := func(field document.Node) bool { return strings.Contains(field.Key, " ") }
	isCollection := len(documents) > 0 && documents[0].Kind != document.Scalar
	return isCollection && !slices.ContainsFunc(documents[0].Children, isCommand)
}
