package k3s

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// options are what the user gives k3s or RKE2, as far as that bears on kubelet. K3s turns each key of
// its config files into the option of the same name, and puts those before its command line.
type options struct {
	product Product
	text    source.Text // whose placeholders the values may have
	values  map[string]*value
	// discarded holds the options whose values k3s reads, and which something else then keeps from kubelet.
	discarded map[string]bool
	// isTemplate says that lines may yet be written into the files.
	isTemplate bool

	problems, clashes report.Report
}

// A value is that of one option.
type value struct {
	items   []kubeletargs.Word // none is blank
	at      kubeletargs.Source
	extends bool // each file gave it as key+

	// blank is the place of a key with nothing after it, of which k3s makes one empty item. It is nil if there is none.
	blank *kubeletargs.Source
	// isNull says that the value is no more than YAML's null, which a later key+ replaces.
	isNull bool
}

func newOptions(p Product, t source.Text) *options {
	return &options{product: p, text: t, values: map[string]*value{}, discarded: map[string]bool{}}
}

// readFile reads a config.yaml, or the next file of its config.yaml.d.
func (o *options) readFile(file document.Node) {
	if !file.Is(&o.problems, document.Map, document.Null) {
		return
	}
	for field := range file.Fields(&o.problems) {
		switch {
		case isRead(field.Key):
			o.readKey(field)
		case !isKey(field.Key):
			checkUnknownKey(field, &o.problems)
		}
	}
}

// readKey follows k3s's readConfigFile: a key replaces its earlier value unless it ends in "+".
func (o *options) readKey(field document.Node) {
	key, appends := strings.CutSuffix(field.Key, "+")
	v := o.values[key]
	if v != nil && !appends && len(v.items) > 0 && isKubeletKey(key) {
		p := installer.Dropped(v.at, "a later "+key+" replaces this value; to add to it, write "+key+"+ there")
		p.Code, p.Warning = kubeletargs.Unused, true
		o.clashes.Add(p)
	}
	isNull := field.Kind == document.Null
	switch {
	case v == nil || !appends:
		v = &value{at: field.Source, extends: appends, isNull: isNull}
		o.values[key] = v
	case v.isNull:
		v.at, v.blank, v.isNull = field.Source, nil, false
	}

	switch {
	case isNull && !v.isNull: // it adds nothing
	case isNull, field.Kind == document.Scalar && strings.TrimSpace(field.Text) == "":
		v.blank = &field.Source
	default:
		for _, item := range o.itemsOf(key, field) {
			o.addItem(key, item)
		}
	}
}

// itemsOf returns the items of a list, or a single value as one item.
func (o *options) itemsOf(key string, field document.Node) []kubeletargs.Word {
	switch name := strings.TrimSuffix(key, "+"); {
	case field.Open && (name == Labels || name == Taints):
		o.problems.Add(report.StandsFor(field.Source, "a whole list"))
		return nil
	case field.Kind == document.Scalar:
		return []kubeletargs.Word{{Text: field.Text, Source: field.Source}}
	case isKubeletKey(key), derivedFlags[key] != "" && field.Kind == document.List:
		return installer.StringsIn(field, &o.problems)
	}
	return installer.StringsIn(field, new(report.Report)) // k3s's other options are not ours to judge
}

// addItem gives an option once more.
func (o *options) addItem(key string, item kubeletargs.Word) {
	v := o.values[key]
	if v == nil {
		v = &value{at: item.Source}
		o.values[key] = v
	}
	item.Text = strings.TrimSpace(item.Text) // as convert.ToString and urfave/cli's StringSlice do
	switch {
	case item.Text != "":
		v.items = append(v.items, item)
	case isKubeletKey(key):
		o.problems.Add(kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: item.Source, Cause: "the item is blank"})
	}
}

// items returns those of an option, or none if it was not given.
func (o *options) items(key string) []kubeletargs.Word {
	if v := o.values[key]; v != nil {
		return v.items
	}
	return nil
}

// last returns the value of an option that takes one, of which the last counts.
func (o *options) last(key string) kubeletargs.Word {
	if items := o.items(key); items != nil {
		return items[len(items)-1]
	}
	return kubeletargs.Word{}
}

// isOn reports whether a boolean option is true, to YAML 1.1 or to Go's package flag.
func (o *options) isOn(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "y", "t", "1"}, strings.ToLower(o.last(key).Text))
}

// hasServiceLB reports whether the cluster may have the load balancer that k3s allows its sysctls for.
func (o *options) hasServiceLB() bool {
	if o.product == RKE2 {
		return o.isOn("enable-servicelb")
	}
	isServiceLB := func(name string) bool { return strings.TrimSpace(name) == "servicelb" }
	return !slices.ContainsFunc(strings.Split(installer.JoinTexts(o.items("disable")), ","), isServiceLB)
}

func (o *options) dataDir() string { return cmp.Or(o.last("data-dir").Text, o.product.dataDir()) }

func (o *options) dropInFolder() string {
	if o.text.Mask().Hides(o.dataDir()) {
		return o.product.dataDir() + dropInFolder
	}
	return strings.TrimSuffix(o.dataDir(), "/") + dropInFolder
}

// extends reports whether an option of kubelet's adds to files that were not read.
func (o *options) extends(key string) bool { return o.values[key] != nil && o.values[key].extends }
