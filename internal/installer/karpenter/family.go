package karpenter

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/bottlerocket"
	"github.com/kubeletargs/kubeletargs/internal/installer/eksbootstrap"
	"github.com/kubeletargs/kubeletargs/internal/installer/ekswindows"
	"github.com/kubeletargs/kubeletargs/internal/installer/nodeadm"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// A family is a kind of image, for which Karpenter writes user data in one way.
type family struct {
	name string
	// format is that of the places that the image's installer reads, if it is one that we know.
	format string
	// write gives the findings of a class what Karpenter's user data for the family makes of them.
	write func(class, *installer.Findings)
}

// families mirrors GetAMIFamily. Each name is the start of those that it stands for.
var families = [...]family{
	{name: "AL2023", format: nodeadm.Format, write: forNodeadm},
	{name: "AL2", format: eksbootstrap.Format, write: forBootstrap},
	{name: "Windows", format: ekswindows.Format, write: forWindows},
	{name: "Bottlerocket", format: bottlerocket.Format, write: forBottlerocket},
	{name: "Custom", write: forCustom},
}

// formats are those of which an image has at most one.
var formats = [...]string{nodeadm.Format, eksbootstrap.Format, ekswindows.Format, bottlerocket.Format}

// familyNamed returns the family of an amiFamily or an alias, or the zero family.
func familyNamed(text string) family {
	text, _, _ = strings.Cut(text, "@")
	for _, f := range families {
		if strings.EqualFold(f.name, text) || strings.EqualFold(f.name, strings.TrimRight(text, "0123456789")) {
			return f
		}
	}
	return family{}
}

// A class is an EC2NodeClass.
type class struct {
	installer.Object
	spec document.Node
	// family says how the user data is written, and image who reads it. They differ only for Custom with an alias.
	family, image family
}

// classOf mirrors EC2NodeClass.AMIFamily.
func classOf(o installer.Object, spec document.Node) class {
	c := class{Object: o, spec: spec}
	if len(o.Text.Guesses()) > 0 { // a template may choose the family, and the user data to go with it
		return c
	}
	for _, term := range source.Items(spec.Get("amiSelectorTerms")) {
		if alias := term.Peek("alias"); alias.Text != "" {
			c.image = familyNamed(alias.Text)
		}
	}
	c.family = c.image
	if named := spec.Peek("amiFamily"); named.Text != "" {
		c.family = familyNamed(named.Text)
	}
	if c.image.name == "" && c.family.name != "Custom" {
		c.image = c.family
	}
	// A patch lacks the rest of its class. Before v1, a NodePool held the fields for kubelet.
	if o.IsPatch || !strings.HasSuffix(o.Root.Peek("apiVersion").Text, "/v1") {
		c.family = family{}
	}
	return c
}

// finish judges a class for the route that its image takes.
func finish(o installer.Object, spec document.Node, found *installer.Findings) {
	c := classOf(o, spec)
	found.Join = func(within installer.Place) (installer.Place, bool) {
		within.Reading.Preset.Complete = false // since Karpenter may add to it
		return within, false
	}
	if c.family.write != nil {
		c.family.write(c, found)
	}

	join := found.Join
	found.Join = func(within installer.Place) (installer.Place, bool) {
		if c.image.name == "" || within.Format == c.image.format || !slices.Contains(formats[:], within.Format) {
			return join(within)
		}
		cause := "an image of " + c.image.name + " has no working " + within.Reading.Preset.Installer +
			", so these settings never reach kubelet"
		return withProblems(within, installer.Ignored(within.At, cause)), false
	}
}
