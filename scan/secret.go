package scan

import (
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/opaque"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// mayEncodeSettings reports whether a document has a run of base64 that is no certificate, key
// or cipher. A Secret without one is not worth parsing, unless it has a marker in plain text.
func mayEncodeSettings(content string) bool {
	const shortest = 16 // what twelve bytes come to, which no setting with its key fits in
	for line := range strings.Lines(content) {
		if _, value, _ := strings.Cut(line, ": "); isOpaque(value) {
			continue
		}
		run := 0
		for i := range len(line) {
			c := line[i]
			run++
			if isBase64 := 'a' <= c|0x20 && c|0x20 <= 'z' || '/' <= c && c <= '9' || c == '+'; !isBase64 {
				run = 0
			}
			if run == shortest {
				return true
			}
		}
	}
	return false
}

// isOpaque reports whether a value is "-----BEGIN" in base64, or SOPS's cipher, with nothing after it.
func isOpaque(value string) bool {
	isOneWord := !strings.Contains(value, " ")
	return isOneWord && (strings.HasPrefix(value, "LS0tLS1CRUdJT") || strings.HasPrefix(value, "ENC["))
}

// hideCiphers makes unknown the values that SOPS has encrypted in a text, and blanks the lines of its own key.
func (s *scanner) hideCiphers(content string) string {
	const cipher = "ENC[AES256_GCM,"
	if !strings.Contains(content, cipher) || !hasMarker(content) && !strings.Contains(content, "flags") {
		return content
	}
	var b strings.Builder
	inOwnKey := false
	for line := range strings.Lines(content) {
		inOwnKey = strings.HasPrefix(line, "sops:") || inOwnKey && strings.HasPrefix(line, " ")
		if inOwnKey {
			line = "\n"
		}
		for {
			before, rest, _ := strings.Cut(line, cipher)
			_, after, isClosed := strings.Cut(rest, "]")
			if !isClosed {
				break
			}
			b.WriteString(before + s.token("ENC[...]"))
			line = after
		}
		b.WriteString(line)
	}
	return b.String()
}

// readSecret judges the values of a Secret. Of what they hold, only kubelet's own settings are shown.
func (s *scanner) readSecret(o object) {
	firstPlace, firstUnjudged := len(s.places), len(s.unjudged)
	o.unknownRoute = true
	s.readValues(o.site, take(o.Node, "data"), true)
	s.readValues(o.site, take(o.Node, "stringData"), false)
	o.isSecret = true
	s.readRest(o) // in which an annotation of kubectl's may repeat the values

	for i := firstPlace; i < len(s.places); i++ {
		place := &s.places[i]
		if err := conceal(place.Problems).Err(); err != nil {
			place.Flags = opaque.As[flags.Set](setting.Failed(err)) // or else it would show an unknown flag's name
		}
	}
	_ = conceal(s.unjudged[firstUnjudged:]) // which have no flags to hide
}

// readValues judges each value of a Secret's or a ConfigMap's map. One that is not
// in base64 as it should be, such as a placeholder or SOPS's cipher, is taken as it stands.
func (s *scanner) readValues(around site, values document.Node, inBase64 bool) {
	for _, value := range values.Children {
		at := around.called(printable(s.show(value.Key)))
		at.isSecret = values.Key != "binaryData"
		if inBase64 && value.Kind == document.Scalar {
			t, ok := textOf(value, at).unpacked()
			if !ok && len(t.content) > kubeletargs.MaxText {
				s.warnOfMention(t, "in a text of more than 1 MiB")
				continue
			}
			if ok {
				value.Text, value.Line, value.Block = t.content, t.line, false
			}
		}
		value.File = at.file
		s.readRest(object{Node: value, site: at})
	}
}

// conceal takes from problems all that they repeat of the input, but for the names of kubelet's
// settings and those of their values that are not secret. It returns the ones that are about no setting.
func conceal(problems kubeletargs.Problems) (others kubeletargs.Problems) {
	for i, p := range problems {
		p.Path = ""
		if !isSetting(p.Flag) && !isSetting(p.Field) {
			fix, _, _ := strings.Cut(p.Fix, "=")
			p.Flag, p.Field = "", ""
			p = report.Guard(p, "", false)
			if isSetting(fix) {
				p.Fix = fix
			}
			others = append(others, p)
		}
		problems[i] = p
	}
	return others
}

// isSetting reports whether a name is that of one of kubelet's flags or fields.
func isSetting(name string) bool {
	return kubelet.ByFlag(strings.TrimPrefix(name, "--")) != kubelet.None || kubelet.ByField(name) != kubelet.None
}
