package shellquote_test

import (
	"fmt"
	"log"

	"github.com/kubeletargs/kubeletargs/shellquote"
)

func ExampleJoin() {
	line, err := shellquote.Join([]string{"kubelet", "--node-labels=tier=web", "--allowed-unsafe-sysctls=kernel.shm*,net.*"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(line)
	// Output: kubelet --node-labels=tier=web '--allowed-unsafe-sysctls=kernel.shm*,net.*'
}

// Quoting nests: a whole line can be one word of another.
func ExampleQuote() {
	line, _ := shellquote.Join([]string{"kubelet", "--eviction-hard=memory.available<5%"})
	word, _ := shellquote.Quote(line)
	fmt.Println("sh -c", word)
	// Output: sh -c 'kubelet '\''--eviction-hard=memory.available<5%'\'''
}

func ExampleSplit() {
	argv, _ := shellquote.Split(`
		--node-labels="a=b" --eviction-hard='memory.available<5%' \
		--v=2 # for now`)
	fmt.Printf("%q\n", argv)

	_, err := shellquote.Split(`--node-ip=$IP --eviction-hard=memory.available<5%`)
	fmt.Println(err)
	// Output:
	// ["--node-labels=a=b" "--eviction-hard=memory.available<5%" "--v=2"]
	// line 1: "$" at byte 10 starts an expansion; put it in single quotes if it is only text
	// line 1: "<" at byte 46 is a shell operator; put it in single quotes if it is only text
}
