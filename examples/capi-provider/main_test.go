package main

import (
	"os"
	"strings"
	"testing"

	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
)

func TestOneBadObjectFailsAlone(t *testing.T) {
	list, err := os.ReadFile("configs.yaml")
	if err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile("testdata/output.txt")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := admitAll(&out, list); err == nil || err.Error() != "refused 1 of 3 objects" {
		t.Errorf("got the error %v", err)
	}
	if out.String() != string(want) {
		t.Errorf("got:\n%s\nwant:\n%s", out.String(), want)
	}
}

func TestWarningsAreThoseOfTheRoute(t *testing.T) {
	for _, row := range []struct{ name, flag, value, warning string }{
		{name: "kubeadm's own", flag: "register-node", value: "false", warning: "kubeadm waits"},
		{name: "text that only clusterctl would replace", flag: "provider-id", value: "a$$b"},
	} {
		t.Run(row.name, func(t *testing.T) {
			var config bootstrapv1.KubeadmConfig
			args := []bootstrapv1.Arg{{Name: row.flag, Value: &row.value}}
			config.Spec.JoinConfiguration.NodeRegistration.KubeletExtraArgs = args
			warnings, errs := admit(&config, kubeletVersion)
			got := strings.Join(warnings, "\n")
			if errs != nil || !strings.Contains(got, row.warning) || (got == "") != (row.warning == "") {
				t.Errorf("got %q, %v", warnings, errs)
			}
		})
	}
}
