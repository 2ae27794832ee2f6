// Package clusterapi follows flags from a provider to kubeadm: through a CRD, and
// through clusterctl, Cluster API's bootstrap code and cloud-init.
package clusterapi
