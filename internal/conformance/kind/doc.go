// Package kind holds our reading of kind's clusters against kind itself, kubeadm and kubelet.
package kind
