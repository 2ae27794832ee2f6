package windows_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/kubeletargs/kubeletargs/shellquote/windows"
)

func ExampleJoin() {
	line, _ := windows.Join([]string{`C:\Program Files\k\kubelet.exe`, "--v=2", `--root-dir=D:\my pods\`})
	fmt.Println(line)
	// Output: "C:\Program Files\k\kubelet.exe" --v=2 "--root-dir=D:\my pods\\"
}

func ExampleSplit() {
	argv, _ := windows.Split(`C:\k\kubelet.exe --resolv-conf="" --root-dir="D:\my pods"`)
	fmt.Printf("%#q\n", argv)
	// Output: [`C:\k\kubelet.exe` `--resolv-conf=` `--root-dir=D:\my pods`]
}

func ExampleLiteral() {
	for _, s := range []string{`it's $5`, "it’s $5"} {
		literal, _ := windows.Literal(s)
		fmt.Println(literal)
	}
	// Output:
	// 'it''s $5'
	// "it$([char]0x2019)s `$5"
}

// The two layers carry the arguments that Array refuses.
func ExampleLiteral_processStartInfo() {
	line, _ := windows.Join([]string{"kubelet", `--root-dir=D:\my pods\`, ""})
	literal, _ := windows.Literal(strings.TrimPrefix(line, "kubelet "))
	fmt.Println("$startInfo.Arguments =", literal)
	// Output: $startInfo.Arguments = '"--root-dir=D:\my pods\\" ""'
}

func ExampleParseLiteral() {
	text, err := windows.ParseLiteral(`'kubelet.exe --root-dir="D:\Ann''s pods"'`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(text)
	// Output: kubelet.exe --root-dir="D:\Ann's pods"
}

func ExampleArray() {
	array, _ := windows.Array([]string{"--v=2", "--eviction-hard=memory.available<5%"})
	fmt.Printf("$flags = %s\n& kubelet.exe @flags\n", array)
	// Output:
	// $flags = @('--v=2', '--eviction-hard=memory.available<5%')
	// & kubelet.exe @flags
}

func ExampleParseArray() {
	args, err := windows.ParseArray(`@(
		"--v=2" # for now
		'--node-labels=a=b', '--max-pods=50'
	)`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(args)
	// Output: [--v=2 --node-labels=a=b --max-pods=50]
}
