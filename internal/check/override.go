package check

import (
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/resolve"
	"github.com/kubeletargs/kubeletargs/internal/setting"
)

// checkOverride reports what the user's flag for a field, if there is one, takes from it.
func (c *checker) checkOverride(v *configfile.Value) {
	flag := c.Flags.Get(v.Setting)
	switch {
	case flag == nil || c.table.UsersFlag(v.Setting) == nil || v.Invalid || c.Conditional:
	case c.table.IsBesideFlag(v.Setting):
		if v.Text == "true" && flag.Value == "false" {
			c.add(flag, kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true,
				Cause: "false has no effect, since " + v.Setting.FieldPath() + " is true" + in(v.Source)})
		}
	case c.table.FlagOver(v.Setting) == nil:
	case resolve.AddsToField(v.Setting):
		if v.Kind == document.Map {
			c.warnOfHiddenEntries(flag, v, false)
		}
	case v.Setting == kubelet.RegisterWithTaints:
		c.checkLostTaints(flag, v)
	case flag.Open() || !c.wantsWarnings():
	case v.Kind == document.Map:
		c.warnOfHiddenEntries(flag, v, true)
	default:
		c.warnOfHiddenValue(flag, v)
	}
}

// in returns a place in a file, for the middle of a message.
func in(at kubeletargs.Source) string {
	switch {
	case at.Line == 0:
		return ""
	case at.File == "":
		return " on line " + strconv.Itoa(at.Line)
	}
	return " in " + at.File + ":" + strconv.Itoa(at.Line)
}

func (c *checker) warnOfHiddenValue(flag *setting.Given, v *configfile.Value) {
	if v.SaysNothing() || v.Open || c.table.SaysSame(flag, v) {
		return
	}
	hidden := v.Setting.FieldPath()
	if v.Kind == document.Scalar && report.Shown(v.Text, flag.Public()) == v.Text {
		hidden += ": " + strings.Trim(report.Quote(v.Text), `"`)
	}
	c.add(flag, kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true, Field: v.Setting.FieldPath(),
		Cause: "the flag hides " + hidden + in(v.Source)})
}

// warnOfHiddenEntries names the entries of a map that a flag changes or, if it replaces the map, loses.
func (c *checker) warnOfHiddenEntries(flag *setting.Given, v *configfile.Value, replaces bool) {
	given := flag.Field()
	index := given.ByKey()
	for _, entry := range v.Children {
		i, stays := index[entry.Key]
		if entry.Line == 0 || !c.wantsWarnings() || stays && given.Children[i].Equal(entry) || !stays && !replaces {
			continue
		}
		name := report.PathKey(entry.Key) + " of " + v.Setting.FieldPath() + in(entry.Source)
		p := kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true, Field: v.Setting.FieldPath(), Key: entry.Key}
		p.Cause = "the flag replaces the whole map, so " + name + " is lost"
		if stays {
			p.Cause = "the flag hides " + name
		}
		c.add(flag, p)
	}
}

// checkLostTaints refuses a flag that drops one of a file's taints, which would let pods onto the Node.
func (c *checker) checkLostTaints(flag *setting.Given, v *configfile.Value) {
	for range flag.OpenKeys {
		return // it may be any of them
	}
	inFile, _ := resolve.ReadField(flag.Grammar, v.Node)
	for it, node := range setting.FieldItems(flag.Grammar, v.Node) {
		value, stays := list.Taints.Find(flag.Value, it)
		if c.Full() || stays && value == it.Value || flag.Open() && hasKey(flag, it.Key) {
			continue
		}
		taint := "the taint " + report.Quote(list.Taints.Join(it)) + in(node.Source)
		p := kubeletargs.Problem{Code: kubeletargs.Dropped, Field: v.Setting.FieldPath(), Key: it.Key}
		if stays {
			p.Warning = true
			p.Cause = "the flag gives " + taint + " the value " + report.Quote(value)
		} else {
			p.Strict = true
			p.Cause = "the flag replaces all of " + v.Setting.FieldPath() + ", so kubelet would drop " + taint
		}
		if !stays && !flag.Open() && len(inFile)+len(flag.Value) <= report.MaxFix {
			p.Fix = list.Taints.Merge(inFile, flag.Value)
		}
		c.add(flag, p)
	}
}

func hasKey(g *setting.Given, key string) bool {
	for k := range g.Keys {
		if k == key {
			return true
		}
	}
	return false
}
