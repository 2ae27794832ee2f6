package configfile

import (
	"path"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// initial returns the value of a field that nothing has touched.
func (c *Config) initial(s kubelet.Setting) document.Node {
	f := s.Field(c.in.Release)
	if f != nil && c.in.Main == nil && c.in.HasDir && c.in.Flag != nil {
		if n := c.in.Flag(s); n.Kind != document.Null {
			return Decoded(s, c.in.Release, n)
		}
	}
	switch {
	case f == nil:
		return document.Node{}
	case s == kubelet.EvictionHard && c.in.Main != nil:
		return c.thresholds()
	case f.Traits.Has(kubelet.FileChanges) && c.in.Main == nil:
		return fromText(f, s.Flag(c.in.Release).Default)
	}
	return fieldDefault(f)
}

// fieldDefault returns what SetDefaults_KubeletConfiguration puts in a field that has no value.
func fieldDefault(f *kubelet.Field) document.Node {
	if f.Gate != "" {
		return fromText(f, "") // see setGatedDefaults
	}
	return fromText(f, f.Default)
}

func fromText(f *kubelet.Field, text string) document.Node {
	_, isList := f.Type.Item()
	switch {
	case text == "" && (f.Type != "string" || f.Traits.Has(kubelet.Pointer)):
		return document.Node{}
	case isList:
		return document.Strings(strings.Split(text, ","))
	case isBare(f.Type):
		return document.Literal(text)
	}
	return document.String(text)
}

func (c *Config) thresholds() document.Node {
	n := document.Object()
	for _, t := range &kubelet.DefaultThresholds {
		if t.Has(c.in.Release) && t.Windows == c.in.Windows {
			n.Children = append(n.Children, document.String(t.Amount).Named(t.Signal))
		}
	}
	return n
}

func isZero(t kubelet.FieldType, n document.Node) bool {
	if n.Kind == document.Scalar {
		return n.Text == zero(t).Text
	}
	return len(n.Children) == 0
}

// lacksValue reports whether kubelet takes v for a field that was left out.
func (c *Config) lacksValue(v *Value) bool {
	f := v.Setting.Field(c.in.Release)
	if v.Invalid || v.Open || v.IsUnknown() {
		return false
	}
	return v.Kind == document.Null || f.Traits.Has(kubelet.ZeroIsDefault) && isZero(f.Type, v.Node)
}

func (c *Config) setDefault(s kubelet.Setting, n document.Node) {
	v := c.entry(s)
	v.Node, v.Default, v.Rows = n, true, nil
}

// setDefaults mirrors SetDefaults_KubeletConfiguration. The first time that it runs, the
// fields that are not in Values have no value; the second time, they have their default.
func (c *Config) setDefaults(first bool) {
	isUnset := func(s kubelet.Setting) bool {
		if v := c.Lookup(s); v != nil {
			return c.lacksValue(v)
		}
		return first
	}
	if isUnset(kubelet.NodeStatusReportFrequency) && !isUnset(kubelet.NodeStatusUpdateFrequency) {
		c.setDefault(kubelet.NodeStatusReportFrequency, document.String(c.Node(kubelet.NodeStatusUpdateFrequency).Text))
	}
	if v := c.Lookup(kubelet.MaxParallelImagePulls); v != nil && isUnset(kubelet.SerializeImagePulls) {
		if pulls, _ := strconv.Atoi(v.Text); pulls >= 2 {
			c.setDefault(kubelet.SerializeImagePulls, document.Literal("false"))
		}
	}
	if v := c.Lookup(kubelet.PodMaxPIDs); v != nil && strings.HasPrefix(v.Text, "-") && v.Text != "-1" {
		v.Node = document.Node{}
	}
	for i := range c.Values {
		if v := &c.Values[i]; c.lacksValue(v) {
			c.setDefault(v.Setting, fieldDefault(v.Setting.Field(c.in.Release)))
		}
	}
	c.setGatedDefaults(c.isOn)
}

// setGatedDefaults fills in the fields that have a default only while a feature gate is on.
func (c *Config) setGatedDefaults(isOn func(gate string) bool) {
	for s := range kubelet.WithFields("") {
		f := s.Field(c.in.Release)
		if f == nil || f.Gate == "" {
			continue
		}
		if v := c.Lookup(s); (v == nil || c.lacksValue(v)) && isOn(f.Gate) {
			c.setDefault(s, fromText(f, f.Default))
		}
	}
}

// isOn reports whether a gate is on while kubelet sets defaults, when the files still beat the flags.
func (c *Config) isOn(gate string) bool {
	stage := kubelet.FindGate(gate).At(c.in.Release)
	gates := c.Node(kubelet.FeatureGates)
	for _, name := range [...]string{gate, stage.Group()} {
		if i := gates.Find(name); i >= 0 {
			return gates.Children[i].Text == "true"
		}
		if c.in.Gates != nil {
			if on, given := c.in.Gates(name); given {
				return on
			}
		}
	}
	return stage.On()
}

// resolvePaths mirrors resolveRelativePaths, which kubelet applies to the main file alone.
func (c *Config) resolvePaths(folder string) {
	for i := range c.Values {
		v := &c.Values[i]
		isPath := v.Setting.Field(c.in.Release).Traits.Has(kubelet.RelativeToFile)
		v.Relative = isPath && v.Text != "" && !v.Default && !c.isAbsolute(v.Text)
		if !v.Relative || folder == "" {
			continue
		}
		if c.in.Windows {
			v.Text = strings.ReplaceAll(path.Join(strings.ReplaceAll(folder+"/"+v.Text, `\`, "/")), "/", `\`)
		} else {
			v.Text = path.Join(folder, v.Text)
		}
	}
}

// isAbsolute mirrors filesystem.IsAbs. In 1.29 kubelet used filepath.IsAbs, which on Windows needs a drive or a share.
func (c *Config) isAbsolute(name string) bool {
	if !c.in.Windows {
		return name[0] == '/'
	}
	name = strings.ReplaceAll(name, `\`, "/")
	return strings.HasPrefix(name[1:], ":/") || strings.HasPrefix(name, "//") || name[0] == '/' && c.in.Release >= 30
}

// resetFields undoes the fields that kubelet overwrites when it defines its flags for the second time.
func (c *Config) resetFields(d *decoder) {
	for i := range c.Values {
		v := &c.Values[i]
		f := v.Setting.Field(c.in.Release)
		if !f.Traits.Has(kubelet.Reset) || v.Invalid || v.Open || v.Text == f.Default {
			continue
		}
		d.ignored(kubeletargs.Problem{Code: kubeletargs.Dropped, Source: v.Source, Field: v.Setting.FieldPath(),
			Cause: "kubelet resets this field after it has read its files; only --" +
				v.Setting.FlagName() + " has an effect"})
		c.setDefault(v.Setting, fieldDefault(f))
	}
}
