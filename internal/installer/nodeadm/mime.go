package nodeadm

import (
	"mime"
	"net/mail"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// checkMessage mirrors ParseMaybeMultipart. That takes the parts of a multipart message, and none within
// those. It takes any other text for one NodeConfig, of which a MIME header then makes some unknown keys.
func checkMessage(t source.Text) kubeletargs.Problems {
	if cause := whyUnread(t); cause != "" {
		return kubeletargs.Problems{installer.Dropped(t.At(1), cause)}
	}
	return nil
}

func whyUnread(t source.Text) string {
	content := strings.TrimLeft(t.Content, " \t\n")
	message, err := mail.ReadMessage(strings.NewReader(content))
	if err != nil {
		return "" // which the reader of the parts has reported
	}
	parts, _, _ := t.Parts()
	messageType, _, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if messageType == mediaType {
		_, body, _ := strings.Cut(content, "\n\n")
		if startsDocument(body) || body != parts[0].Content {
			return "nodeadm takes a message of one part for YAML, and finds only the headers; make it multipart/mixed"
		}
		return ""
	}

	// A template may leave nothing of the lines that its directives stood on.
	if content != t.Content && len(t.Guesses()) == 0 {
		return "nodeadm cannot read a MIME message after a blank line or a space; start with the headers"
	}
	for _, part := range parts {
		if strings.HasPrefix(part.MediaType, "multipart/") && strings.Contains(part.Content, mediaType) {
			return "nodeadm does not look into a part that has parts; give the NodeConfig a part of the outer message"
		}
	}
	return ""
}

// startsDocument reports whether the first line of YAML that is no comment is "---".
func startsDocument(yaml string) bool {
	for line := range strings.Lines(yaml) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return strings.HasPrefix(line, "---")
		}
	}
	return false
}
