package configfile

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/preset"
)

// This file holds what an installer's preset does to the files.

// OfInstaller returns a main file that holds none of the user's fields, but only the installer's own.
func OfInstaller(p preset.Preset) File {
	f := Embedded(document.Node{})
	f.Preset, f.Installer = p.Config, p.Installer
	return f
}

// MainIsInstallers reports whether the main file is an installer's own, under the user's drop-ins.
func (f *Files) MainIsInstallers() bool {
	return f.Main != nil && f.Main.Preset != nil && f.Main.Preset.AsDropIns
}

// IsPartial reports whether an installer may give fields that these files leave out. That is so of
// fields with no apiVersion, which it adds to its own, and of its own file until the user's drop-ins are shown.
func (f *Files) IsPartial() bool {
	if f.MainIsInstallers() {
		isUsers := func(dropIn File) bool { return dropIn.Preset != nil && dropIn.Installer == f.Main.Installer }
		return !slices.ContainsFunc(f.DropIns, isUsers)
	}
	return f.Main != nil && f.Main.embedded && f.Main.Root.Find("apiVersion") < 0
}

// Of returns the files, with the installer named in those that go through one and do not yet say which.
func (f Files) Of(installer string) Files {
	lacksName := func(file File) bool { return file.Preset != nil && file.Installer == "" }
	if f.Main != nil && lacksName(*f.Main) {
		main := *f.Main
		main.Installer = installer
		f.Main = &main
	}
	if slices.ContainsFunc(f.DropIns, lacksName) {
		f.DropIns = slices.Clone(f.DropIns)
		for i := range f.DropIns {
			if lacksName(f.DropIns[i]) {
				f.DropIns[i].Installer = installer
			}
		}
	}
	return f
}

// Through returns the files that reach a node through an installer, or with ""
// through none. The fields in another installer's input do not.
func (f Files) Through(installer string) Files {
	isAnothers := func(file File) bool { return file.Preset != nil && (installer == "" || file.Installer != installer) }
	if f.Main != nil && isAnothers(*f.Main) {
		f.Main = nil
	}
	if slices.ContainsFunc(f.DropIns, isAnothers) {
		f.DropIns = slices.DeleteFunc(slices.Clone(f.DropIns), isAnothers)
		f.HasDir = len(f.DropIns) > 0 || f.DirFor != ""
	}
	return f
}

// applyPreset changes the main file's fields into those that the installer writes to the node.
func (c *Config) applyPreset(p *preset.Config, d *decoder) {
	for _, loss := range p.Losses {
		v := c.Lookup(loss.Setting)
		if v == nil || v.Kind == document.Null || !v.isExactly(loss.Value) {
			continue
		}
		if loss.Unless != kubelet.None && c.Node(loss.Unless).Text == "true" {
			continue
		}
		if c.in.Flag == nil || c.in.Flag(v.Setting).Kind == document.Null { // or else the flag decides
			d.ignored(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: v.Source,
				Field: v.Setting.FieldPath(), Cause: loss.Cause})
		}
		v.Node = document.Node{}
	}
	for _, own := range c.in.Own.Main {
		c.addToMain(own)
	}
}

// isExactly reports whether v is surely a scalar with the text or, for "", has nothing in it.
func (v *Value) isExactly(text string) bool {
	return !v.Open && !v.Invalid && v.Text == text && len(v.Children) == 0
}

// unknownKey records a key that kubelet would ignore, unless the installer refuses it first.
// The advice, which may be "", holds in both cases.
func (d *decoder) unknownKey(p kubeletargs.Problem, advice string) {
	p.Strict = !p.Warning
	if d.preset != nil && d.preset.Refuses != nil {
		if cause := d.preset.Refuses(p.Field, d.release); cause != "" {
			p.Cause, p.Strict, p.Warning = cause, false, false
		}
	}
	if advice != "" {
		p.Cause += "; " + advice
	}
	d.report.Add(p)
}
