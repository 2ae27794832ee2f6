package cloudinit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// This file holds how cloud-init takes user data apart. What it says of a whole file is only a warning,
// since a file may yet be wrapped: Karpenter, EKS and Terraform each put it in a message of their own.

// The types of the parts that hold settings.
const (
	configType = "text/cloud-config"
	scriptType = "text/x-shellscript"
	jinjaType  = "text/jinja2"
)

const jinjaHeader = "## template: jinja"

// starts is INCLUSION_TYPES_MAP, with the longer of two starts first.
var starts = [...]struct{ start, mediaType string }{
	{"#!", scriptType},
	{"#cloud-boothook", "text/cloud-boothook"},
	{"#cloud-config-archive", "text/cloud-config-archive"},
	{"#cloud-config-jsonp", "text/cloud-config-jsonp"},
	{"#cloud-config", configType},
	{"#include-once", "text/x-include-once-url"},
	{"#include", "text/x-include-url"},
	{"#part-handler", handlerType},
	{jinjaHeader, jinjaType},
}

// handlerType is that of a part that teaches cloud-init further types.
const handlerType = "text/part-handler"

// typeByStart mirrors type_from_starts_with. It returns "" for a text that starts like no type.
func typeByStart(content string) string {
	content = strings.TrimSpace(content)
	for _, row := range starts {
		if len(content) >= len(row.start) && strings.EqualFold(content[:len(row.start)], row.start) {
			return row.mediaType
		}
	}
	return ""
}

// typeOf returns the type that UserDataProcessor._process_msg gives a part, or "" if it finds none.
func typeOf(part source.Text) string {
	switch named := part.MediaType; {
	case named == "", named == "text/plain", named == "text/x-not-multipart", isCompressed(named):
		return typeByStart(part.Content)
	case named == scriptType:
		return cmp.Or(typeByStart(part.Content), named)
	default:
		return named
	}
}

// isCompressed stands for DECOMP_TYPES.
func isCompressed(mediaType string) bool {
	subtype, isApplication := strings.CutPrefix(mediaType, "application/")
	return isApplication && (strings.Contains(subtype, "zip") || strings.Contains(subtype, "compress"))
}

// isHandled reports whether cloud-init does anything with a part of a type.
func isHandled(mediaType string) bool {
	for _, row := range starts {
		if row.mediaType == mediaType {
			return true
		}
	}
	frequency, hasFrequency := strings.CutPrefix(mediaType, scriptType+"-per-")
	return hasFrequency && slices.Contains([]string{"boot", "instance", "once"}, frequency) ||
		strings.HasPrefix(mediaType, "multipart/") || mediaType == "message/rfc822"
}

func lost(at kubeletargs.Source, cause string) *kubeletargs.Problem {
	p := installer.Ignored(at, cause)
	return &p
}

func likelyLost(at kubeletargs.Source, cause string) *kubeletargs.Problem {
	return &kubeletargs.Problem{Code: kubeletargs.Dropped, Warning: true, Source: at, Cause: cause}
}

// overlooks returns why cloud-init would not know a file that is evidently meant for it, or nil.
func overlooks(t source.Text) *kubeletargs.Problem {
	isOwnConfig := path.Ext(t.Name) == ".cfg" // under /etc/cloud, which needs no header
	switch mediaType := typeByStart(t.Content); {
	case isOwnConfig, !strings.HasPrefix(strings.TrimSpace(t.Content), "#"):
		return nil
	case mediaType == jinjaType && rendersNoType(t):
		return likelyLost(t.At(2), unknownRendering)
	case mediaType != "":
		return nil
	}
	for number, line := range source.Numbered(t.Content) {
		switch squeezed := strings.ToLower(strings.Join(strings.Fields(line), "")); {
		case squeezed == "##template:jinja", squeezed == "#cloud-config":
			return likelyLost(t.At(number), unknownStart)
		case squeezed != "" && squeezed[0] != '#':
			return nil
		}
	}
	return nil
}

const unknownStart = `cloud-init passes over user data that does not start with exactly "#cloud-config", "#!" or "` +
	jinjaHeader + `"`

const unknownRendering = `cloud-init passes over Jinja whose result does not start with exactly "#cloud-config" or "#!"`

// rendersNoType reports whether JinjaTemplatePartHandler finds no type in what a template gives.
func rendersNoType(template source.Text) bool {
	rendered := template.Rendered()
	start, _, _ := strings.Cut(strings.TrimSpace(rendered.Content), "\n")
	return typeByStart(start) == "" && !rendered.Mask().Hides(start)
}

// readParts hands on the parts of a MIME message, each with what cloud-init loses of it.
func readParts(site installer.Site, message source.Text, parts []source.Text) []installer.Inner {
	site.Loss = cmp.Or(site.Loss, unreadMessage(message))
	learnsTypes := slices.ContainsFunc(parts, func(part source.Text) bool { return typeOf(part) == handlerType })
	replaced := replacedKeys(message, parts)

	inners := make([]installer.Inner, len(parts))
	for i, part := range parts {
		inner := installer.Inner{Site: site, Text: part}
		if strings.HasPrefix(part.MediaType, scriptType) && part.Language() == source.Unknown {
			inner.Language = source.Shell
		}
		if !learnsTypes {
			inner.Loss = cmp.Or(unreadPart(part), inner.Loss)
		}
		if replaced[i] != nil {
			inner.Language, inner.As = source.YAML, withLosses(replaced[i])
		}
		inners[i] = inner
	}
	return inners
}

