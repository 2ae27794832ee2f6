package kubeadm

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// An API is a version of the types that hold a nodeRegistration. The zero API is that of
// a fragment, which may be of any version.
type API struct {
	Version     string
	Shape       document.Kind // of kubeletExtraArgs
	NeedsValues bool          // an extra argument may not leave out its value
	// Releases are those of kubeadm that read a version of its own.
	Releases kubelet.Span
}

// In v1beta3 the extra arguments are a map, and from v1beta4 on a list.
const mapVersion, listVersion = "v1beta3", "v1beta4"

const latest = 1 << 15 // a release later than any

// apis holds the versions of kubeadm's own group.
var apis = map[string]API{
	"v1beta2":   {Version: "v1beta2", Shape: document.Map, Releases: kubelet.Span{Since: 15, Until: 26}},
	mapVersion:  {Version: mapVersion, Shape: document.Map, Releases: kubelet.Span{Since: 22, Until: 36}},
	listVersion: {Version: listVersion, Shape: document.List, Releases: kubelet.Span{Since: 31, Until: latest}},
}

// APIOf returns the API that an object's apiVersion names, among the versions of some groups. Another
// project's type may embed kubeadm's in any version, so only a slip in one of the groups is reported.
func APIOf(o installer.Object, versions map[string]API, r *report.Report, groups ...string) API {
	apiVersion := o.Root.Get("apiVersion")
	named, version, _ := strings.Cut(apiVersion.Text, "/")
	api, isKnown := versions[version]
	switch {
	case slices.Contains(groups, named) && isKnown:
		return api
	case installer.Resembles(named, groups...) && !o.Text.Mask().Hides(apiVersion.Text):
		const cause = "this is no version of kubeadm's or Cluster API's types that is known here"
		r.Add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: apiVersion.Source, Cause: cause})
	}
	return API{}
}

// CheckRelease returns an error if the kubeadm of a release does not read the
// version. It is silent about a release that is not given or not understood.
func (api API) CheckRelease(release string, code kubeletargs.Code) error {
	if release == "" || api.Releases == (kubelet.Span{}) {
		return nil
	}
	minor, err := kubelet.ParseRelease(release)
	isKnown := err == nil // the target's own check names a malformed release
	switch {
	case !isKnown || api.Releases.Has(minor):
		return nil
	case minor < api.Releases.Since:
		return report.Errorf(code, "kubeadm reads %s only from %s on", api.Version, kubelet.ReleaseName(api.Releases.Since))
	}
	return report.Errorf(code, "kubeadm reads %s only up to %s", api.Version, kubelet.ReleaseName(api.Releases.Until))
}

// decodeRegistration decodes a nodeRegistration, which may be null.
func decodeRegistration(o installer.Object, n document.Node, api API, r *report.Report) Registration {
	registration := Registration{Release: minorOf(o.Release)}
	if !n.Is(r, document.Map, document.Null) {
		registration.Mask = o.Text.Mask()
		return registration
	}
	keys := []string{
		"kubeletExtraArgs", "taints", "name", "criSocket", "ignorePreflightErrors", "imagePullPolicy", "imagePullSerial",
	}
	for field := range n.Fields(r, keys...) {
		switch {
		case field.Kind == document.Null:
		case field.Key == "kubeletExtraArgs":
			registration.Args = decodeArgs(field, api, r)
		case field.Key == "taints" && field.Is(r, document.List):
			registration.Taints = decodeTaints(field, r)
		case field.Key == "name":
			registration.Derived.Add(installer.Derived("hostname-override")(o, field))
		case field.Key == "criSocket":
			field.Text = withScheme(field.Text)
			registration.Derived.Add(installer.Derived(endpointFlag)(o, field))
			registration.Derived.Windows = IsNamedPipe(field.Text)
		}
	}
	registration.Mask = o.Text.Mask() // which the name or the socket may have brought about
	return registration
}

// minorOf returns the minor number of a release, or 0 if it is not given or not understood.
func minorOf(release string) int {
	if release == "" {
		return 0
	}
	minor, err := kubelet.ParseRelease(release)
	if err != nil {
		return 0
	}
	return minor
}

// decodeArgs decodes kubeletExtraArgs: a map, or a list of names and values.
func decodeArgs(n document.Node, api API, r *report.Report) []Arg {
	if api.Shape != document.Null && n.Kind != api.Shape && !n.Open {
		cause := "expected " + api.Shape.String() + " in " + api.Version + ", found " + n.Kind.String()
		r.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: n.Source, Cause: cause})
		return nil
	}
	if !n.Is(r, document.Map, document.List) {
		return nil
	}
	var args []Arg
	for item := range n.Items(r) {
		if n.Kind == document.Map {
			if value, ok := item.AsString(r); ok {
				args = append(args, Arg{Name: item.Key, Value: value, Source: item.Source})
			}
			continue
		}
		value := item.Peek("value")
		switch {
		case !hasStringFields(item, r, "name", "value"):
		case api.NeedsValues && value.Kind == document.Null:
			cause := api.Version + ` requires a value, if only ""`
			r.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: item.Source, Cause: cause})
		default:
			name, _ := item.Peek("name").AsString(r)
			text, _ := value.AsString(r)
			args = append(args, Arg{Name: name, Value: text, Source: item.Source})
		}
	}
	return args
}

func decodeTaints(list document.Node, r *report.Report) *installer.Taints {
	taints := &installer.Taints{At: list.Source}
	for item := range list.Items(r) {
		if it, ok := item.AsTaint(r); ok {
			taints.List = append(taints.List, installer.Taint{Item: it, At: item.Source})
		}
	}
	return taints
}

// hasStringFields reports whether n is a map whose fields all have one of the names, and are strings.
func hasStringFields(n document.Node, r *report.Report, names ...string) bool {
	if !n.Is(r, document.Map) {
		return false
	}
	sound := 0
	for field := range n.Fields(r, names...) {
		if _, ok := field.AsString(r); ok {
			sound++
		}
	}
	return sound == len(n.Children)
}
