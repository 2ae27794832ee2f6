package scan

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
)

const nodeConfigType = "application/node.eks.aws"

func isNodeConfig(content string) bool {
	row, ok := rowOf(topLevel(content, "apiVersion"), kindOf(content))
	return ok && row.read == nodeConfig
}

// readNodeadmSources judges the NodeConfigs of one node together, as nodeadm merges them.
func (s *scanner) readNodeadmSources(around site, sources []text) {
	var readings []installer.Reading
	for _, t := range sources {
		documents, err := document.ParseYAML([]byte(t.content))
		if err != nil && s.needsRendering(t.content) {
			s.warnOfMention(t, "in a template that must be rendered first")
			continue
		}
		if len(documents) == 0 {
			readings = append(readings, installer.ReadNodeadm(t.content).Place(t.place))
			continue
		}
		for i := range documents {
			moveLines(&documents[i], t)
			documents[i].File = t.file
		}
		s.dropUnknown(&documents[0], around)
		reading := installer.ReadNodeConfig(documents[0])
		reading.Problems = append(reading.Problems, installer.LaterNodeConfigs(documents[1:])...)
		readings = append(readings, reading)
	}
	if len(readings) > 0 {
		s.judgeNodeConfigs(around.called("NodeConfig"), sources[0].line, readings)
	}
}

// readMIME judges user data in parts: its NodeConfigs together, and each other part alone.
func (s *scanner) readMIME(t text) {
	t = t.trimmed()
	parts, err := mimeParts(t)
	if err != nil {
		p := kubeletargs.Problem{Code: kubeletargs.Syntax, Source: t.at(1), Cause: err.Error()}
		p.Warning = !strings.Contains(t.content, "NodeConfig") // cloud-init is lenient, and nodeadm is not
		s.note(p)
	}
	var sources []text
	for _, part := range parts {
		switch {
		case part.mediaType == nodeConfigType:
			if unpacked, ok := part.unpacked(); ok {
				part.text = unpacked
			}
			sources = append(sources, part.text)
		case isNodeConfig(part.content):
			const cause = "nodeadm reads a NodeConfig only from a part whose Content-Type is " + nodeConfigType
			s.note(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: part.at(1), Cause: cause})
		case strings.HasPrefix(part.mediaType, "text/x-shellscript"):
			s.read(part.text, cmp.Or(languageOf("", part.content), shellScript))
		default:
			s.readEmbedded(part.text)
		}
	}
	s.readNodeadmSources(t.site, sources)
}

type mimePart struct {
	text
	mediaType string
}

// mimeParts returns the parts of a message, as far as they can be read.
func mimeParts(t text) ([]mimePart, error) {
	message, err := mail.ReadMessage(strings.NewReader(t.content))
	if err != nil {
		return nil, errors.New("the MIME headers are not valid; a blank line must follow them")
	}
	mediaType, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil {
		return nil, errors.New("the MIME message has no valid Content-Type")
	}
	t.depth++
	if !strings.HasPrefix(mediaType, "multipart/") {
		headers, body, _ := strings.Cut(t.content, "\n\n")
		return []mimePart{{t.within(strings.Count(headers, "\n")+3, body), mediaType}}, nil
	}

	var parts []mimePart
	rest, line := t.content, 1 // what follows the last part, and the line on which that starts
	reader := multipart.NewReader(message.Body, parameters["boundary"])
	for {
		part, err := reader.NextRawPart()
		if err == io.EOF { // a wrapped EOF says that the last boundary is missing
			return parts, nil
		}
		if err != nil {
			return parts, errors.New("the MIME parts do not match their boundary, or the last boundary is missing")
		}
		body, readErr := io.ReadAll(part)

		// The reader gives no offsets, so the body is sought after the end of its headers.
		boundary := max(strings.Index(rest, "--"+parameters["boundary"]), 0)
		start := boundary + max(strings.Index(rest[boundary:], "\n\n"), 0)
		start += max(strings.Index(rest[start:], string(body)), 0)
		line += strings.Count(rest[:start], "\n")
		parts = append(parts, decodePart(t.within(line, string(body)), part.Header))
		end := min(start+len(body), len(rest))
		line += strings.Count(rest[start:end], "\n")
		rest = rest[end:]
		if readErr != nil {
			return parts, errors.New("the last MIME boundary is missing")
		}
	}
}

func decodePart(t text, header textproto.MIMEHeader) mimePart {
	switch strings.ToLower(header.Get("Content-Transfer-Encoding")) {
	case "base64":
		t, _ = t.unpacked()
	case "quoted-printable":
		if data, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(t.content))); err == nil {
			t.content, t.flat = string(data), true
		}
	}
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return mimePart{t, mediaType}
}

// readNodeClass judges Karpenter's EC2NodeClass: its user data, and its fields for kubelet.
func (s *scanner) readNodeClass(o object, spec document.Node) {
	first := len(s.places)
	s.readEmbedded(textOf(take(spec, "userData"), o.called("userData")))

	fields := take(spec, "kubelet")
	s.hideExpressions(&fields)
	if fields.Kind != document.Null || len(s.places) == first {
		s.judge(o.site, cmp.Or(fields.Line, o.Line), installer.Reading{Config: fields})
	}
}

// hideExpressions makes unknown the CEL expressions that Karpenter evaluates for each
// instance type: a string as maxPods, and a reservation that is more than one word.
func (s *scanner) hideExpressions(fields *document.Node) {
	if maxPods := find(fields, "maxPods"); maxPods != nil && maxPods.Kind == document.Scalar && !maxPods.Bare {
		maxPods.Text = s.token(maxPods.Text)
	}
	for _, key := range [...]string{"kubeReserved", "systemReserved"} {
		if reserved := find(fields, key); reserved != nil {
			mapScalars(reserved, func(amount string) string {
				if strings.ContainsAny(amount, " *(/") {
					return s.token(amount)
				}
				return amount
			})
		}
	}
}

// readPowerShell judges each call of Start-EKSBootstrap.ps1 in a script, and warns
// of anything else in it that looks like kubelet's settings.
func (s *scanner) readPowerShell(t text) {
	number := 0
	var others strings.Builder
	for line := range strings.Lines(t.content) {
		number++
		_, after, found := strings.Cut(line, installer.WindowsOption+" ")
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
