// Package realeks gives real kubelets the files that nodeadm, bootstrap.sh and Karpenter would write.
// Those ask a metadata service about the machine, so they are not run, and the test does as their source does.
package realeks
