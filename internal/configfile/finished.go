package configfile

import (
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// Finished returns the configuration that a running kubelet serves at /configz. It stands for a main
// file, but kubelet has already applied its defaults, drop-ins and flags to it.
func Finished(root document.Node) File {
	f := Embedded(root)
	f.embedded, f.finished = false, true
	return f
}

// AreFinished reports whether the main file is one of [Finished].
func (f *Files) AreFinished() bool { return f.Main != nil && f.Main.finished }

// IsWholeAnswer reports whether a tree is all of what /configz serves, and not a few fields that
// someone picked from it. Every known release writes these fields, which lie at its start, middle and end.
func IsWholeAnswer(root document.Node) bool {
	for _, key := range [...]string{"enableServer", "syncFrequency", "cpuCFSQuotaPeriod", "containerRuntimeEndpoint"} {
		if root.Peek(key).Kind != document.Scalar {
			return false
		}
	}
	return true
}

// finish takes the place of the defaults for a finished configuration, in which a zero is a zero.
// A field that it lacks is empty if that is why kubelet left it out, and is otherwise unknown.
func (c *Config) finish() {
	isWhole := IsWholeAnswer(c.in.Main.Root)
	for s := range kubelet.WithFields("") {
		f := s.Field(c.in.Release)
		if f == nil || c.Lookup(s) != nil {
			continue
		}
		v := c.entry(s)
		v.Default = true
		switch {
		case isWhole && f.Default == "":
			v.Node = fromText(f, "")
		case isWhole && f.Traits.Has(kubelet.OmittedIfZero) && !isNewerThanOldest(s):
			v.Node = zero(f.Type)
		default:
			v.Unknown = true
		}
	}
}

// isNewerThanOldest reports whether an answer may lack a field only because its kubelet is too old to have it.
func isNewerThanOldest(s kubelet.Setting) bool { return s.FieldSpan().Since > kubelet.Oldest }
