package units

import (
	"io/fs"
	"path"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/rootfs"
)

// WorkingDirectory returns the folder in which a service of root's starts (systemd's
// config_parse_working_directory). A specifier whose value is not known stays as it is.
func WorkingDirectory(root fs.FS, unit string) string {
	s := loaded(root, unit)
	folder := "/"
	for _, st := range s.settings() {
		if st.key != "WorkingDirectory" || st.ignored != "" {
			continue
		}
		written, _ := s.specify(st.text, word{text: st.slice(st.value, len(st.s)), start: st.value, end: len(st.s)})
		switch value := strings.TrimPrefix(written.s, "-"); { // "-" allows the folder to be missing
		case value == "":
			folder = "/"
		case value == "~":
			folder = "/root"
		case path.IsAbs(value):
			folder = value
		}
	}
	return folder
}

// Sets reports whether a service sets a variable, or passes it on from systemd's own environment.
func Sets(root fs.FS, unit, name string) bool {
	s := loaded(root, unit)
	s.readEnvironment()
	return s.vars[name] != nil || s.passed[name]
}

// Getenv returns the value that a service's files give a variable, with its place. It is empty if they give none.
func Getenv(root fs.FS, unit, name string) kubeletargs.Word {
	s := loaded(root, unit)
	s.readEnvironment()
	v := s.vars[name]
	if v == nil {
		return kubeletargs.Word{}
	}
	return kubeletargs.Word{Text: v.value.s, Source: v.in.source(v.start)}
}

// Exists reports whether a machine has a service that is not masked.
func Exists(root fs.FS, unit string) bool { return loaded(root, unit).files != nil }

// loaded returns a service with its unit's files.
func loaded(root fs.FS, unit string) *service {
	s := newService()
	s.root = rootfs.New(root)
	s.load(unit)
	return s
}
