package scan_test

// In each script, "x" is no number of pods, and so an error wherever it is known to be the value.
var variableCases = []scanCase{
	{name: "a function uses what is set again later", file: "a.sh", places: 1, text: `
PODS=x
start() { kubelet --max-pods=$PODS; }
PODS=110
start
`},
	{name: "a function uses a constant", file: "a.sh", places: 1, text: `
PODS=x
start() { kubelet --max-pods=$PODS; } #!invalid-value
`},
	{name: "a function uses what it sets", file: "a.sh", places: 1, text: `
PODS=110
start() { PODS=x; kubelet --max-pods=$PODS; } #!invalid-value
`},
	{name: "a function sets what is used later", file: "a.sh", places: 1, text: `
choose() { PODS=110; }
PODS=x
choose
kubelet --max-pods=$PODS
`},
	{name: "a function's local variable", file: "a.sh", places: 1, text: `
PODS=x
choose() { local PODS=110; }
kubelet --max-pods=$PODS #!invalid-value
`},
	{name: "a file is sourced before the use", file: "a.sh", places: 1, text: `
PODS=x
. /etc/node.env
kubelet --max-pods=$PODS
`},
	{name: "a file is sourced before a function is called", file: "a.sh", places: 1, text: `
PODS=x
start() { kubelet --max-pods=$PODS; }
source /etc/node.env
start
`},
	{name: "a file is sourced before the assignment", file: "a.sh", places: 1, text: `
source /etc/node.env
PODS=x
start() { kubelet --max-pods=$PODS; } #!invalid-value
`},
}
