package config

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
)

// This file compares a kubelet's sources with what a running kubelet serves at /configz.

// isRunning reports whether e is what a running kubelet says of itself.
func (e Effective) isRunning() bool { return e.table.Files.AreFinished() }

// diffRunning is [Diff] where a side is running. That side has only fields, so no other flag is compared.
func diffRunning(from, to Effective) flags.Changes {
	var changes flags.Changes
	for s := range kubelet.WithFields("") {
		isInDoubt, fromDecides, toDecides := inDoubt(from, to, s), from.decides(s, to), to.decides(s, from)
		old, now := from.served(s), to.served(s)
		for _, parts := range [...]map[string]string{old, now} {
			maps.DeleteFunc(parts, func(key, _ string) bool {
				return isInDoubt(key) || !fromDecides(key) || !toDecides(key)
			})
		}
		changes = append(changes, diffField(s, old, now)...)
	}
	return changes
}

// served returns a field's value by key as /configz has it, which is without a flag that lies beside the field.
func (e Effective) served(s kubelet.Setting) map[string]string {
	parts := map[string]string{}
	for _, part := range resolve.Parts(s, e.table.Node(s)) {
		parts[part.Key] = part.Value
	}
	return parts
}

// decides returns a function that reports whether e says what a running kubelet has for a field, or for one key of it.
// Only a whole node says that by leaving a setting out, since any other input may have more files and flags beside it.
func (e Effective) decides(s kubelet.Setting, running Effective) func(key string) bool {
	entry, isWhole := e.table.Get(s), e.table.IsWhole()
	if e.isRunning() {
		isShown := entry.State != resolve.Unknown || configfile.IsWholeAnswer(e.table.Files.Main.Root)
		return func(string) bool { return isShown }
	}
	isNode := e.table.Files.Lacks != nil
	isWholeValue := e.table.Gives(s) && !resolve.AddsToField(s) &&
		(entry.Value == "" || entry.From == resolve.FromField && isWhole)
	given := e.usersKeys(s)
	isAllUnknown, unknownKeys := e.table.UnknownParts(s)
	return func(key string) bool {
		isKnown := !isAllUnknown && !slices.Contains(unknownKeys, key)
		return (given[key] || isKnown && (isNode && isWhole || isWholeValue)) && !e.isSetOnStart(s, key, running)
	}
}

// isSetOnStart reports whether the running kubelet's value is one that kubelet works out as it starts.
func (e Effective) isSetOnStart(s kubelet.Setting, key string, running Effective) bool {
	isEmpty := func(s kubelet.Setting) bool { return e.table.Node(s).Text == "" }
	switch s {
	case kubelet.TLSCertFile, kubelet.TLSPrivateKeyFile: // InitializeTLS makes a pair in --cert-dir
		name := running.table.Node(s).Text
		isOwnPair := strings.HasSuffix(name, "kubelet.crt") || strings.HasSuffix(name, "kubelet.key")
		hasNone := isEmpty(kubelet.TLSCertFile) && isEmpty(kubelet.TLSPrivateKeyFile)
		if hasNone {
			return isOwnPair && e.table.Node(kubelet.RotateServerCertificates).Text != "true"
		}
	case kubelet.KubeReserved, kubelet.SystemReserved: // run puts the number of reserved CPUs in their place
		return key == "cpu" && !isEmpty(kubelet.ReservedCPUs)
	}
	v := e.table.Config.Lookup(s) // resolveRelativePaths puts the file's folder, which may not be known, before a path
	isRelative := v != nil && v.Relative && e.table.FlagOver(s) == nil
	return isRelative && strings.HasSuffix(running.table.Node(s).Text, "/"+path.Clean(v.Text))
}
