package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/formats"
)

func parsePlaceholders(names []string) (formats.Placeholders, error) {
	var kinds formats.Placeholders
	for _, name := range names {
		switch strings.TrimSpace(name) {
		case "jinja":
			kinds |= formats.Jinja
		case "variables":
			kinds |= formats.Variables
		default:
			return 0, fmt.Errorf("%q is not jinja or variables", name)
		}
	}
	return kinds, nil
}

// renderTemplate merges inputs whose values have placeholders, and writes them in a format.
func (c *command) renderTemplate() (int, error) {
	layers, err := c.readInputs()
	if err != nil {
		return misuse, err
	}
	layers = forFormat(layers, c.to)
	var templates []formats.Template
	for _, l := range layers {
		templates = append(templates, l.template.Over(l.set))
	}
	last, _ := formats.ParseTemplate(c.argv, c.placeholders) // the template remembers its errors
	template := formats.MergeTemplates(append(templates, last)...)
	template = template.Over(c.leftOut(layers, template))

	text, warnings, err := template.Render(c.to, c.target)
	if code := c.complain(slices.Concat(warningsOf(layers), kubeletargs.ProblemsOf(err), warnings)); code != fine {
		return code, nil
	}
	return c.printRendered(text)
}
