package k3s

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
)

// A Product is k3s or RKE2, by the name of its program.
type Product string

// The products.
const (
	K3s    Product = "k3s"
	RKE2   Product = "rke2"
	either Product = "" // the input does not say
)

// dropInFolder is where kubelet's drop-ins lie under the data-dir.
const dropInFolder = "/agent/etc/kubelet.conf.d"

func (p Product) configFile() string { return "etc/rancher/" + string(p) + "/config.yaml" }

func (p Product) dataDir() string {
	if p == either {
		p = K3s
	}
	return "/var/lib/rancher/" + string(p)
}

// variable returns the name of a variable of the product's environment, such as K3S_NODE_NAME.
func (p Product) variable(suffix string) string { return strings.ToUpper(string(p)) + "_" + suffix }

// rke2Keys are common keys that k3s lacks.
var rke2Keys = [...]string{CloudProvider, "cni", "enable-servicelb", "ingress-controller", "kubelet-path", "profile"}

// productOf returns the product that config files are for, by where they lie or else by their keys.
func productOf(name string, files []document.Node) Product {
	for _, p := range [...]Product{K3s, RKE2} {
		if strings.Contains(name, p.configFile()) {
			return p
		}
	}
	isRKE2s := func(field document.Node) bool { return slices.Contains(rke2Keys[:], field.Key) }
	for _, file := range files {
		if slices.ContainsFunc(file.Children, isRKE2s) {
			return RKE2
		}
	}
	return either
}
