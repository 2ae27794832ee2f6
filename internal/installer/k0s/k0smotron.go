package k0s

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/clusterapi"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/shellquote"
)

func k0smotronKinds() []installer.Kind {
	const bootstrap, controlPlane = clusterapi.BootstrapGroup, clusterapi.ControlPlaneGroup
	return slices.Concat(
		clusterapi.WithTemplate(machineKind(bootstrap, "K0sWorkerConfig", "spec", false)),
		clusterapi.WithTemplate(machineKind(controlPlane, "K0sControlPlane", "spec k0sConfigSpec", true)),
		clusterapi.WithTemplate(hostedKind(controlPlane, "K0smotronControlPlane")),
		[]installer.Kind{
			machineKind(bootstrap, "K0sControllerConfig", "spec", true),
			hostedKind("k0smotron.io", "Cluster"),
		},
	)
}

// machineKind returns a kind of which k0smotron makes a machine's user data.
func machineKind(group, name, at string, isController bool) installer.Kind {
	shape := func(o installer.Object, entries document.Node) installer.Reading {
		var r report.Report
		given := options{text: o.Text, isController: isController, joinsExtraArgs: true}
		reading := given.read(arguments(entries, &r))
		reading.Problems = append(r.Problems(), reading.Problems...)
		return reading
	}
	kind := installer.Kind{
		Group: group, Name: name, At: at, Release: "spec version", Fills: clusterapi.CloudInit("provisioner type"),
		Rows:  []installer.Row{{Path: "args", Shape: shape}},
		Signs: append([]string{name + "*"}, kubeletOptions[:]...), // a patch has only the latter
	}
	if isController {
		kind.Texts = []installer.TextRow{profilesIn("k0s")}
	}
	return kind
}

// hostedKind returns the kind of a control plane that runs in pods, and so has no kubelet of its own.
func hostedKind(group, name string) installer.Kind {
	return installer.Kind{
		Group: group, Name: name, IsShared: true, HoldsAnything: true, Signs: []string{profilesKey},
		At: "spec", Release: "spec version", Fills: clusterapi.Clusterctl,
		Texts: []installer.TextRow{profilesIn("k0sConfig")},
	}
}

// arguments mirrors mergeExtraArgs, which joins the entries into a command for a shell.
// It puts those for kubelet in double quotes.
func arguments(entries document.Node, r *report.Report) []kubeletargs.Word {
	var args []kubeletargs.Word
	for _, entry := range installer.StringsIn(entries, r) {
		option, value, _ := cutEntry(entry.Text)
		words, err := shellquote.Split(entry.Text)
		if option == extraArgs && !strings.ContainsAny(value, "$`") {
			words, err = []string{option + "=" + value}, nil
		}
		if err != nil && slices.Contains(kubeletOptions[:], option) {
			r.Add(report.NotJudged(entry.Source, "a shell may expand this entry, so it was not judged"))
		}
		for _, word := range words {
			args = append(args, kubeletargs.Word{Text: word, Source: entry.Source})
		}
	}
	return args
}
