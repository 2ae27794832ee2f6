// Package k3s holds our reading of a k3s node against k3s's own parser and real kubelets.
package k3s
