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
	Version    string
	Labels     map[string]string
	Taints     []corev1.Taint
	Kubelet    Kubelet
	ExtraFlags []string // as a NodeConfig has them; they win over the other fields
}

// Kubelet holds the fields of a KubeletConfiguration that users may set.
type Kubelet struct {
	MaxPods      *int32                     `json:"maxPods,omitempty"`
	KubeReserved corev1.ResourceList        `json:"kubeReserved,omitempty"`
	EvictionSoft map[string]string          `json:"evictionSoft,omitempty"`
	GracePeriods map[string]metav1.Duration `json:"evictionSoftGracePeriod,omitempty"`
}

// nodeConfig returns the NodeConfig of the pool's nodes, and warnings for the pool's status.
func nodeConfig(pool Pool) (data []byte, warnings []string, err error) {
	// A set keeps its errors, so the one check below covers these three calls too.
	node, _ := flags.FromMap(map[string]any{"node-labels": pool.Labels, "register-with-taints": pool.Taints})
	kubelet, _ := flags.FromFields(pool.Kubelet)
	extra, _ := formats.ParseNodeadmFlags(pool.ExtraFlags)

	set := flags.Merge(node.WithoutEmpty(), kubelet.WithoutEmpty(), extra)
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
		Version:    "1.34",
		Labels:     map[string]string{"tier": "web", "example.com/gpu": "a100"},
		Taints:     []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}},
		Kubelet:    Kubelet{KubeReserved: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}},
		ExtraFlags: []string{"--node-labels=tier=batch", "--root-dir='/mnt/fast disk'"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range warnings {
		log.Print("warning: ", warning)
	}
	fmt.Printf("%s", data)
}
