package main

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
)

const (
	accessList   = "system.posix_acl_access"
	maxAttribute = 64 << 10 // of a value, and of the list of names
)

// keepAttributes gives a file the extended attributes of the old one that it will replace.
func keepAttributes(file, old string, withAccessList bool) error {
	want, err := readAttributes(old)
	if err != nil {
		return err
	}
	has, err := readAttributes(file)
	if err != nil {
		return err
	}
	// A new file inherits its folder's default list, which may let in more people.
	if _, inherits := has[accessList]; inherits {
		if err := syscall.Removexattr(file, accessList); err != nil {
			return fmt.Errorf("%s: %w", accessList, err)
		}
	}
	for name, value := range want {
		isOfContent := name == "security.ima" || name == "security.evm" // hashes, which the kernel makes anew
		if inherited, ok := has[name]; ok && inherited == value || isOfContent || name == accessList {
			continue
		}
		if err := setAttribute(file, name, value); err != nil {
			return err
		}
	}
	// This one comes last, since it may take away the right to set the others.
	if list, ok := want[accessList]; ok && withAccessList {
		return setAttribute(file, accessList, list)
	}
	return nil
}

func setAttribute(file, name, value string) error {
	if err := syscall.Setxattr(file, name, []byte(value), 0); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func readAttributes(file string) (map[string]string, error) {
	buffer := make([]byte, maxAttribute)
	size, err := syscall.Listxattr(file, buffer)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	attributes := map[string]string{}
	for name := range strings.FieldsFuncSeq(string(buffer[:size]), func(r rune) bool { return r == 0 }) {
		size, err := syscall.Getxattr(file, name, buffer)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		attributes[name] = string(buffer[:size])
	}
	return attributes, nil
}
