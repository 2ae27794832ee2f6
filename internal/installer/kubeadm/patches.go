package kubeadm

import (
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// patchTarget starts the name of each patch for kubelet's config file.
const patchTarget = "kubeletconfiguration"

// A patchType is what a file's name makes of it.
type patchType int

const (
	noPatch     patchType = iota // kubeadm passes over it, or applies it to something else
	mergePatch                   // strategic or not; they are the same for a KubeletConfiguration
	jsonPatch                    // RFC 6902
	unknownType                  // kubeadm stops
)

// patchTypeOf mirrors parseFilename.
func patchTypeOf(file string) patchType {
	name := path.Base(file)
	extension := path.Ext(name)
	if !strings.HasPrefix(name, patchTarget) || extension != ".yaml" && extension != ".json" {
		return noPatch
	}
	stem, _, _ := strings.Cut(name, ".")
	_, kind, hasKind := strings.Cut(stem, "+")
	switch {
	case strings.HasPrefix(kind, "json"):
		return jsonPatch
	case !hasKind, strings.HasPrefix(kind, "merge"), strings.HasPrefix(kind, "strategic"):
		return mergePatch
	}
	return unknownType
}

// IsPatch reports whether kubeadm would take a file, if it lay in its folder of patches, for one of kubelet's config.
func IsPatch(file string) bool { return patchTypeOf(file) != noPatch }

// patches are what the files in a phase's folder of patches come to.
type patches struct {
	// fields has a null for each field that they delete.
	fields document.Node
	// areSeen says that fields is all that they do.
	areSeen bool
	changes int // documents and operations so far
	found   installer.Findings
}

// count counts one more change, and reports whether it is to be followed. Each copies the fields.
func (all *patches) count() bool {
	const most = 200
	all.changes++
	return all.changes <= most
}

// readPatches applies the patches in the phase's folder, in the order of getPatchSetsFromPath. If
// one does what is not followed here, it leaves them all to be judged alone. Config is the file that --config names.
func (p Phase) readPatches(o installer.Object, config installer.NodeFile, r *report.Report) patches {
	folder := p.Node.Get("patches", "directory")
	if folder.Text == "" {
		return patches{areSeen: !p.Node.Peek("patches").Open}
	}
	files := filesUnder(o, p.Files, folder.Text)
	if files == nil {
		const cause = "kubeadm patches kubelet's config file from this folder, which was not read"
		r.Add(report.NotJudged(folder.Source, cause))
		return patches{}
	}

	all := patches{areSeen: true}
	var misnamed installer.Findings
	for _, file := range files {
		speaksOfKubelet := strings.Contains(strings.ToLower(path.Base(file.Text.Name)), "kubelet")
		switch kind := patchTypeOf(file.Text.Name); {
		case kind == unknownType:
			const cause = `kubeadm stops at this file's name: after "+" must come strategic, merge or json`
			r.Add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: file.At(), Cause: cause})
			misnamed.Passed = append(misnamed.Passed, file.Node)
		case kind != noPatch:
			all.add(o, file, kind, p.IsWhole)
		case speaksOfKubelet && file.Text.Name != config.Text.Name:
			const cause = "kubeadm passes over this file, since a patch for kubelet is named " +
				patchTarget + "*.yaml or .json"
			r.Add(installer.Ignored(file.At(), cause))
			misnamed.Passed = append(misnamed.Passed, file.Node)
		}
	}
	if !all.areSeen {
		return patches{found: misnamed}
	}
	r.AddErr(all.found.Problems.Err(), kubeletargs.Source{})
	all.found.Problems = nil
	all.found.Add(misnamed)
	return all
}

// filesUnder returns the files in a folder and below it, in the order in which filepath.Walk visits them.
func filesUnder(o installer.Object, files []installer.NodeFile, folder string) (under []installer.NodeFile) {
	prefix := path.Clean(o.Text.Show(folder)) + "/"
	for _, file := range files {
		if file.Loss == nil && strings.HasPrefix(path.Clean(o.Text.Show(file.Text.Name)), prefix) {
			under = append(under, file)
		}
	}
	slices.SortStableFunc(under, func(a, b installer.NodeFile) int {
		return slices.Compare(strings.Split(a.Text.Name, "/"), strings.Split(b.Text.Name, "/"))
	})
	return under
}

