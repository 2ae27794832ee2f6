package systemd_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/kubeletargs/kubeletargs/systemd"
)

func ExampleExecStart() {
	line, err := systemd.ExecStart([]string{"/usr/bin/kubelet", "--eviction-hard=memory.available<5%", "--root-dir=/mnt/big disk"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(line)
	// Output: ExecStart=/usr/bin/kubelet --eviction-hard=memory.available<5%% "--root-dir=/mnt/big disk"
}

func ExampleEnvironment() {
	line, err := systemd.Environment("KUBELET_EXTRA_ARGS", []string{"--eviction-hard=memory.available<5%", "--root-dir=/mnt/big disk"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(line)
	// Output: Environment="KUBELET_EXTRA_ARGS=--eviction-hard=memory.available<5%% '--root-dir=/mnt/big disk'"
}

func ExampleEnvironmentFile() {
	line, err := systemd.EnvironmentFile("KUBELET_EXTRA_ARGS", []string{"--eviction-hard=memory.available<5%", "--root-dir=/mnt/big disk"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(line)
	// Output: KUBELET_EXTRA_ARGS="--eviction-hard=memory.available<5% '--root-dir=/mnt/big disk'"
}

func ExampleEnvironmentWords() {
	words, err := systemd.EnvironmentWords([]string{"--v=2", "--root-dir=/mnt/Bob's"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("Environment='KUBELET_EXTRA_ARGS=" + words + "'")
	// Output: Environment='KUBELET_EXTRA_ARGS=--v=2 "--root-dir=/mnt/Bob\x27s"'
}

func ExampleEnvironmentFileWord() {
	word, err := systemd.EnvironmentFileWord("--root-dir=/mnt/big disk")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("NODEADM_KUBELET_ARGS=--v=2 " + word)
	// Output: NODEADM_KUBELET_ARGS=--v=2 "--root-dir=/mnt/big disk"
}

func ExampleParseExecStart() {
	words, err := systemd.ParseExecStart(`[Service]
Environment="ARGS=--v=2 --max-pods=50"
ExecStart=/usr/bin/kubelet $ARGS \
  "--root-dir=/mnt/big disk"
`)
	if err != nil {
		fmt.Println(err)
	}
	for _, w := range words {
		fmt.Println(w.Line, w.Text)
	}
	// Output:
	// 3 /usr/bin/kubelet
	// 2 --v=2
	// 2 --max-pods=50
	// 4 --root-dir=/mnt/big disk
}

func ExampleParseEnvironment() {
	_, err := systemd.ParseEnvironment("ARGS", `Environment="ARGS=--provider-id=x://a%20b"`)
	fmt.Println(err)
	// Output: line 1: "%2" is not a specifier (a percent sign is written "%%"), so systemd drops the assignment of ARGS
}

func ExampleParseEnvironmentFile() {
	words, err := systemd.ParseEnvironmentFile("ARGS", "# ours\nARGS=--v=2 --node-labels=\"tier=web\"\n")
	if err != nil {
		fmt.Println(err)
	}
	for _, w := range words {
		fmt.Println(w.Line, w.Text)
	}
	// Output:
	// 2 --v=2
	// 2 --node-labels=tier=web
}

func ExampleEditEnvironmentFile() {
	text, err := systemd.EditEnvironmentFile("# ours\nARGS=--v=2\nOTHER = 'kept'\n", "ARGS", []string{"--v=4", "--max-pods=50"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
	// Output:
	// # ours
	// ARGS="--v=4 --max-pods=50"
	// OTHER = 'kept'
}

func ExampleResolve() {
	node := fstest.MapFS{ // or os.DirFS("/")
		"usr/lib/systemd/system/kubelet.service": {Data: []byte("[Service]\nEnvironmentFile=-/etc/default/kubelet\nExecStart=/usr/bin/kubelet $ARGS\n")},
		"etc/default/kubelet":                    {Data: []byte("ARGS=--v=2\nexport ARGS=--max-pods=50\n")},
	}
	words, problems := systemd.Resolve(node, "kubelet.service")
	for _, w := range words {
		fmt.Printf("%s:%d: %s\n", w.File, w.Line, w.Text)
	}
	fmt.Println(problems)
	// Output:
	// usr/lib/systemd/system/kubelet.service:3: /usr/bin/kubelet
	// etc/default/kubelet:1: --v=2
	// etc/default/kubelet:2: systemd ignores this line, meant for ARGS: "export" is for shells, and an environment file has only NAME=value
}
