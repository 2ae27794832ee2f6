package scan_test

var configzCases = []scanCase{
	{name: "a few fields of an answer", places: 1, text: `
kubeletconfig:
  maxPods: -1 #!invalid-value
`},
	{name: "the key among a chart's other values", text: `
replicas: 1
kubeletconfig: {enabled: true} #?unresolved
`},
}
