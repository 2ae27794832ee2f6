//go:build windows

// Service stands in for kubelet as a Windows service, and records the arguments that it gets.
//
// Under the name start.exe, it instead starts one service for each command line in
// lines.json, and prints what each recorded.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/svc"
	"golang.org/x/sys/windows/svc/mgr"
)

func main() {
	var err error
	if filepath.Base(os.Args[0]) == "start.exe" {
		err = startAll()
	} else {
		err = svc.Run("", recorder{})
	}
	if err != nil {
		log.Fatal(err)
	}
}

func recordOf(service string) string { return `C:\k\` + service + ".json" }

type recorder struct{}

// Execute gets the service's name. The command line's arguments are in os.Args, where kubelet reads them too.
func (recorder) Execute(names []string, _ <-chan svc.ChangeRequest, status chan<- svc.Status) (bool, uint32) {
	data, _ := json.Marshal(os.Args[1:]) // strings cannot fail
	if err := os.WriteFile(recordOf(names[0]), data, 0o600); err != nil {
		return true, 1
	}
	status <- svc.Status{State: svc.Running}
	return false, 0
}

func startAll() error {
	data, err := os.ReadFile("lines.json")
	if err != nil {
		return err
	}
	var lines []string
	if err := json.Unmarshal(data, &lines); err != nil {
		return err
	}
	manager, err := mgr.Connect()
	if err != nil {
		return err
	}
	records := make([]json.RawMessage, len(lines))
	for i, line := range lines {
		if records[i], err = start(manager, fmt.Sprint("kubelet", i), line); err != nil {
			return fmt.Errorf("%q: %w", line, err)
		}
	}
	return json.NewEncoder(os.Stdout).Encode(records)
}

// start does as New-Service and Start-Service do. Package mgr's own function would quote the line.
func start(manager *mgr.Mgr, name, line string) (json.RawMessage, error) {
	service, err := windows.CreateService(manager.Handle, windows.StringToUTF16Ptr(name), nil,
		windows.SERVICE_ALL_ACCESS, windows.SERVICE_WIN32_OWN_PROCESS, windows.SERVICE_DEMAND_START,
		windows.SERVICE_ERROR_NORMAL, windows.StringToUTF16Ptr(line), nil, nil, nil, nil, nil)
	if err != nil {
		return nil, err
	}
	defer windows.CloseServiceHandle(service)

	// This also fails if the service is quick to end, so only a missing record counts.
	startErr := windows.StartService(service, 0, nil)
	for errors.Is(startErr, windows.ERROR_SERVICE_DATABASE_LOCKED) { // while the machine starts its own services
		time.Sleep(100 * time.Millisecond)
		startErr = windows.StartService(service, 0, nil)
	}
	for range 500 {
		if record, _ := os.ReadFile(recordOf(name)); json.Valid(record) {
			return record, nil
		}
		time.Sleep(10 * time.Millisecond)
	}
	return nil, fmt.Errorf("the service recorded nothing; starting it gave: %v", startErr)
}
