package scan_test

// Karpenter, nodeadm and kOps each have a spec.kubelet.
var kindlessPatchCases = []scanCase{
	{name: "for nodeadm", places: 1, text: `
- {op: add, path: /spec/kubelet/flags/-, value: '--node-labels="a=b"'}
- {op: add, path: /spec/kubelet/flags/-, value: --planted=x} #!unknown-flag
- {op: add, path: /spec/kubelet/config/maxPods, value: -1} #!invalid-value
`},
	{name: "for Karpenter", places: 1, text: `
- {op: add, path: /spec/kubelet/maxPods, value: "min(110, pods)"}
- {op: add, path: /spec/kubelet/podsPerCore, value: many} #!invalid-value
`},
	{name: "for kOps", places: 1, text: `
- {op: add, path: /spec/kubelet/anonymousAuth, value: false}
- {op: add, path: /spec/kubelet/maxPods, value: many} #!invalid-value
`},
	{name: "for none of them", places: 1, text: `
- {op: add, path: /spec/kubelet/maxPodz, value: 1} #!unknown-field
`},
}
