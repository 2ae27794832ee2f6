package source

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
)

// A Language is what a text is written in.
type Language int

// The languages.
const (
	Unknown     Language = iota // the text does not say
	YAML                        // or JSON
	TOML                        // settings in tables
	Shell                       // a POSIX shell's or Bash's script
	PowerShell                  // a script
	MIME                        // a message, as user data may be
	Unit                        // a systemd unit or drop-in
	Environment                 // an environment file of systemd's
	Terraform                   // or another file in HashiCorp's language
	Foreign                     // one in which people configure machines, and that is not parsed here
	Binary                      // it is no text
	Prose                       // documentation, a program's source or a diff, which configure nothing
)

// extensions holds the endings by which a name says what its file is.
var extensions = [...][]string{
	YAML:       {".yaml", ".yml", ".json", ".patch", ".bu", ".ign"},
	TOML:       {".toml"},
	Shell:      {".sh", ".bash"},
	PowerShell: {".ps1"},
	Terraform:  {".tf", ".tfvars", ".tofu", ".hcl"},
	Foreign:    {".jsonnet", ".libsonnet", ".cue", ".nix", ".bicep"},
	Prose: {
		".md", ".mdx", ".rst", ".adoc", ".html", ".log",
		".go", ".py", ".js", ".ts", ".java", ".rs", ".c", ".h", ".cs", ".rb", ".proto",
	},
}

// LanguageNamed returns the language that a file's name says it is in.
func LanguageNamed(name string) Language {
	extension := strings.ToLower(path.Ext(name))
	for language, endings := range extensions {
		if slices.Contains(endings, extension) {
			return Language(language)
		}
	}
	return Unknown
}

func hasExtension(name string, endings ...string) bool {
	return slices.Contains(endings, strings.ToLower(path.Ext(name)))
}

// Language returns what t's start says that it is or, failing that, its name does.
func (t Text) Language() Language {
	named := LanguageNamed(t.Name)
	if named == Terraform || named == Foreign || named == Prose {
		return named
	}
	content := strings.TrimLeft(t.Content, " \t\n")
	first := t.FirstStatement()
	key, _, _ := strings.Cut(first, ":")
	key = strings.Trim(key, `"'`)
	switch {
	case strings.HasPrefix(content, "#!"):
		return interpreterOf(content)
	case strings.HasPrefix(content, "#cloud-boothook"):
		return Shell
	case strings.EqualFold(key, "Content-Type"), strings.EqualFold(key, "MIME-Version"):
		return MIME
	case strings.HasPrefix(first, "<powershell>"):
		return PowerShell
	case strings.Contains(content, "\n@@ -"):
		return Prose
	case key == "apiVersion", key == "kind", strings.HasPrefix(content, "#cloud-config"):
		return YAML
	case named != Unknown:
		return named
	case first == "[Unit]", first == "[Service]":
		return Unit
	case strings.HasPrefix(first, "{") && strings.Contains(content, `"apiVersion"`):
		return YAML
	}
	return Unknown
}

func interpreterOf(script string) Language {
	line, _, _ := strings.Cut(script, "\n")
	for word := range strings.FieldsSeq(line[len("#!"):]) {
		switch path.Base(word) {
		case "sh", "bash", "dash", "ash", "ksh":
			return Shell
		case "pwsh":
			return PowerShell
		}
	}
	return Foreign
}

// LikelyLanguage returns what a text that does not say is most likely in, where it is known to be meant for
// a machine: YAML if it reads as a list or as a map of plain keys, and otherwise commands for a shell.
func (t Text) LikelyLanguage() Language {
	if key, _, isKey := strings.Cut(t.FirstStatement(), ":"); isKey && nameSize(key) == len(key) {
		return YAML // even if a later line is at fault
	}
	documents, _ := document.ParseYAML(t.Content)
	isCommand := func(field document.Node) bool { return strings.Contains(field.Key, " ") } // as in: echo "a: b"
	if len(documents) > 0 && documents[0].Kind != document.Scalar && !slices.ContainsFunc(documents[0].Children, isCommand) {
		return YAML
	}
	return Shell
}

// FirstStatement returns the first line that is not blank, a comment or "---", without its indentation.
func (t Text) FirstStatement() string {
	for line := range strings.Lines(t.Content) {
		if line = strings.TrimSpace(line); isStatement(line) && line != "---" {
			return line
		}
	}
	return ""
}

// IsBinary reports whether t neither says what it is nor looks like text.
func (t Text) IsBinary() bool {
	const head = 4 << 10
	return strings.Contains(t.Content[:min(len(t.Content), head)], "\x00") && t.Language() == Unknown
}

// Numbered yields the lines of a text with their line ends, counted from 1.
func Numbered(content string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(content) {
			number++
			if !yield(number, line) {
				return
			}
		}
	}
}
