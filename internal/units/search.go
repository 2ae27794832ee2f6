package units

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/rootfs"
)

// searchPath is where the system's manager looks for units, the strongest first.
var searchPath = [...]string{
	"etc/systemd/system.control",
	"run/systemd/system.control",
	"run/systemd/transient",
	"run/systemd/generator.early",
	"etc/systemd/system",
	"etc/systemd/system.attached",
	"run/systemd/system",
	"run/systemd/system.attached",
	"run/systemd/generator",
	"usr/local/lib/systemd/system",
	"lib/systemd/system",
	"usr/lib/systemd/system",
	"run/systemd/generator.late",
}

// A unitIndex is what the search path holds.
type unitIndex struct {
	dirs    []string              // those that exist, without links
	files   map[unitName]string   // the strongest file for each name
	aliases map[unitName]unitName // or the name that it links to
	dropIns map[string]bool       // the path of each NAME.d
}

func (s *service) indexUnits() *unitIndex {
	x := &unitIndex{files: map[unitName]string{}, aliases: map[unitName]unitName{}, dropIns: map[string]bool{}}
	var listings [][]fs.DirEntry
	for _, dir := range searchPath {
		dir, entries, err := s.root.List(dir)
		if err != nil {
			s.noteFile(dir, "the directory", err)
		}
		if len(entries) > 0 && !slices.Contains(x.dirs, dir) {
			x.dirs, listings = append(x.dirs, dir), append(listings, entries)
		}
	}
	for i, dir := range x.dirs {
		for _, e := range listings[i] {
			if strings.HasSuffix(e.Name(), "service.d") {
				x.dropIns[dir+"/"+e.Name()] = true
			} else if name, ok := parseUnitName(e.Name()); ok && !x.has(name) {
				x.add(s.root, name, dir, e)
			}
		}
	}
	return x
}

func (x *unitIndex) has(name unitName) bool {
	_, alias := x.aliases[name]
	return alias || x.files[name] != ""
}

// add records an entry of dir. A link into the search path is only another name
// for a unit: what it points at is then sought afresh.
func (x *unitIndex) add(root *rootfs.Root, name unitName, dir string, e fs.DirEntry) {
	file := dir + "/" + e.Name()
	if e.Type() != fs.ModeSymlink {
		if e.Type().IsRegular() {
			x.files[name] = file
		}
		return
	}
	if target, ok := root.LinkTarget(file); ok {
		if !path.IsAbs(target) {
			target = "/" + dir + "/" + target
		}
		parent, base := path.Split(target)
		resolved, _, err := root.Resolve(parent)
		if err != nil {
			resolved = path.Clean(parent)[1:]
		}
		within := func(dir string) bool { return strings.HasPrefix(resolved+"/", dir+"/") }
		if slices.ContainsFunc(x.dirs, within) || slices.ContainsFunc(searchPath[:], within) {
			if other, ok := parseUnitName(base); ok && name.mayAlias(other) {
				x.aliases[name] = other
			}
			return
		}
	}
	x.files[name] = file
}

// find returns the main file of a unit and its proper name.
func (x *unitIndex) find(name unitName) (file string, proper unitName, err error) {
	const maxAliases = 8 // as in systemd
	instance := name.instance
	for range maxAliases {
		if !x.has(name) {
			name = name.template()
		}
		other, alias := x.aliases[name]
		switch {
		case alias:
			name = other
		case x.has(name):
			return x.files[name], name.with(instance), nil
		default:
			return "", name, fs.ErrNotExist
		}
	}
	return "", name, rootfs.ErrLoop
}

// dropInDirs returns the folders of drop-ins for a unit, the strongest first:
// those of its proper name, of each other name, and of all services.
func (x *unitIndex) dropInDirs(root *rootfs.Root, proper unitName) []string {
	var others []unitName
	for alias := range x.aliases {
		alias = alias.with(proper.instance)
		if _, name, err := x.find(alias); err == nil && name == proper && alias != proper {
			others = append(others, alias)
		}
	}
	slices.SortFunc(others, func(a, b unitName) int { return strings.Compare(a.String(), b.String()) })

	var dirs []string
	taken := map[string]bool{}
	add := func(names []string) {
		root.Spend(len(names))
		for _, dir := range x.dirs {
			for _, name := range names {
				if dir := dir + "/" + name; x.dropIns[dir] && !taken[dir] {
					dirs, taken[dir] = append(dirs, dir), true
				}
			}
		}
	}
	add(proper.dropInDirs(nil))
	for _, name := range others {
		if !root.Exhausted() {
			add(name.dropInDirs(nil))
		}
	}
	add([]string{"service.d"})
	return dirs
}

// findDropIns returns the drop-ins in dirs, in the order in which they apply.
// That is by file name alone, and of two with one name only the stronger counts.
func (s *service) findDropIns(dirs []string) []string {
	byName := map[string]string{}
	for _, dir := range dirs {
		if isIgnoredLink(s.root, dir) {
			s.fail(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: kubeletargs.Source{File: dir}, Cause: "systemd ignores a drop-in directory that is a relative symbolic link"})
			continue
		}
		dir, entries, err := s.root.List(dir)
		if err != nil {
			s.noteFile(dir, "the directory", err)
		}
		for _, e := range entries {
			file, stronger := dir+"/"+e.Name(), byName[e.Name()]
			unused := kubeletargs.Problem{Code: kubeletargs.Unused, Source: kubeletargs.Source{File: file}}
			switch {
			case e.Name()[0] == '.':
			case !strings.HasSuffix(e.Name(), ".conf"):
				unused.Cause = `systemd reads only drop-ins whose names end in ".conf"`
				s.warn(unused)
			case stronger == "":
				byName[e.Name()] = file
			case file != stronger && file != "usr/"+stronger: // one file, if /lib is a link that we cannot see
				unused.Cause = "this drop-in is masked by " + report.Clip(stronger)
				s.warn(unused)
			}
		}
	}
	var files []string
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		files = append(files, byName[name])
	}
	return files
}

// isIgnoredLink reports whether dir is a sound link that systemd does not take
// for a folder, since it follows it from the root, and not from where the link is.
func isIgnoredLink(root *rootfs.Root, dir string) bool {
	target, ok := root.LinkTarget(dir)
	if !ok || path.IsAbs(target) {
		return false
	}
	_, _, err := root.Resolve(dir)
	_, fromRoot, _ := root.Resolve(target)
	return err == nil && !fromRoot.IsDir()
}
