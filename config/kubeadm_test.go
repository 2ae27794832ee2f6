package config_test

import (
	"slices"
	"testing"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

const initConfiguration = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n"

func resolveKubeadm(t *testing.T, text string) config.Effective {
	t.Helper()
	set, err := formats.Kubeadm.Decode("", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return config.Resolve(set, flags.Target{Version: "1.34", Partial: true})
}

func TestKubeadmRewritesTheFile(t *testing.T) {
	for _, row := range []struct{ name, fields, field, value, want string }{
		{name: "an empty list", fields: "enforceNodeAllocatable: []", field: "enforceNodeAllocatable", value: "pods", want: "dropped :6 enforceNodeAllocatable"},
		{name: "none", fields: "enforceNodeAllocatable: [none]", field: "enforceNodeAllocatable", value: "none"},
		{name: "an empty map", fields: "evictionHard: {}", field: "evictionHard", value: "15%", want: "dropped :6 evictionHard"},
		{name: "rotation is forced", fields: "rotateCertificates: false", field: "rotateCertificates", value: "true", want: "dropped :6 rotateCertificates"},
		{name: "a null driver", fields: "cgroupDriver: null", field: "cgroupDriver", value: "systemd"},
		{name: "an empty driver", fields: "cgroupDriver: ''", field: "cgroupDriver", value: "systemd"},
		{name: "a driver", fields: "cgroupDriver: cgroupfs", field: "cgroupDriver", value: "cgroupfs"},
	} {
		t.Run(row.name, func(t *testing.T) {
			got := resolveKubeadm(t, initConfiguration+"---\n"+header+row.fields)
			settings := got.Settings()
			i := slices.IndexFunc(settings, func(s config.Setting) bool { return s.Field == row.field })
			if brief(got.Problems) != row.want || i < 0 || settings[i].Values[0].Text != row.value {
				t.Errorf("got %v and %v", settings, got.Problems)
			}
		})
	}
}

func TestAFlagGetsPastKubeadm(t *testing.T) {
	const registration = "nodeRegistration: {kubeletExtraArgs: [{name: rotate-certificates, value: 'false'}]}\n"
	got := resolveKubeadm(t, initConfiguration+registration+"---\n"+header+"rotateCertificates: false")
	if got.Problems != nil {
		t.Error(got.Problems)
	}
}

func TestDiffTakesAnUnseenFileToSetNothing(t *testing.T) {
	without := resolveKubeadm(t, initConfiguration)
	with := resolveKubeadm(t, initConfiguration+"---\n"+header+"cgroupDriver: systemd\nmaxPods: 60")
	if got := config.Diff(without, with).String(); got != "~ maxPods: 110 -> 60\n" {
		t.Errorf("a first KubeletConfiguration changes\n%s", got)
	}
	if got := config.Diff(with, without).String(); got != "~ maxPods: 60 -> 110\n" {
		t.Errorf("taking it away changes\n%s", got)
	}
	file, _ := config.Parse("m", []byte(header))
	if config.Diff(config.Resolve(flags.Set{}, target), config.Resolve(file, target)) == nil {
		t.Error("a kubelet that surely has no file does not differ from one with a file")
	}
}
