package scan

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
)

// A placeholder goes through parsers as a token of letters and digits, and becomes
// an unknown value when its flag is judged.

// token returns a new token for a placeholder.
func (s *scanner) token(placeholder string) string {
	if s.mask == nil {
		s.mask = hole.NewMask(s.source, "")
	}
	return s.mask.Token(placeholder)
}

// isToken reports whether all of a text is unknown.
func (s *scanner) isToken(content string) bool {
	if !s.mask.Hides(content) {
		return false
	}
	for part, isHole := range s.mask.Restore(content).Parts() {
		if !isHole && strings.TrimSpace(part) != "" {
			return false
		}
	}
	return true
}

// show returns a text with its placeholders as they were written.
func (s *scanner) show(content string) string {
	return s.mask.Restore(content).String()
}

// hideVariables does as clusterctl's envsubst does with no variable set. ${NAME} is
// unknown, and ${NAME:=default} is its default if defaults is true. $${NAME} is
// unknown too: it becomes ${NAME}, for a script on the node to fill in.
func (s *scanner) hideVariables(content string, defaults bool) string {
	if !strings.Contains(content, "$") {
		return content
	}
	var b strings.Builder
	b.Grow(len(content))
	for {
		before, after, found := strings.Cut(content, "$")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		after, isEscaped := strings.CutPrefix(after, "$")
		size := bracedSize(after)
		if size == 0 {
			b.WriteString("$")
			content = after
			continue
		}
		content = after[size:]
		if fallback := defaultOf(after[1 : size-1]); defaults && !isEscaped && fallback != "" {
			b.WriteString(s.hideVariables(fallback, true))
		} else {
			b.WriteString(s.token("$" + after[:size]))
		}
	}
}

// bracedSize returns the size of the {NAME...} that starts s, which may hold others
// and ends on its line, or 0 if none does.
func bracedSize(s string) int {
	const longest = 4 << 10 // so that unclosed braces cost little
	if !strings.HasPrefix(s, "{") || strings.HasPrefix(s, "{{") {
		return 0
	}
	open := 1
	for i := 1; i < min(len(s), longest) && s[i] != '\n'; i++ {
		switch {
		case s[i] == '{' && s[i-1] == '$':
			open++
		case s[i] == '}':
			open--
		}
		if open == 0 {
			return i + 1
		}
		if open > maxDepth {
			break
		}
	}
	return 0
}

// defaultOf returns what follows the name and ":=", ":-" or "=" in a variable.
func defaultOf(variable string) string {
	rest := strings.TrimLeftFunc(variable, isInVariableName)
	for _, operator := range [...]string{":=", ":-", "="} {
		if fallback, ok := strings.CutPrefix(rest, operator); ok {
			return fallback
		}
	}
	return ""
}

func isInVariableName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// hideJinja replaces the {{ expressions }} of Jinja or of a Go template. Where a line
// has a statement, such as an if, all from its first placeholder to its last is unknown.
func (s *scanner) hideJinja(content string) string {
	if !strings.Contains(content, "{{") && !strings.Contains(content, "{%") {
		return content
	}
	var b strings.Builder
	b.Grow(len(content))
	for line := range strings.Lines(content) {
		spans := actionsIn(line)
		if slices.ContainsFunc(spans, func(a action) bool { return a.isStatement }) {
			spans = []action{{start: spans[0].start, end: spans[len(spans)-1].end}}
		}
		at := 0
		for _, span := range spans {
			b.WriteString(line[at:span.start])
			b.WriteString(s.token(s.show(line[span.start:span.end])))
			at = span.end
		}
		b.WriteString(line[at:])
	}
	return b.String()
}

// hideJinjaIn replaces the expressions in all that a map holds under some keys, in place.
func (s *scanner) hideJinjaIn(n document.Node, keys ...string) {
	for _, key := range keys {
		if field := find(&n, key); field != nil {
			mapScalars(field, s.hideJinja)
		}
	}
}

// An action is a {{ ... }} or {% ... %} in a line.
type action struct {
	start, end  int
	isStatement bool
}

func actionsIn(line string) []action {
	var actions []action
	for i := 0; i+1 < len(line); i++ {
		if line[i] != '{' || line[i+1] != '{' && line[i+1] != '%' {
			continue
		}
		end := actionEnd(line, i)
		if end < 0 {
			break
		}
		keyword, _, _ := strings.Cut(strings.Trim(line[i:end], "{}%- "), " ")
		isStatement := line[i+1] == '%' || slices.Contains([]string{"if", "else", "end", "range", "with"}, keyword)
		opensAnother := keyword == `"{{"` // as {{ "{{" }} does, for cloud-init, in a Helm chart
		actions = append(actions, action{start: i, end: end, isStatement: isStatement || opensAnother})
		i = end - 1
	}
	return actions
}

// actionEnd returns the offset after the action that starts at line[start], or -1.
// Braces in a quoted string do not end it.
func actionEnd(line string, start int) int {
	var quote byte
	for i := start + 2; i+1 < len(line); i++ {
		switch c := line[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case (c == '}' || c == '%') && line[i+1] == '}':
			return i + 2
		}
	}
	return -1
}

// collections are the keys on the way to kubelet's settings that hold maps or lists.
var collections = [...]string{
	"initConfiguration", "joinConfiguration", "nodeRegistration", "kubeletExtraArgs", "taints",
	"agentConfig", "kubelet", "kubeletArgs", "extraArgs", "extraConfig", "flags", "nodeLabels", "nodeTaints",
}

// dropUnknown removes from a tree what no reader could judge, and warns of it: a key
// that is unknown, and an unknown value where a map or a list must stand.
func (s *scanner) dropUnknown(n *document.Node, around site) {
	if s.mask == nil {
		return
	}
	holdsObjects := n.Kind == document.List && (n.Key == "kubeletExtraArgs" || n.Key == "taints")
	n.Children = slices.DeleteFunc(n.Children, func(child document.Node) bool {
		isCollection := holdsObjects || slices.Contains(collections[:], child.Key)
		isUnknown := s.mask.Hides(child.Key) || isCollection && s.isToken(child.Text)
		if isUnknown {
			s.notJudged(around, around.onLine(child.Line), "that a placeholder stands for")
		}
		return isUnknown
	})
	for i := range n.Children {
		s.dropUnknown(&n.Children[i], around)
	}
}