// unreadMessage returns why convert_string would not take a file for MIME, or nil.
func unreadMessage(message source.Text) *kubeletargs.Problem {
	const head = 4096 // bytes, in which it looks
	content := message.Content
	switch {
	case !message.IsFile():
		return nil
	case !strings.Contains(strings.ToLower(content[:min(len(content), head)]), "mime-version:"):
		return likelyLost(message.At(1), `cloud-init passes over a MIME message that lacks "MIME-Version: 1.0"`)
	case strings.HasPrefix(content, "\n") && len(message.Guesses()) == 0:
		return likelyLost(message.At(1), "cloud-init passes over a MIME message that starts with a blank line")
	}
	return nil
}

// unreadPart returns why nothing comes of a part, or nil.
func unreadPart(part source.Text) *kubeletargs.Problem {
	start, _, _ := strings.Cut(strings.TrimSpace(part.Content), "\n")
	isOpen := func(text string) bool { return part.Mask().Hides(text) || strings.ContainsAny(text, "${") }
	guesses := part.GuessesIn(source.Lines{First: part.At(1).Line - 1, Last: part.At(1).Line})
	switch mediaType := typeOf(part); {
	case isOpen(part.Header.Get("Content-Type")):
		return nil
	case mediaType != "" && !isHandled(mediaType):
		return lost(part.At(1), "cloud-init passes over a part of the type "+report.Quote(mediaType))
	case isOpen(start) || len(guesses) > 0: // a template decides how it starts
		return nil
	case mediaType == jinjaType && rendersNoType(part):
		return lost(part.At(2), unknownRendering)
	case mediaType == "":
		return lost(part.At(1), unknownStart+", unless its Content-Type says which it is")
	case part.Language() == source.PowerShell: // it is for Windows, which has its own reader
		return nil
	case strings.HasPrefix(mediaType, scriptType) && !strings.HasPrefix(part.Content, "#!"):
		// It is no error, since a distribution's own build of cloud-init may start a shell.
		return likelyLost(part.At(1), `cloud-init cannot run a script whose very first line is no "#!"`)
	}
	return nil
}

// listKeys are the keys of a cloud-config whose lists hold files and commands.
var listKeys = []string{filesKey, "bootcmd", "runcmd"}

// replacedKeys returns for each part the keys that a later one replaces, each with its problem. By default
// CloudConfigPartHandler merges with "dict(replace)". What a part asks for instead is not followed.
func replacedKeys(message source.Text, parts []source.Text) []map[string]*kubeletargs.Problem {
	replaced := make([]map[string]*kubeletargs.Problem, len(parts))
	replacer := map[string]document.Node{}
	for i, part := range slices.Backward(parts) {
		config, isConfig := cloudConfigIn(part)
		if !isConfig {
			continue
		}
		asksToMerge := installer.Has(config, "merge_how") || installer.Has(config, "merge_type") ||
			part.Header.Get("Merge-Type") != "" || part.Header.Get("X-Merge-Type") != ""
		for _, key := range listKeys {
			field := config.Get(key)
			if later, isReplaced := replacer[key]; isReplaced && field.Line > 0 {
				if replaced[i] == nil {
					replaced[i] = map[string]*kubeletargs.Problem{}
				}
				cause := "the part on line " + lineOf(later) + " replaces all of " + key +
					`; give it merge_how: "list(append)+dict(recurse_list)"`
				replaced[i][key] = lostTo(message, field.Source, cause)
			}
			if field.Line > 0 && !asksToMerge {
				replacer[key] = field
			}
		}
	}
	return replaced
}

// cloudConfigIn returns the cloud-config that a part gives, and whether it gives one.
func cloudConfigIn(part source.Text) (document.Node, bool) {
	mediaType := typeOf(part)
	part = part.Rendered()
	if mediaType == jinjaType {
		mediaType = typeByStart(part.Content)
	}
	if mediaType != configType {
		return document.Node{}, false
	}
	_, config, err := part.Parse()
	return config, err == nil
}

// withLosses returns the kind of a cloud-config that loses some of its lists.
func withLosses(losses map[string]*kubeletargs.Problem) *installer.Kind {
	read := func(o installer.Object, config document.Node) (found installer.Findings) {
		for _, key := range listKeys {
			part := o
			part.Loss = cmp.Or(losses[key], o.Loss)
			switch {
			case key == filesKey:
				found.Add(Files(part, config.Get(key)))
			case losses[key] != nil:
				found.Add(installer.Commands(part, config.Get(key)))
			}
		}
		return found
	}
	return &installer.Kind{Read: read}
}
