package k3s

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/rootfs"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/source"
	"github.com/kubeletargs/kubeletargs/internal/units"
)

// A node is a machine that runs k3s or RKE2.
type node struct {
	fsys    fs.FS
	root    *rootfs.Root
	product Product
	unit    string // or "" if it has only config files, as under OpenRC
}

// readNode reads the unit of k3s or RKE2 together with its config files, and the files that it gives kubelet.
func readNode(fsys fs.FS) (installer.Node, bool) {
	n, ok := findNode(fsys)
	if !ok {
		return installer.Node{}, false
	}
	args, problems := n.arguments()
	getenv := func(name string) kubeletargs.Word { return units.Getenv(fsys, n.unit, name) }

	commandLine := n.newOptions()
	commandLine.readArguments(args, false)
	configFile := "/" + n.product.configFile()
	for _, name := range []string{commandLine.last("config").Text, getenv(n.product.variable("CONFIG_FILE")).Text} {
		if name != "" { // the variable beats the option, in findConfigFileFlag
			configFile = name
		}
	}

	o := n.newOptions()
	for _, file := range n.readConfigs(configFile, &o.problems) {
		o.readFile(file)
	}
	for _, v := range o.values {
		v.extends = false // no earlier file is left
	}
	o.readArguments(args, false)
	o.readEnvironment(getenv)

	files, isNewer := n.kubeletsFiles(o)
	if isNewer {
		o.yieldTo(files.DropIns)
	}
	isUnseen := func(p kubeletargs.Problem) bool { return p.Code == kubeletargs.Unresolved }
	reading := o.reading(!slices.ContainsFunc(slices.Concat(problems, o.problems.Problems()), isUnseen))
	for i := range reading.Dated {
		reading.Dated[i].Warning = !isNewer
	}
	reading.Problems = append(problems, reading.Problems...)
	return installer.Node{Reading: reading, Files: func(setting.Set) configfile.Files { return files }}, true
}

// findNode looks for a unit that is enabled, then for any, and then for config files. RKE2
// installs a unit for each role, and k3s's install.sh names its one by the role or by INSTALL_K3S_NAME.
func findNode(fsys fs.FS) (node, bool) {
	root := rootfs.New(fsys)
	var found []node
	names, _ := root.Glob("etc/systemd/system/k3s-*.service")
	usual := []string{"k3s.service", "k3s-agent.service", "rke2-server.service", "rke2-agent.service"}
	for _, name := range slices.Concat(usual, names) {
		n := node{fsys: fsys, root: root, product: K3s, unit: path.Base(name)}
		if strings.HasPrefix(n.unit, string(RKE2)) {
			n.product = RKE2
		}
		if units.Exists(fsys, n.unit) && (slices.Contains(usual, name) || n.runsProduct()) {
			found = append(found, n)
		}
	}
	_, wanted, _ := root.List("etc/systemd/system/multi-user.target.wants")
	for _, n := range found {
		if slices.ContainsFunc(wanted, func(link fs.DirEntry) bool { return link.Name() == n.unit }) {
			return n, true
		}
	}
	if found != nil {
		return found[0], true
	}
	for _, p := range [...]Product{K3s, RKE2} {
		if n := (node{fsys: fsys, root: root, product: p}); n.has(p.configFile()) || n.has(p.configFile()+".d") {
			return n, true
		}
	}
	return node{}, false
}

// newOptions returns options with no placeholders, since nothing is filled in on a node.
func (n node) newOptions() *options { return newOptions(n.product, source.Open(source.File{})[0]) }

func (n node) has(name string) bool {
	_, _, err := n.root.Resolve(name)
	return err == nil
}

func (n node) runsProduct() bool {
	args, _ := n.arguments()
	return startsNode(args)
}

// arguments returns those that systemd gives the product.
func (n node) arguments() ([]kubeletargs.Word, kubeletargs.Problems) {
	if n.unit == "" {
		cause := "the node has no unit for " + string(n.product) + ", so its command line was not judged"
		return nil, kubeletargs.Problems{report.NotJudged(kubeletargs.Source{File: n.product.configFile()}, cause)}
	}
	command, problems := units.Resolve(n.fsys, n.unit)
	if len(command) == 0 {
		return nil, problems
	}
	start, product := indexArguments(command)
	if product == either {
		cause := "the service runs a script or a program other than " + string(n.product) + ", so what kubelet gets cannot be known"
		return nil, append(problems, kubeletargs.Problem{Code: kubeletargs.Unresolved, Source: command[0].Source, Cause: cause})
	}
	return command[start:], problems
}

func (n node) absolute(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(units.WorkingDirectory(n.fsys, n.unit), name)
}

