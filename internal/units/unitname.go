package units

import (
	"io/fs"
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/rootfs"
)

const serviceSuffix = ".service"

// A unitName is prefix.service, the template prefix@.service, or its instance
// prefix@instance.service.
type unitName struct {
	prefix    string
	templated bool
	instance  string
}

func parseUnitName(s string) (unitName, bool) {
	stem, ok := strings.CutSuffix(s, serviceSuffix)
	for i := 0; ok && i < len(stem); i++ {
		ok = chars.Name.Has(stem[i]) || strings.ContainsAny(stem[i:i+1], `:\@`)
	}
	prefix, instance, templated := strings.Cut(stem, "@")
	return unitName{prefix, templated, instance}, ok && prefix != "" && len(s) <= rootfs.MaxFileName
}

func (n unitName) String() string {
	if n.templated {
		return n.prefix + "@" + n.instance + serviceSuffix
	}
	return n.prefix + serviceSuffix
}

func (n unitName) template() unitName { return unitName{prefix: n.prefix, templated: n.templated} }

// with returns the given instance of n, if n is a template, and otherwise n.
func (n unitName) with(instance string) unitName {
	if n.templated && n.instance == "" {
		n.instance = instance
	}
	return n
}

// mayAlias reports whether a link named n may give another name to target.
func (n unitName) mayAlias(target unitName) bool {
	return n != target && n.templated == target.templated && (target.instance == "" || target.instance == n.instance)
}

// dropInDirs appends the folders whose drop-ins apply to n, the strongest
// first: a-b.service.d, then a-.service.d, with those of a template between.
func (n unitName) dropInDirs(dirs []string) []string {
	for {
		dirs = append(dirs, n.String()+".d")
		if n.instance != "" {
			dirs = n.template().dropInDirs(dirs)
		}
		dash := strings.LastIndexByte(n.prefix[:len(n.prefix)-1], '-')
		if dash <= 0 {
			return dirs
		}
		n = unitName{prefix: n.prefix[:dash+1], templated: n.instance != "", instance: n.instance}
	}
}

// path returns the path that n stands for, as %f does.
func (n unitName) path() (string, bool) {
	escaped := n.prefix
	if n.templated {
		escaped = n.instance
	}
	if escaped == "-" {
		return "/", true
	}
	path, ok := unescapeUnitName(escaped)
	return "/" + path, ok && path != "." && fs.ValidPath(path)
}

// unescapeUnitName undoes systemd-escape.
func unescapeUnitName(s string) (string, bool) {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '-':
			b.WriteByte('/')
		case '\\':
			decoded, size, ok := unescapeC(s[i+1:])
			if !ok || s[i+1] != 'x' {
				return "", false
			}
			b.WriteString(decoded)
			i += size
		default:
			b.WriteByte(s[i])
		}
	}
	return b.String(), true
}
