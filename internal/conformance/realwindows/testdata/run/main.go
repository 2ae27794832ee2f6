//go:build windows

// Run runs each command line in lines.json as it stands, and prints what each wrote.
package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"syscall"
)

func main() {
	data, err := os.ReadFile("lines.json")
	if err != nil {
		log.Fatal(err)
	}
	var lines []string
	if err := json.Unmarshal(data, &lines); err != nil {
		log.Fatal(err)
	}
	logs := make([]string, len(lines))
	for i, line := range lines {
		kubelet := exec.Command(`C:\k\kubelet.exe`)
		kubelet.SysProcAttr = &syscall.SysProcAttr{CmdLine: line}
		output, err := kubelet.CombinedOutput()
		if kubelet.ProcessState == nil {
			log.Fatal(err)
		}
		logs[i] = string(output)
	}
	if err := json.NewEncoder(os.Stdout).Encode(logs); err != nil {
		log.Fatal(err)
	}
}