// readConfigs returns a config file and its drop-ins in order, as k3s's readConfigFile finds them. None need exist.
func (n node) readConfigs(name string, r *report.Report) []document.Node {
	if strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://") {
		r.Add(report.NotJudged(kubeletargs.Source{}, "the config file is at a URL, so it was not judged"))
		return nil
	}
	names := []string{n.absolute(name)}
	folder, entries, err := n.root.List(names[0] + ".d")
	if err != nil {
		r.Add(rootfs.Problem(kubeletargs.Source{File: folder}, "the directory", err))
	}
	for _, entry := range entries {
		if !entry.IsDir() && installer.IsDropIn(dropIns, entry.Name()) {
			names = append(names, path.Join(folder, entry.Name()))
		}
	}

	var files []document.Node
	for _, name := range names {
		resolved, content, err := n.root.Read(name)
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				r.Add(rootfs.Problem(kubeletargs.Source{File: strings.TrimPrefix(name, "/")}, "the config file", err))
			}
			continue
		}
		inFile := func(at kubeletargs.Source) kubeletargs.Source {
			return report.Within(kubeletargs.Source{File: resolved}, at)
		}
		file, err := document.ParseOneYAML(content)
		r.AddErr(err, kubeletargs.Source{File: resolved})
		files = append(files, file.Placed(inFile))
	}
	return files
}

// kubeletsFiles returns the user's config files for kubelet, and whether the node's k3s keeps drop-ins. That
// is taken to be so unless k3s has evidently run there and made no folder for them.
func (n node) kubeletsFiles(o *options) (files configfile.Files, isNewer bool) {
	var main, dir kubeletargs.Word
	for _, entry := range o.entries() {
		switch name, value, _ := installer.CutArgument(entry.Text); name {
		case "config":
			main = kubeletargs.Word{Text: value, Source: entry.Source}
		case "config-dir":
			dir = kubeletargs.Word{Text: value, Source: entry.Source}
		}
	}
	workDir := func() string { return n.absolute(".") }
	files = configfile.Read(n.fsys, main, dir, workDir)
	folder := n.absolute(o.dropInFolder())
	if !n.has(folder) && n.has(n.absolute(o.dataDir())+"/agent/kubelet.kubeconfig") {
		return files, false
	}

	// At each start, extractConfigArgs copies what the two flags name into the folder, unless it lies there.
	byName := map[string][]configfile.File{}
	if n.has(folder) {
		managed := configfile.Read(n.fsys, kubeletargs.Word{}, kubeletargs.Word{Text: folder}, workDir)
		resolved, _, _ := n.root.Resolve(folder)
		for _, file := range managed.DropIns {
			name, _, _ := strings.Cut(strings.TrimPrefix(file.Root.File, resolved+"/"), "/")
			byName[name] = append(byName[name], file)
		}
		files.Skipped = append(files.Skipped, managed.Skipped...)
	}
	delete(byName, "00-"+string(n.product)+"-defaults.conf") // which the preset stands for
	if files.Main != nil && !strings.HasPrefix(main.Text, folder) {
		files.Main.Folder = folder
		byName["10-cli-config.conf"] = []configfile.File{*files.Main}
	}
	if dir.Text != "" && !strings.HasPrefix(dir.Text, folder) {
		byName["20-cli-config-dir"] = files.DropIns
	}
	files.Main, files.DropIns = nil, nil
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		files.DropIns = append(files.DropIns, byName[name]...)
	}
	files.HasDir = files.HasDir || files.DropIns != nil
	return files, true
}

// fieldKeys holds the field for each option that newer k3s puts in its own drop-in.
var fieldKeys = map[string]kubelet.Setting{
	Taints: kubelet.RegisterWithTaints, ClusterDNS: kubelet.ClusterDNS, ClusterDomain: kubelet.ClusterDomain,
	"resolv-conf": kubelet.ResolvConf, ProtectKernel: kubelet.ProtectKernelDefaults, "v": kubelet.V,
}

// yieldTo drops the options whose fields the user's drop-ins replace.
func (o *options) yieldTo(dropIns []configfile.File) {
	for _, key := range slices.Sorted(maps.Keys(fieldKeys)) {
		field := fieldKeys[key].FieldPath()
		for _, file := range dropIns {
			given := file.Root.Get(strings.Split(field, ".")...)
			if given.Line == 0 || o.discarded[key] || o.items(key) == nil {
				continue
			}
			p := installer.Ignored(given.Source, "this field replaces the value of the option "+key)
			p.Field = field
			if key != Taints { // of which each is lost
				p.Code, p.Strict, p.Warning = kubeletargs.Unused, false, true
			}
			o.problems.Add(p)
			o.discarded[key] = true
		}
	}
}
