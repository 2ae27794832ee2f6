package formats_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeletargs/kubeletargs/formats"
)

func TestACopyOfARegistrationSharesNothing(t *testing.T) {
	filled := func() *formats.NodeRegistration {
		added := metav1.Unix(1, 0)
		return &formats.NodeRegistration{KubeletExtraArgs: pairs("v=2"), Taints: &[]corev1.Taint{{Key: "a", TimeAdded: &added}}}
	}
	for _, n := range []*formats.NodeRegistration{nil, {}, {Taints: &[]corev1.Taint{}}, filled()} {
		if diff := cmp.Diff(n, n.DeepCopy()); diff != "" {
			t.Error(diff)
		}
	}
	original := filled()
	copied := original.DeepCopy()
	copied.KubeletExtraArgs[0].Value = "3"
	(*copied.Taints)[0].Key = "b"
	*(*copied.Taints)[0].TimeAdded = metav1.Unix(2, 0)
	if diff := cmp.Diff(filled(), original); diff != "" {
		t.Error(diff)
	}
}

func TestARegistrationPrintsNoSecret(t *testing.T) {
	n := formats.NodeRegistration{KubeletExtraArgs: pairs("manifest-url=hunter2 | max-pods=60")}
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
		if text := fmt.Sprintf(verb+verb, n, &n); strings.Contains(text, "hunter2") || !strings.Contains(text, "60") {
			t.Errorf("%s: %s", verb, text)
		}
	}
}
