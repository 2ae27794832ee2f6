package main

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
)

// These types are as much of SARIF 2.1.0 as is written.
type (
	sarifLog struct {
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID               kubeletargs.Code `json:"id"`
		ShortDescription sarifText        `json:"shortDescription"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID    kubeletargs.Code `json:"ruleId"`
		Level     string           `json:"level"`
		Message   sarifText        `json:"message"`
		Locations []sarifLocation  `json:"locations,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
	}
)

// escapeSARIF keeps a message's text from being taken for a link or for one of the message's arguments.
var escapeSARIF = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func (c *command) printSARIF(v verdict) error {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver.Name = "kubeletargs"
	for _, code := range slices.DeleteFunc(kubeletargs.Codes(), func(c kubeletargs.Code) bool { return c == kubeletargs.Strictness }) {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{code, sarifText{meanings[code]}})
	}
	for _, p := range v.problems {
		result := sarifResult{RuleID: p.Code, Level: levelOf(p, "note"), Message: sarifText{escapeSARIF.Replace(p.Error())}}
		if p.File != "" {
			var at sarifLocation
			at.Physical.Artifact.URI, at.Physical.Region.StartLine = uriOf(p.File), p.Line
			result.Locations = []sarifLocation{at}
		}
		run.Results = append(run.Results, result)
	}
	return c.printJSON(sarifLog{Version: "2.1.0", Runs: []sarifRun{run}})
}

func uriOf(file string) string {
	uri := url.URL{Path: filepath.ToSlash(file)}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/") // also before a drive's letter
	}
	return uri.String()
}

var meanings = map[kubeletargs.Code]string{
	kubeletargs.Syntax:          "The text does not follow its grammar.",
	kubeletargs.InvalidKey:      "A key or name is malformed, or not one of those allowed.",
	kubeletargs.InvalidValue:    "A value is malformed, out of range, or not one of those allowed.",
	kubeletargs.LiteralQuote:    "A quote that no shell removed.",
	kubeletargs.Duplicate:       "One thing is given twice.",
	kubeletargs.StrayWord:       "An argument is neither a flag nor a flag's value.",
	kubeletargs.Dropped:         "The real reader would silently lose or misread what was written.",
	kubeletargs.Limit:           "Too long, too deep or too many.",
	kubeletargs.UnknownFlag:     "The release does not have the flag, and it is not known as removed.",
	kubeletargs.RemovedFlag:     "The release no longer has the flag.",
	kubeletargs.UnknownField:    "The release has no such field in that place of a config file.",
	kubeletargs.UnknownGate:     "The release does not have the feature gate, and it is not known as removed.",
	kubeletargs.RemovedGate:     "The release no longer has the feature gate.",
	kubeletargs.LockedGate:      "The feature gate can have only its default value.",
	kubeletargs.NeedsGate:       "A flag or gate needs a feature gate that is off.",
	kubeletargs.ReservedLabel:   "Kubelet may not set the label on its own Node.",
	kubeletargs.NotNamespaced:   "A pod cannot have its own value of the sysctl.",
	kubeletargs.Conflict:        "A flag needs or excludes another.",
	kubeletargs.Forbidden:       "The caller does not let this layer set the flag.",
	kubeletargs.GoingAway:       "A later release of kubelet, or of its installer, refuses the setting.",
	kubeletargs.DefaultsChanged: "A setting changes defaults that it does not name.",
	kubeletargs.InvalidTarget:   "The kubelet version, the format or a waiver is not understood.",
	kubeletargs.CannotCarry:     "The destination has no way to hold the text exactly.",
	kubeletargs.Unresolved:      "The result depends on something that the text or files do not say.",
	kubeletargs.Unused:          "Something is masked, reset or unset, and so has no effect.",
	kubeletargs.Unreadable:      "A file is missing or cannot be read.",
}
