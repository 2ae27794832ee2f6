package karpenter

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/installer/bottlerocket"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// lostKeys are those of Bottlerocket's that the type BottlerocketKubernetes lacks. Karpenter logs them and goes on.
var lostKeys = [...]string{
	"hostname-override", "image-maximum-gc-age", "image-minimum-gc-age", "memory-swap-behavior", "node-ip",
	"provider-id", "reserved-cpus",
}

// forBottlerocket mirrors Bottlerocket.Script, which writes the class's fields over the settings in its user data.
func forBottlerocket(c class, found *installer.Findings) {
	own := &found.Places[0]
	c.keepManaged(&own.Reading, "podsPerCore")
	fields := own.Reading.Config
	own.Reading.Config.Children = nil // but for those that kubelet lacks, which are reported as such
	settings := document.Object()
	for _, field := range fields.Children {
		if key := bottlerocket.KeyOf(kubelet.ByField(field.Key)); key == "" {
			own.Reading.Config.Children = append(own.Reading.Config.Children, field)
		} else if field.Kind != document.Null {
			settings.Children = append(settings.Children, field.Named(key))
		}
	}
	settings.Source = fields.Source
	own.Reading.Add(bottlerocket.Settings(c.Object, settings))
	own.Reading.Preset.Complete = len(found.Texts) == 0

	for i, userData := range found.Texts {
		if userData.Text.Language() == source.Unknown {
			found.Texts[i].Language, found.Texts[i].As = source.TOML, bottlerocket.UserData(under(settings))
		}
	}
	place := *own
	found.Join = func(within installer.Place) (installer.Place, bool) {
		if within.Format != bottlerocket.Format {
			return within, false
		}
		more := within.Reading.Config.Children
		within.Site, within.At = place.Site, place.At
		within.Reading.Add(place.Reading)
		if place.Reading.Config.Kind == document.Map {
			within.Reading.Config.Children = slices.Concat(place.Reading.Config.Children, more)
		}
		return within, true
	}
}

// under returns the shape of the user data's settings.kubernetes, given the settings that Karpenter makes of the class.
func under(own document.Node) installer.Shape {
	return func(o installer.Object, settings document.Node) installer.Reading {
		var r report.Report
		if settings.Kind == document.Map {
			var kept []document.Node
			for n := range settings.Fields(&r) {
				if isKept(n, own, &r) {
					kept = append(kept, n)
				}
			}
			settings.Children = kept
		}
		reading := bottlerocket.Settings(o, settings)
		reading.Problems = append(r.Problems(), reading.Problems...)
		reading.Preset.Complete = true
		return reading
	}
}

// isKept reports whether a setting of the user data may reach the node beside Karpenter's own, and tells r of any loss.
func isKept(n, own document.Node, r *report.Report) bool {
	switch {
	case n.Key == "cluster-dns-ip" && n.Kind == document.List, strings.HasSuffix(n.Key, "-percent") && n.Bare:
		r.Add(installer.Dropped(n.Source, "Karpenter takes only a string here, and otherwise launches no node"))
	case own.Peek(n.Key).Equal(n), n.Kind == document.Map && len(n.Children) == 0:
	case own.Find(n.Key) >= 0:
		r.Add(unused(n.Source, "spec.kubelet gives another value, which wins"))
	case n.Key == "max-pods":
		r.Add(installer.Ignored(n.Source, "Karpenter always overwrites this; give maxPods in spec.kubelet"))
	case n.Key == "node-taints":
		r.Add(installer.Ignored(n.Source, "Karpenter replaces these with the NodePool's taints; give them there"))
	case slices.Contains(lostKeys[:], n.Key):
		r.Add(installer.Ignored(n.Source, "Karpenter does not know this setting of Bottlerocket's, and leaves it out"))
	case n.Key == "cluster-dns-ip":
		const cause = "Karpenter overwrites this if the cluster has a Service kube-dns; give clusterDNS in spec.kubelet"
		r.Add(unused(n.Source, cause))
		return true
	default:
		return true
	}
	return false
}
