package source

import (
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Parts returns the parts of a MIME message, decoded, as far as they can be read. With an error, rest is what follows them.
func (t Text) Parts() (parts []Text, rest Text, err error) {
	content := strings.TrimLeft(t.Content, " \t\n")
	t = t.Part(chars.LineAt(t.Content, len(t.Content)-len(content)), content)
	fault := func(cause string) error {
		return report.Fail(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: t.At(1), Cause: cause})
	}

	message, err := mail.ReadMessage(strings.NewReader(content))
	if err != nil {
		return nil, t, fault("the MIME headers are not valid; a blank line must follow them")
	}
	mediaType, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil {
		return nil, t, fault("the MIME message has no valid Content-Type")
	}
	if !strings.HasPrefix(mediaType, "multipart/") {
		_, body, _ := strings.Cut(content, "\n\n")
		line := chars.LineAt(content, len(content)-len(body))
		return []Text{t.mimePart(line, body, textproto.MIMEHeader(message.Header))}, Text{}, nil
	}

	line := 1 // on which content starts, as it is used up
	reader := multipart.NewReader(message.Body, parameters["boundary"])
	for {
		part, err := reader.NextRawPart()
		if err == io.EOF { // a wrapped EOF says that the last boundary is missing
			return parts, Text{}, nil
		}
		if err != nil {
			return parts, t.Part(line, content), fault("the MIME parts do not match their boundary, or the last boundary is missing")
		}
		body, readErr := io.ReadAll(part)

		// The reader gives no offsets, so the body is sought after the end of its headers.
		boundary := max(strings.Index(content, "--"+parameters["boundary"]), 0)
		start := boundary + max(strings.Index(content[boundary:], "\n\n"), 0)
		start += max(strings.Index(content[start:], string(body)), 0)
		line += strings.Count(content[:start], "\n")
		parts = append(parts, t.mimePart(line, string(body), part.Header))

		end := min(start+len(body), len(content))
		line += strings.Count(content[start:end], "\n")
		content = content[end:]
		if readErr != nil {
			return parts, t.Part(line, content), fault("the last MIME boundary is missing")
		}
	}
}

// mimePart returns the part whose body starts on a line of t.
func (t Text) mimePart(line int, body string, header textproto.MIMEHeader) Text {
	part := t.inner(t.lines.from(line), body)
	part.Header = header
	part.MediaType, _, _ = mime.ParseMediaType(header.Get("Content-Type"))
	switch strings.ToLower(header.Get("Content-Transfer-Encoding")) {
	case "base64":
		part, _ = part.Unpacked()
	case "quoted-printable":
		if data, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(part.Content))); err == nil {
			part.Content, part.lines = string(data), oneLine(part.lines.at(1))
		}
	}
	return part
}
