// Package container describes a kubelet that Docker or Podman runs. Neither adds to its arguments.
package container

import (
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/bare"
	"github.com/kubeletargs/kubeletargs/internal/source"
	"github.com/kubeletargs/kubeletargs/internal/units"
)

// Installer is Docker or Podman.
var Installer = installer.Installer{Name: "container", Programs: []installer.Program{{Read: readCall}}}

// switches are the options of run that take a value only after "=", and switchLetters their short forms.
var switches = [...]string{
	"detach", "disable-content-trust", "env-host", "http-proxy", "init", "interactive", "no-healthcheck",
	"no-hostname", "no-hosts", "oom-kill-disable", "passwd", "privileged", "publish-all", "quiet", "read-only",
	"read-only-tmpfs", "replace", "rm", "rmi", "sig-proxy", "tls-verify", "tty", "unsetenv-all", "use-api-socket",
}

const switchLetters = "diPqt"

// A run is what "docker run" is told to start.
type run struct {
	image      string
	entrypoint source.Value // nil for the image's own
	args       []source.Value
}

func readCall(t source.Text, call source.Call) (installer.Invocation, bool) {
	r, ok := parseRun(t, afterRun(call.Args))
	if !ok {
		return installer.Invocation{}, false
	}
	isKubelets := isKubeletImage(t, r.image)
	mayBeKubelets := mayBeKubeletImage(t, r.image)
	if call.IsService && t.IsUnknown(r.image) {
		r.image = imageInUnit(t, r.image)
	}
	inner := source.Call{Args: r.args}
	isSure := true
	switch {
	case r.entrypoint.String() != "":
		inner.Args = slices.Insert(slices.Clone(r.args), 0, r.entrypoint)
	case len(r.args) == 0:
	case mayBeKubelets && !isProgram(t, r.args[0].String()):
		inner.Args = slices.Insert(slices.Clone(r.args), 0, source.Value{{Text: "kubelet"}})
		isSure = isKubelets
	case r.args[0].String() == "kubelet": // which may be a subcommand of the image's entry point
		isSure = isKubelets
	}
	invocation, ok := bare.ReadCall(t, inner)
	if !ok || !isSure && !installer.SeemKubelets(t, invocation.Reading.Words) {
		return installer.Invocation{}, false
	}
	invocation.Name = "kubelet in a container"
	if mayBeKubelets { // any other image's tag need not be a release of Kubernetes
		invocation.Version = installer.Site{}.ForImage(r.image).Release
	}
	return invocation, true
}

// afterRun returns the words after "docker run" or "podman run", or nil if the command is neither.
func afterRun(command []source.Value) []source.Value {
	start := installer.IndexProgram(source.Words(command))
	if start < 0 {
		return nil
	}
	if name := path.Base(command[start].String()); name != "docker" && name != "podman" {
		return nil
	}
	rest := command[start+1:]
	for i, word := range rest {
		switch text := word.String(); {
		case text == "run":
			return rest[i+1:]
		case text != "container" && !strings.HasPrefix(text, "-"):
			return nil
		}
	}
	return nil
}

// parseRun reads the options up to the image, which is the first word that is none.
func parseRun(t source.Text, words []source.Value) (r run, ok bool) {
	for i := 0; i < len(words); i++ {
		word := words[i].String()
		entrypoint, isEntrypoint := strings.CutPrefix(word, "--entrypoint=")
		switch {
		case isEntrypoint:
			r.entrypoint = source.Value{{Text: entrypoint}}
		case takesNextWord(word) && i+1 < len(words):
			i++
			if word == "--entrypoint" {
				r.entrypoint = words[i]
			}
		case strings.HasPrefix(word, "-"):
		case t.IsUnknown(word) && !mayBeKubeletImage(t, word): // it may hold more options
		default:
			r.image, r.args = word, words[i+1:]
			return r, true
		}
	}
	return r, false
}

// takesNextWord reports whether a word is an option whose value is the word after it.
func takesNextWord(word string) bool {
	if name, isLong := strings.CutPrefix(word, "--"); isLong {
		return name != "" && !strings.Contains(name, "=") && !slices.Contains(switches[:], name)
	}
	letters, isShort := strings.CutPrefix(word, "-")
	return isShort && len(strings.TrimLeft(letters, switchLetters)) == 1
}

// isKubeletImage reports whether an image is named kubelet, or is a placeholder such as ${KUBELET_IMAGE}.
func isKubeletImage(t source.Text, image string) bool {
	name := nameOf(image)
	if !t.IsUnknown(name) {
		return name == "kubelet"
	}
	variable := strings.Trim(t.Show(name), "${} ")
	return strings.HasPrefix(strings.ToLower(variable), "kubelet_image")
}

// mayBeKubeletImage also takes any other placeholder with those two words, though it may be ${VIRTUAL_KUBELET_IMAGE}.
func mayBeKubeletImage(t source.Text, image string) bool {
	name := nameOf(image)
	written := strings.ToLower(t.Show(name))
	return name == "kubelet" || t.IsUnknown(name) && strings.Contains(written, "kubelet") && strings.Contains(written, "image")
}

// nameOf returns the last name of an image, without its tag or digest.
func nameOf(image string) string {
	name, _, _ := strings.Cut(image, "@")
	name, _, _ = strings.Cut(path.Base(name), ":")
	return name
}

// imageInUnit returns what a unit's Environment= gives the variable that stands for an image, or "".
// It only serves to tell the release, since an environment file may replace it.
func imageInUnit(t source.Text, variable string) string {
	words, _ := units.ParseEnvironment(strings.Trim(t.Show(variable), "${}"), t.Content)
	if len(words) != 1 {
		return ""
	}
	return words[0].Text
}

// isProgram reports whether the first word after an image names a program, as it must if the image has no entry point.
func isProgram(t source.Text, word string) bool {
	return !strings.HasPrefix(word, "-") && !t.IsUnknown(word)
}
