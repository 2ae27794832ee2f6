package scan

import (
	"cmp"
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
		documents, err := document.ParseYAML(t.content)
		if err != nil && s.needsRendering(t.content) {
			s.warnOfMention(t, mustBeRendered)
			continue
		}
		if len(documents) == 0 {
			readings = append(readings, installer.ReadNodeadm(t.content).Place(t.place))
			continue
		}
		for i := range documents {
			t.adopt(&documents[i])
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

// readNodeClass judges Karpenter's EC2NodeClass: its user data, and its fields for kubelet.
func (s *scanner) readNodeClass(o object, spec document.Node) {
	before := len(s.places) + len(s.unjudged)
	s.readEmbedded(textOf(take(spec, "userData"), o.called("userData")))
	hasSettings := len(s.places)+len(s.unjudged) > before

	fields := take(spec, "kubelet")
	s.hideExpressions(&fields)
	if fields.Kind != document.Null || !hasSettings {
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
