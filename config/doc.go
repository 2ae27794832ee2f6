// Package config tells what a kubelet ends up with when its flags lie over a
// KubeletConfiguration file and its drop-ins, and moves flags into such a file.
//
// Kubelet combines its sources in this order, and each later one wins:
//
//	defaults, --config, each *.conf under --config-dir, flags
//
// Here a file is a layer like any other. [Parse], [ParseDropIn] and [Read] return a
// [flags.Set] that carries files under its flags, and [flags.Merge] joins such sets.
// [flags.Set.Check] and every encoder then judge the flags and the fields together,
// as the target's release reads them. The files are never part of a set's arguments.
//
// [Resolve] gives the configuration that results, with the origin of each setting.
// [flags.Set.SplitConfig] and [Embed] turn flags into fields, and [Upgrade] drops what a
// release has removed.
package config
