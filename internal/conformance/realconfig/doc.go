// Package realconfig compares what we make of a config file, its drop-ins and
// flags with what real kubelets make of them.
package realconfig
