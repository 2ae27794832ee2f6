package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// This file holds the readers of objects that a controller turns into another installer's input.

// ReadEKSConfig reads the kubeletExtraArgs of an EKSConfig, which may be null. Its
// controller pastes them between single quotes into a call of bootstrap.sh.
func ReadEKSConfig(extraArgs document.Node) Reading {
	var r report.Report
	reading := Reading{Preset: BootstrapPreset}
	if !extraArgs.Is(&r, document.Map, document.Null) || extraArgs.Kind == document.Null {
		return Reading{Problems: r.Problems()}
	}
	for _, arg := range DecodeArgs(extraArgs, API{}, &r) {
		if !checkName(arg, "the controller", &r) {
			continue
		}
		word := argument(arg.Name, arg.Value, arg.Source)
		if strings.Count(arg.Value, "'")%2 == 1 {
			const cause = "the controller pastes this value between single quotes, which its own quote would end"
			r.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Source: arg.Source, Flag: arg.Name, Cause: cause})
			continue
		}
		word.Text = strings.ReplaceAll(word.Text, "'", "") // as the shell does
		one := readBootstrapWord(word)
		reading.Words = append(reading.Words, one.Words...)
		r.AddErr(one.Problems.Err(), kubeletargs.Source{})
	}
	reading.Problems = r.Problems()
	return reading
}

// ReadRKE2Config reads the agentConfig and serverConfig of an RKE2Config or an
// RKE2ControlPlane. Either may be null. The mask, which may be nil, hid their placeholders.
func ReadRKE2Config(agent, server document.Node, mask *hole.Mask) Reading {
	var r report.Report
	for _, n := range [...]document.Node{agent, agent.Get("kubelet")} {
		if !n.Is(&r, document.Map, document.Null) {
			continue
		}
		for field := range n.Fields(&r) {
			names := []string{"nodeLabels", "nodeTaints", "kubelet", "extraArgs"}
			isRight := slices.Contains(names, field.Key) && (field.Key == "extraArgs") == (n.Key == "kubelet")
			isNear := resembles(field.Key, append(names, "kubeletArgs", "kubeletExtraArgs")...)
			if isNear && !isRight && field.Key != "kubeletPath" {
				const cause = "the controller takes flags only from nodeLabels, nodeTaints and kubelet.extraArgs"
				r.Add(dropped(field.Source, cause))
			}
		}
	}
	return readAsK3sFile(agent, mask, &r,
		agent.Get("nodeLabels").Named(K3sLabels),
		agent.Get("nodeTaints").Named(K3sTaints),
		agent.Get("kubelet", "extraArgs").Named(K3sArgs),
		server.Get("cloudProviderName").Named(cloudProviderKey))
}

// ReadKThreesConfig reads the agentConfig and serverConfig of a KThreesConfig, as its controller's
// GenerateWorkerConfig does. Either may be null. The mask, which may be nil, hid their placeholders.
func ReadKThreesConfig(agent, server document.Node, mask *hole.Mask) Reading {
	var r report.Report
	if agent.Is(&r, document.Map, document.Null) {
		names := []string{"nodeLabels", "nodeTaints", "kubeletArgs"}
		for field := range agent.Fields(&r) {
			isNear := resembles(field.Key, append(names, "kubelet", "kubeletExtraArgs")...)
			if isNear && !slices.Contains(names, field.Key) && field.Key != "kubeProxyArgs" {
				const cause = "the controller takes flags only from nodeLabels, nodeTaints and kubeletArgs"
				r.Add(dropped(field.Source, cause))
			}
		}
	}
	reading := readAsK3sFile(agent, mask, &r,
		agent.Get("nodeLabels").Named(K3sLabels),
		agent.Get("nodeTaints").Named(K3sTaints),
		agent.Get("kubeletArgs").Named(K3sArgs),
		agent.Get("nodeName").Named("node-name"))
	provider := ownArgument("cloud-provider", server.Get("cloudProviderName"))
	reading.Preset.Derived = append(reading.Preset.Derived, provider...)
	return reading
}

// readAsK3sFile reads the config file that a controller makes of an object's fields, each of
// which is named for its key there. The reading's problems start with those of r.
func readAsK3sFile(agent document.Node, mask *hole.Mask, r *report.Report, fields ...document.Node) Reading {
	file := document.Node{Kind: document.Map, Source: kubeletargs.Source{File: agent.File, Line: agent.Line}}
	var paths []string // each key, and the path of its field
	for _, n := range fields {
		if n.Kind != document.Null && (!IsK3sKubeletKey(n.Key) || n.Is(r, document.List)) {
			file.File = n.File
			file.Children = append(file.Children, n)
			paths = append(paths, n.Key, n.Path)
		}
	}
	inObject := strings.NewReplacer(paths...)
	reading := ReadK3sFiles(mask, file).Place(func(at kubeletargs.Source) kubeletargs.Source {
		at.Path = inObject.Replace(at.Path)
		return at
	})
	reading.Problems = append(r.Problems(), reading.Problems...)
	return reading
}

// ReadKindLabels reads the labels of a node of a kind cluster, which kind gives
// kubelet as --node-labels.
func ReadKindLabels(labels document.Node) Reading {
	var r report.Report
	var words []kubeletargs.Word
	if labels.Is(&r, document.Map) {
		for label := range labels.Items(&r) {
			if label.Is(&r, document.Scalar, document.Null) {
				words = append(words, argument(labelsFlag, label.Key+"="+label.Text, label.Source))
			}
		}
	}
	return Reading{Words: words, Problems: r.Problems()}
}
