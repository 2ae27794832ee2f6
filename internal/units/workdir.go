package units

import (
	"io/fs"
	"path"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/rootfs"
)

// WorkingDirectory returns the folder in which a service of root's starts (systemd's
// config_parse_working_directory). A specifier whose value is not known stays as it is.
func WorkingDirectory(root fs.FS, unit string) string {
	s := newService()
	s.root = rootfs.New(root)
	s.load(unit)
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
