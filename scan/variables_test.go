package scan_test

// In each script, "x" is no number of pods, and so an error where it is surely the value. Where it only may be, the value is unknown.
var variableCases = []scanCase{
	{name: "a function uses what is set again later", file: "a.sh", places: 1, text: `
PODS=""
start() { kubelet --max-pods=$PODS; }
PODS=110
start
`},
	{name: "a function uses what is set only later", file: "a.sh", places: 1, text: `
start() { kubelet --max-pods=$PODS; }
PODS=x
start
`},
	{name: "a function's default, and a value after the call", file: "a.sh", places: 1, text: `
start() { kubelet --max-pods=${PODS:-x}; } #!invalid-value
start
PODS=110
`},
	{name: "a variable is used for another program after the call", file: "a.sh", places: 1, text: `
start() { kubelet --max-pods=$A; }
A=110
start
A=x
mysql -p$A
`},
	{name: "a function is called by another", file: "a.sh", places: 1, text: `
start() { kubelet --max-pods=$PODS; }
main() { start; main; }
PODS=x
main
`},
	{name: "the caller sets the variable", file: "a.sh", places: 1, text: `
start() { kubelet --max-pods=$PODS; }
main() { PODS=110; start; }
PODS=x
main
`},
	{name: "the call sets the variable", file: "a.sh", places: 1, text: `
start() { kubelet --max-pods=$PODS; }
PODS=x
PODS=110 start
`},
	{name: "a function uses a fault that is set again later", file: "a.sh", places: 1, text: `
PODS=110
start() { kubelet --max-pods=$PODS; }
PODS=x
start
`},
	{name: "a function gives its own default", file: "a.sh", places: 1, text: `
start() { PODS=${PODS:-x}; kubelet --max-pods=$PODS; } #!invalid-value
`},
	{name: "a function's default for what a later condition sets", file: "a.sh", places: 1, text: `
start() { kubelet --max-pods=${PODS:-x}; } #!invalid-value
if [ -n "$1" ]; then PODS=$1; fi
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
	{name: "a function sets a fault that is used later", file: "a.sh", places: 1, text: `
choose() { PODS=x; }
choose
kubelet --max-pods=$PODS
`},
	{name: "a function sets a fault that another uses", file: "a.sh", places: 1, text: `
choose() { export PODS=x; }
start() { kubelet --max-pods=$PODS; }
choose
start
`},
	{name: "the caller's local variable is a fault", file: "a.sh", places: 1, text: `
start() { kubelet --max-pods=$PODS; }
main() { local PODS=x; start; }
main
`},
	{name: "the call sets a fault", file: "a.sh", places: 1, text: `
start() { kubelet --max-pods=$PODS; }
PODS=x start
`},
	{name: "a local variable ends with its function", file: "a.sh", places: 1, text: `
choose() { local PODS=x; }
PODS=110
choose
kubelet --max-pods=$PODS
`},
	{name: "a local variable of a call in a condition", file: "a.sh", places: 1, text: `
choose() { local PODS=110; }
PODS=x
choose || exit 1
kubelet --max-pods=$PODS
`},
	{name: "a program's argument that names a function", file: "a.sh", places: 1, text: `
start() { PODS=x; }
PODS=110
systemctl start containerd
kubelet --max-pods=$PODS
`},
	{name: "a function in a subshell sets nothing", file: "a.sh", places: 1, text: `
choose() ( PODS=x )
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
	{name: "a sound value, and a sourced file", file: "a.sh", places: 1, text: `
PODS=110
. /etc/os-release
kubelet --max-pods=$PODS
`},
	{name: "a default, and a sourced file", file: "a.sh", places: 1, text: `
PODS=110
source a
kubelet --max-pods=${PODS:-x}
`},
	{name: "a function that is never called", file: "a.sh", places: 1, text: `
choose() { PODS=110; }
PODS=x
kubelet --max-pods=$PODS #!invalid-value
`},
	{name: "a function calls another", file: "a.sh", places: 1, text: `
choose() { PODS=110; }
main() { PODS=""; choose; kubelet --max-pods=$PODS; }
`},
	{name: "a function sources a file", file: "a.sh", places: 1, text: `
load() { source a; }
PODS=""
load
kubelet --max-pods=$PODS
`},
	{name: "a local variable hides another", file: "a.sh", places: 1, text: `
PODS=x
main() { local PODS; kubelet --max-pods=$PODS; }
`},
	{name: "a function reads the variable", file: "a.sh", places: 1, text: `
PODS=x
main() { read -r PODS; kubelet --max-pods=$PODS; }
`},
	{name: "a loop sets the variable", file: "a.sh", places: 1, text: `
PODS=x
for PODS in 1; do kubelet --max-pods=$PODS; done
`},
	{name: "printf sets the variable", file: "a.sh", places: 1, text: `
PODS=x
printf -v PODS 1
kubelet --max-pods=$PODS
`},
	{name: "arithmetic sets the variable", file: "a.sh", places: 1, text: `
PODS=x
(( PODS = 1 ))
kubelet --max-pods=$PODS
`},
	{name: "an expansion sets the variable", file: "a.sh", places: 1, text: `
PODS=
: ${PODS:=1}
kubelet --max-pods=$PODS
`},
	{name: "an exported variable", file: "a.sh", places: 1, text: `
PODS=x
export PODS
kubelet --max-pods=$PODS #!invalid-value
`},
}
