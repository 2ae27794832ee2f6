package main

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	ka "github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/formats"
	tc "github.com/kubeletargs/kubeletargs/internal/testcases"
)

func Example() {
	main()
	// Output:
	// apiVersion: node.eks.aws/v1alpha1
	// kind: NodeConfig
	// spec:
	//   kubelet:
	//     flags:
	//     - --kube-reserved=memory=1Gi
	//     - --node-labels=example.com/gpu=a100,tier=batch
	//     - --register-with-taints=gpu=:NoSchedule
	//     - '"--root-dir=/mnt/fast disk"'
}

func TestWhatKubeletGets(t *testing.T) {
	for _, c := range []struct {
		name     string
		pool     Pool
		want     string
		warnings int
	}{
		{name: "empty fields are unset", pool: Pool{Labels: map[string]string{}, Taints: []corev1.Taint{}}},
		{name: "a number", pool: Pool{Kubelet: Kubelet{MaxPods: ptr.To[int32](58)}}, want: "--max-pods=58"},
		{
			name: "thresholds and durations",
			pool: Pool{Kubelet: Kubelet{
				EvictionSoft: map[string]string{"memory.available": "5%"},
				GracePeriods: map[string]metav1.Duration{"memory.available": {Duration: time.Minute}},
			}},
			want: "--eviction-soft=memory.available<5%\n--eviction-soft-grace-period=memory.available=1m0s",
		},
		{
			name: "a reservation that replaces those of nodeadm",
			pool: Pool{ExtraFlags: []string{"--kube-reserved=memory=1Gi"}},
			want: "--kube-reserved=memory=1Gi", warnings: 1,
		},
		{
			name: "a flag that a later release removes",
			pool: Pool{Version: "1.34", ExtraFlags: []string{"--pod-infra-container-image pause"}},
			want: "--pod-infra-container-image=pause", warnings: 1,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			data, warnings, err := nodeConfig(c.pool)
			if err != nil || len(warnings) != c.warnings {
				t.Fatal(err, warnings)
			}
			if got, err := formats.Nodeadm.Decode("", data); err != nil || got.String() != c.want {
				t.Errorf("got %s, %v", got, err)
			}
		})
	}
}

func TestOneCheckFindsEveryFault(t *testing.T) {
	_, _, err := nodeConfig(Pool{
		Version:    "1.35",
		Labels:     map[string]string{"tier": " web"},
		ExtraFlags: []string{"--max-pods=many", "--pod-infra-container-image=pause"},
	})
	tc.Finds(t, ka.ProblemsOf(err),
		tc.Error(ka.InvalidValue, "node-labels", "tier"),
		tc.Error(ka.InvalidValue, "max-pods"),
		tc.Error(ka.RemovedFlag, "pod-infra-container-image"),
	)
}