// add applies each document of a file. With isOverDefaults, the file that is patched has nothing but
// kubeadm's own fields.
func (all *patches) add(o installer.Object, file installer.NodeFile, kind patchType, isOverDefaults bool) {
	all.areSeen = all.areSeen && file.Text.Unseen == ""
	all.found.Used = append(all.found.Used, file.Node)
	for _, text := range file.Text.Fill(o.Fills).Documents() {
		parsed, patch, err := text.Parse()
		all.found.Guesses = append(all.found.Guesses, parsed.Guesses()...)
		switch {
		case err != nil || patch.Open || !all.count():
			all.areSeen = false
		case kind == jsonPatch && patch.Kind == document.List:
			for _, operation := range source.Items(patch) {
				all.operate(operation, isOverDefaults)
			}
		case kind == mergePatch && patch.Kind == document.Map:
			all.fields = all.merged(all.fields, patchedFields(patch))
		case patch.Kind != document.Null:
			const cause = `kubeadm cannot apply this: a patch is a list of operations ` +
				`if its name has "+json", and otherwise a map`
			all.refuse(text.At(1), cause)
		}
	}
}

func (all *patches) refuse(at kubeletargs.Source, cause string) {
	p := kubeletargs.Problem{Code: kubeletargs.Syntax, Source: at, Cause: cause}
	all.found.Problems = append(all.found.Problems, p)
}

// merged returns a value as a part of a merge patch leaves it, but keeps each null.
func (all *patches) merged(old, change document.Node) document.Node {
	if change.Kind != document.Map {
		return change
	}
	isDirective := func(field document.Node) bool { return strings.HasPrefix(field.Key, "$") }
	all.areSeen = all.areSeen && !slices.ContainsFunc(change.Children, isDirective)

	inOld, inChange := old.ByKey(), change.ByKey()
	both := change
	both.Children = nil
	if old.Kind == document.Map {
		both.Children = slices.DeleteFunc(slices.Clone(old.Children), func(field document.Node) bool {
			_, isChanged := inChange[field.Key]
			return isChanged
		})
	}
	for _, field := range change.Children {
		var before document.Node
		if i, has := inOld[field.Key]; has {
			before = old.Children[i]
		}
		both.Children = append(both.Children, all.merged(before, field))
	}
	return both
}

// operate applies one operation of a JSON patch.
func (all *patches) operate(operation document.Node, isOverDefaults bool) {
	pointer, value := operation.Get("path"), operation.Peek("value")
	steps := source.Steps(pointer.Text)
	const mostSteps = 20
	parent := kubelet.ByField(strings.Join(steps[:len(steps)-1], "."))
	isInList := slices.ContainsFunc(steps, func(step string) bool { return strings.Trim(step, "-0123456789") == "" })
	switch verb := operation.Peek("op").Text; {
	case verb != "add" && verb != "replace" && verb != "remove", isInList, len(steps) > mostSteps, !all.count():
		all.areSeen = false
	case parent != kubelet.None && fieldIn(all.fields, parent).Kind != document.Map:
		// The field is a map, and kubeadm marshals none that is empty.
		all.areSeen = all.areSeen && isOverDefaults
		cause := "kubeadm cannot apply this, since its file has no " + parent.FieldPath() + "; add the whole map"
		all.refuse(pointer.Source, cause)
	default:
		if all.fields.Kind == document.Null {
			all.fields.Kind = document.Map
			all.fields.Source = kubeletargs.Source{File: pointer.File, Line: pointer.Line}
		}
		value.Line = max(value.Line, pointer.Line)
		all.fields = all.fields.With(steps, value)
	}
}

// patchedFields returns a patch without its apiVersion, so that it is not taken for the whole
// file. Old releases of kind matched a patch by its metadata.
func patchedFields(patch document.Node) document.Node {
	patch.Children = slices.DeleteFunc(slices.Clone(patch.Children), func(field document.Node) bool {
		return field.Text == configfile.APIVersion || field.Key == "metadata"
	})
	return patch
}

// ReadConfigPatch reads the fields that a patch sets in kubelet's config file.
func ReadConfigPatch(o installer.Object, patch document.Node) installer.Findings {
	fields := source.Without(patchedFields(patch), func(_, field document.Node) bool { return field.Key == "$patch" })
	if o.Name == "" {
		o.Site = o.Called("patch for kubeadm")
	}
	return o.Place(patch, installer.Reading{Config: fields})
}
