// Package upgrade plans the move of kubelets to a later release: what that release refuses, what
// changes though the files do not, and the edits that remove what can simply go.
//
// It reads no file. The caller reads each input once for each release, since an installer's own settings depend on that.
package upgrade

import (
	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/check"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// Found is what an input holds for one release.
type Found struct {
	Places   []Place
	Problems kubeletargs.Problems // that belong to no place
	// Nothing is the error of an input that has no place, and no other error to say why.
	Nothing kubeletargs.Problems
}

// A Place is one thing that configures a kubelet, and the verdict on it.
type Place struct {
	Label
	Set      setting.Set
	Target   check.Target
	Problems kubeletargs.Problems
	// IsGuessed says that Set may have a variable's default, or the value of one branch of a template.
	IsGuessed bool
	// Variable is the place's name in the environment, if it is a variable that was read without its command.
	Variable string
	// HasInstallersUnit says that this variable is an installer's, whose own unit expands it as $NAME.
	HasInstallersUnit bool
}

// A Label says which place is meant.
type Label struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	Name string `json:"name,omitempty"`
}

func (p Place) table() *resolve.Table {
	_, table := check.Judge(check.Input{Flags: p.Set, Target: p.Target, ErrorsOnly: true})
	return table
}

// A gist is what stays of a problem from one release, or one edit, to the next.
type gist struct {
	code                   kubeletargs.Code
	isWarning              bool
	file, flag, field, key string
}

func gistOf(p kubeletargs.Problem) gist {
	return gist{code: p.Code, isWarning: p.Warning, file: p.File, flag: p.Flag, field: p.Field, key: p.Key}
}
