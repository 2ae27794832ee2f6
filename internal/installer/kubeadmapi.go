package installer

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// An API is a version of kubeadm's or Cluster API's types. The zero API is that of
// a fragment, which may be of any version.
type API struct {
	Version string
	Shape   document.Kind // of kubeletExtraArgs

	// Releases are those of kubeadm that read a version of its own.
	Releases kubelet.Span

	ClusterAPI bool
	Limited    bool // by the schema of Cluster API's v1beta2
}

const latest = 1 << 15 // a release later than any

// KubeadmAPI returns a version of kubeadm.k8s.io, and whether there is one.
func KubeadmAPI(version string) (API, bool) {
	switch version {
	case "v1beta2":
		return API{Version: version, Shape: document.Map, Releases: kubelet.Span{Since: 15, Until: 26}}, true
	case "v1beta3":
		return API{Version: version, Shape: document.Map, Releases: kubelet.Span{Since: 22, Until: 36}}, true
	case "v1beta4":
		return API{Version: version, Shape: document.List, Releases: kubelet.Span{Since: 31, Until: latest}}, true
	}
	return API{}, false
}

// ClusterAPI returns a version of Cluster API's groups, and whether there is one.
func ClusterAPI(version string) (API, bool) {
	switch version {
	case "v1alpha3", "v1alpha4", "v1beta1":
		return API{Version: version, Shape: document.Map, ClusterAPI: true}, true
	case "v1beta2":
		return API{Version: version, Shape: document.List, ClusterAPI: true, Limited: true}, true
	}
	return API{}, false
}

// apiOf returns the API that an apiVersion names. Another project's type may embed
// kubeadm's in any version.
func apiOf(apiVersion document.Node, r *report.Report) API {
	group, version, _ := strings.Cut(apiVersion.Text, "/")
	var api API
	var known bool
	switch group {
	case "kubeadm.k8s.io":
		api, known = KubeadmAPI(version)
	case "bootstrap.cluster.x-k8s.io", "controlplane.cluster.x-k8s.io":
		api, known = ClusterAPI(version)
	default:
		known = !resembles(group, "kubeadm.k8s.io", "bootstrap.cluster.x-k8s.io", "controlplane.cluster.x-k8s.io")
	}
	if !known {
		r.Add(kubeletargs.Problem{
			Code:   kubeletargs.InvalidValue,
			Source: apiVersion.Source,
			Cause:  "this is no version of kubeadm's or Cluster API's types that is known here",
		})
	}
	return api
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

// DecodeRegistration decodes a nodeRegistration, which may be null.
func DecodeRegistration(n document.Node, api API, r *report.Report) Registration {
	registration := Registration{API: api, At: n.Source}
	if !n.Is(r, document.Map, document.Null) {
		return registration
	}
	keys := []string{
		"kubeletExtraArgs", "taints", "name", "criSocket", "ignorePreflightErrors", "imagePullPolicy", "imagePullSerial",
	}
	for field := range n.Fields(r, keys...) {
		switch {
		case field.Kind == document.Null:
		case field.Key == "kubeletExtraArgs":
			registration.Args = DecodeArgs(field, api, r)
		case field.Key == "taints" && field.Is(r, document.List):
			registration.Taints = decodeTaints(field, r)
		case field.Key == "name":
			registration.Own = append(registration.Own, ownArgument("hostname-override", field)...)
		case field.Key == "criSocket":
			registration.Own = append(registration.Own, ownArgument("container-runtime-endpoint", field)...)
			registration.Windows = IsNamedPipe(field.Text)
		}
	}
	return registration
}

// IsNamedPipe reports whether a container runtime's endpoint is one of Windows's.
func IsNamedPipe(endpoint string) bool {
	return strings.HasPrefix(endpoint, "npipe:") || strings.HasPrefix(endpoint, `\\.\pipe`)
}

// DecodeArgs decodes kubeletExtraArgs: a map, or a list of names and values.
func DecodeArgs(n document.Node, api API, r *report.Report) []Arg {
	if api.Shape != document.Null && n.Kind != api.Shape {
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
		case api.ClusterAPI && value.Kind == document.Null:
			const cause = `Cluster API requires a value, if only ""`
			r.Add(kubeletargs.Problem{Code: kubeletargs.Syntax, Source: item.Source, Cause: cause})
		default:
			name, _ := item.Peek("name").AsString(r)
			text, _ := value.AsString(r)
			args = append(args, Arg{Name: name, Value: text, Source: item.Source})
		}
	}
	return args
}

func decodeTaints(list document.Node, r *report.Report) *Taints {
	taints := &Taints{At: list.Source, List: []corev1.Taint{}}
	for item := range list.Items(r) {
		if it, ok := item.AsTaint(r); ok {
			taint := corev1.Taint{Key: it.Key, Value: it.Value, Effect: corev1.TaintEffect(it.Effect)}
			taints.List = append(taints.List, taint)
			taints.Places = append(taints.Places, item.Source)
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
