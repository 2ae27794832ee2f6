package scan

import (
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
)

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
		_, body, _ := strings.Cut(t.content, "\n\n")
		return []mimePart{{t.within(chars.LineAt(t.content, len(t.content)-len(body)), body), mediaType}}, nil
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
