package scan

import (
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/installer"
)

// readPowerShell judges each call of Start-EKSBootstrap.ps1 in a script, and warns
// of anything else in it that looks like kubelet's settings.
func (s *scanner) readPowerShell(t text) {
	var others strings.Builder
	for number, line := range numbered(t.content) {
		after, found := afterParameter(line, installer.WindowsOption)
		if !found || strings.HasPrefix(strings.TrimSpace(line), "#") {
			others.WriteString(line)
			continue
		}
		others.WriteString("\n")
		call := t.within(number, "")
		call.flat = true
		if literal, ok := s.powerShellArgument(strings.TrimSpace(after)); ok {
			s.judge(t.called("Start-EKSBootstrap.ps1"), call.line, installer.ReadEKSWindows(literal).Place(call.place))
		} else {
			s.notJudged(t.site, call.at(1), "that a PowerShell expression gives")
		}
	}
	t.content = others.String()
	s.warnOfMention(t, "in a PowerShell command that is not read")
}

// afterParameter returns what follows a parameter in a line. PowerShell takes its
// name in any letter case, and a colon or a blank after it.
func afterParameter(line, name string) (string, bool) {
	for i := 0; i+len(name) < len(line); i++ {
		end := i + len(name)
		if line[i] == '-' && strings.EqualFold(line[i:end], name) && strings.IndexByte(" \t:", line[end]) >= 0 {
			return line[end+1:], true
		}
	}
	return "", false
}

// powerShellArgument returns the argument that starts a text as a quoted string, with
// its variables unknown, and whether it is no more than such a string or a bare word.
func (s *scanner) powerShellArgument(rest string) (string, bool) {
	if rest == "" || rest[0] != '\'' && rest[0] != '"' {
		word, _, _ := strings.Cut(rest, " ")
		return "'" + word + "'", word != "" && !strings.ContainsAny(word, "$(@`'\",")
	}
	var b strings.Builder
	quote := rest[0]
	b.WriteByte(quote)
	for i := 1; i < len(rest); i++ {
		isPair := i+1 < len(rest) && (quote == '"' && rest[i] == '`' || rest[i] == quote && rest[i+1] == quote)
		name := rest[i+1:]
		name = name[:len(name)-len(strings.TrimLeft(name, nameCharacters))]
		switch {
		case isPair:
			b.WriteString(rest[i : i+2])
			i++
		case rest[i] == quote:
			return b.String() + rest[i:i+1], true
		case quote == '"' && rest[i] == '$' && name != "":
			b.WriteString(s.token("$" + name))
			i += len(name)
		case quote == '"' && rest[i] == '$' && !strings.HasPrefix(rest[i:], "$([char]"):
			return "", false
		default:
			b.WriteByte(rest[i])
		}
	}
	return "", false
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:"
