package kubeadm

import (
	"slices"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// This file reads kubeadm's own config file, whose documents belong together.

const clusterKind = "ClusterConfiguration"

// A configFile is those documents of a text that bear on kubelet, by kind.
type configFile map[string][]installer.Object

func configFileOf(objects []installer.Object) configFile {
	file := configFile{}
	for _, o := range objects {
		kind := o.Kind()
		isCluster := kind == clusterKind && o.Group() == group
		if kind == configfile.Kind || kind == InitKind || kind == JoinKind || isCluster {
			file[kind] = append(file[kind], o)
		}
	}
	return file
}

// leads reports whether the other documents are read with those of a kind. Kubeadm init needs no InitConfiguration.
func (f configFile) leads(kind string) bool {
	hasPhase := f[InitKind] != nil || f[JoinKind] != nil
	return f[kind] != nil && (kind == InitKind || kind == JoinKind || kind == clusterKind && !hasPhase)
}

// isSeveral reports whether the text is several files in one, so that it is not known what belongs together.
func (f configFile) isSeveral() bool {
	most := 0
	for kind, documents := range f {
		if f.leads(kind) {
			most = max(most, len(documents))
		}
	}
	return most > 1 && max(len(f[configfile.Kind]), len(f[clusterKind])) > 1
}

// asOneFile gives the documents of kubeadm's config file the release of its ClusterConfiguration,
// and has each phase read with that document and the KubeletConfigurations.
func asOneFile(objects []installer.Object) []installer.Object {
	file := configFileOf(objects)
	clusters := file[clusterKind]
	version := ""
	if clusters != nil {
		version = clusters[len(clusters)-1].Root.Peek("kubernetesVersion").Text
	}
	isOne := slices.ContainsFunc([]string{InitKind, JoinKind, clusterKind}, file.leads) && !file.isSeveral()

	var related []installer.Object
	for _, o := range objects {
		leads, isConfig := file.leads(o.Kind()), o.Kind() == configfile.Kind
		if leads || isConfig {
			o.Site = o.For(version)
		}
		if leads && isOne {
			o.With = file.companions(o)
		}
		if !isConfig || !isOne {
			related = append(related, o)
		}
	}
	return related
}

// companions returns the documents that one of the leading ones is read with. Those of
// kubeadm's own kinds are read alone too, and say here only what the cluster is.
func (f configFile) companions(o installer.Object) []installer.Object {
	with := slices.Clone(f[configfile.Kind])
	for _, kind := range []string{clusterKind, InitKind} {
		if kind != o.Kind() && f[kind] != nil && f[kind][0].Err == nil {
			with = append(with, f[kind][0])
		}
	}
	return with
}

// Read reads the phases of one of kubeadm's documents, or of a fragment, with the documents that belong to it.
func Read(o installer.Object, root document.Node) installer.Findings {
	var r report.Report
	file := configFileOf(append([]installer.Object{o}, o.With...))
	configs := file[configfile.Kind]
	phases, found := Search{}.In(o, &r)
	if o.Kind() == clusterKind && configs != nil {
		phases = []Phase{{Name: Init, Node: document.Node{Source: configs[0].Root.Source}}}
	}
	api := API{}
	if len(phases) > 0 {
		api = APIOf(o, apis, &r, group)
	}
	for _, p := range kubeletargs.ProblemsOf(api.CheckRelease(o.Release, kubeletargs.InvalidValue)) {
		p.Source = root.Get("apiVersion").Source
		r.Add(p)
	}

	isForInit := file[InitKind] != nil || file[clusterKind] != nil
	for _, other := range o.With {
		if other.Kind() != configfile.Kind {
			found.Passed = append(found.Passed, other.Root)
		}
	}
	for i, config := range configs {
		found.Used = append(found.Used, config.Root)
		at := config.LineOf(config.Root)
		if i > 0 { // as its SplitConfigDocuments does
			const cause = "kubeadm refuses a file with a second KubeletConfiguration"
			r.Add(kubeletargs.Problem{Code: kubeletargs.Duplicate, Source: at, Cause: cause})
		} else if !isForInit { // as its documentMapToJoinConfiguration does; the cluster may have the same fields
			const cause = "kubeadm join passes over this document, and takes the cluster's; " +
				"give a node's own fields as a patch"
			r.Add(kubeletargs.Problem{Code: kubeletargs.Dropped, Warning: true, Source: at, Cause: cause})
		}
	}

	for _, phase := range phases {
		phase.API = api
		if configs != nil {
			phase.Config = configs[0].Root
		}
		// If there are other documents, but none that it is read with, the text may be several files in one.
		isAll := o.With != nil || o.Documents == 1
		if isForInit && isAll && api.Version != "" && !o.IsPatch {
			phase.IsWhole, phase.Cluster = true, document.Object()
		}
		if clusters := file[clusterKind]; clusters != nil {
			phase.Cluster = clusters[0].Root
		}
		found.Add(phase.Read(o))
	}
	found.Problems = append(found.Problems, r.Problems()...)
	return found
}
