// Nodeadm turns the typed fields of a provider's node pool into the NodeConfig that
// bootstraps an EKS node.
//
//	go run ./examples/nodeadm
package main

import (
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

// A Pool is the part of a provider's API object that concerns kubelet. A field
// that is nil or empty is unset.
type Pool struct {
	Version      string
	Labels       map[string]string
	Taints       []corev1.Taint
	MaxPods      *int32
	KubeReserved corev1.ResourceList
	EvictionSoft map[string]string
	GracePeriods map[string]metav1.Duration
	ExtraFlags   []string // as a NodeConfig has them; they win over the other fields
}

// nodeConfig returns the NodeConfig of the pool's nodes, and warnings for the pool's status.
func nodeConfig(pool Pool) (data []byte, warnings []string, err error) {
	// A set keeps its errors, so the one check below covers these two calls too.
	typed, _ := flags.FromMap(map[string]any{
		"node-labels":                pool.Labels,
		"register-with-taints":       pool.Taints,
		"max-pods":                   pool.MaxPods,
		"kube-reserved":              pool.KubeReserved,
		"eviction-soft":              pool.EvictionSoft,
		"eviction-soft-grace-period": pool.GracePeriods,
	})
	extra, _ := formats.ParseNodeadmFlags(pool.ExtraFlags)

	set := flags.Merge(typed.WithoutEmpty(), extra)
	entries, problems, err := formats.NodeadmFlags(set, flags.Target{Version: pool.Version})
	if err != nil {
		return nil, nil, err
	}
	data, err = yaml.Marshal(map[string]any{
		"apiVersion": "node.eks.aws/v1alpha1",
		"kind":       "NodeConfig",
		"spec":       map[string]any{"kubelet": map[string]any{"flags": entries}},
	})
	return data, problems.Warnings(), err
}

func main() {
	data, warnings, err := nodeConfig(Pool{
		Version:      "1.34",
		Labels:       map[string]string{"tier": "web", "example.com/gpu": "a100"},
		Taints:       []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}},
		KubeReserved: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")},
		ExtraFlags:   []string{"--node-labels=tier=batch", "--root-dir='/mnt/fast disk'"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range warnings {
		log.Print("warning: ", warning)
	}
	fmt.Printf("%s", data)
}
