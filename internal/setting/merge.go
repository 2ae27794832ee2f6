package setting

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/hole"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Merge lays each set over those before it. Unless merging could itself be an error,
// the work waits until the result is read. So merging many layers one at a time
// costs no more than merging them all at once.
func Merge(layers ...Set) Set {
	layers = slices.DeleteFunc(slices.Clone(layers), func(s Set) bool { return s.state == nil })
	if len(layers) == 1 {
		return layers[0]
	}
	var r report.Report
	mayClash := false
	for _, layer := range layers {
		mayClash = mayClash || layer.unmerged().mayClash
		for _, p := range layer.Problems() {
			if !slices.Contains(r.Problems(), p) {
				r.Add(p)
			}
		}
	}
	if mayClash {
		return newSet(merge(layers, r.Problems()))
	}
	return newSet(contents{layers: layers, problems: r.Problems()})
}

// mayClash reports whether it can be an error to merge g with another layer.
func (g *Given) mayClash() bool {
	return g.Blank || g.Verbatim != nil && g.Keyed() && !g.Grammar.InPieces()
}

// leaves returns the contents of the layers, and of the layers of those that are
// merges, lowest first. Of a merge that comes twice it keeps the higher, which
// would override all of the lower.
func leaves(layers []Set) []*contents {
	var found []*contents
	seen := map[*atomic.Pointer[contents]]bool{nil: true}
	for stack := slices.Clone(layers); len(stack) > 0; {
		top := stack[len(stack)-1].state
		stack = stack[:len(stack)-1]
		if seen[top] {
			continue
		}
		if c := top.Load(); c.layers != nil {
			seen[top] = true
			stack = append(stack, c.layers...)
		} else {
			found = append(found, c)
		}
	}
	slices.Reverse(found)
	return found
}

// merge returns what the layers come to. The problems are those that they have between them.
func merge(layers []Set, problems kubeletargs.Problems) contents {
	all := leaves(layers)
	hasTaints := slices.ContainsFunc(all, func(c *contents) bool {
		return find(c.given, kubelet.RegisterWithTaints.FlagName()) != nil
	})
	size := 0
	for _, c := range all {
		size += len(c.given)
	}
	merged := contents{given: make([]Given, 0, size)}
	for _, c := range all {
		own := c.preset
		if hasTaints { // which would displace the installer's default taints, unless these join them
			merged.given = append(merged.given, own.defaultTaints()...)
			own = own.withDefaultTaints(nil)
		}
		merged.given = append(merged.given, c.given...)
		merged.preset = merged.preset.under(own)
		merged.wrapper = cmp.Or(c.wrapper, merged.wrapper)
		if c.files != nil {
			merged.files = cmp.Or(merged.files, new(configfile.Files))
			merged.files.Add(*c.files)
		}
	}
	var r report.Report
	for _, p := range problems {
		r.Add(p)
	}
	merged.given = combine(merged.given, func(layers []Given) Given { return overlay(layers, &r) })
	merged.problems = r.Problems()
	return merged
}

// overlay returns what the layers of one flag come to, lowest first.
func overlay(layers []Given, r *report.Report) Given {
	for i, g := range layers[1:] {
		if below := layers[i]; g.Blank && (below.Value != "" || below.Verbatim != nil) {
			r.Add(g.Locate(kubeletargs.Problem{Code: kubeletargs.Dropped,
				Cause: "the value is blank, and would clear what earlier layers give; write [] to do that, or leave it out"}))
		}
	}
	merged := overlayValues(layers, r)
	merged.Blank = layers[0].Blank // the lowest layer is the one that meets whatever lies below
	return merged
}

func overlayValues(layers []Given, r *report.Report) Given {
	top := layers[len(layers)-1]
	if !top.Keyed() {
		top.Marks |= marksOf(layers) & Extending
		return top
	}
	bottom := len(layers) - 1
	for bottom > 0 && !layers[bottom].Replaces {
		bottom--
	}
	layers = layers[bottom:]
	if len(layers) == 1 {
		return top
	}
	merged := Given{Flag: top.Flag, Replaces: layers[0].Replaces}
	merged.Marks = layers[0].Marks | marksOf(layers)&Extending
	if slices.ContainsFunc(layers, func(g Given) bool { return g.Open() }) {
		merged.mergeOpen(layers, r)
	} else {
		merged.Value = top.Grammar.Items.Merge(valuesOf(layers)...)
	}
	merged.Origins = merged.liveOrigins(originsOf(layers))
	return merged
}

// mergeOpen gives g the items of the layers, some of which have holes.
func (g *Given) mergeOpen(layers []Given, r *report.Report) {
	if !g.Grammar.InPieces() {
		r.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Flag: g.Name,
			Cause: "with a placeholder, this flag cannot be merged by key; give it in one layer only"})
		return
	}
	var values []hole.Text
	for i := range layers {
		values = append(values, layers[i].values()...)
	}
	merged, known := g.Grammar.MergeOpen(values)
	g.Value = known
	if merged.Known() { // each item with a hole was overridden
		g.Value, _ = g.Grammar.Read(merged.String())
		return
	}
	g.Verbatim = g.appendValue(nil, merged)
}

func marksOf(given []Given) (all Marks) {
	for i := range given {
		all |= given[i].Marks
	}
	return all
}

func valuesOf(given []Given) []string {
	values := make([]string, len(given))
	for i := range given {
		values[i] = given[i].Value
	}
	return values
}

func originsOf(given []Given) []Origin {
	origins := make([]Origin, 0, len(given))
	for i := range given {
		origins = append(origins, given[i].Origins...)
	}
	return origins
}

// combine returns flags in order of name, and makes one of each run with the same name.
func combine(given []Given, fold func(run []Given) Given) []Given {
	names := make([]byte, 0, 512)
	spans := make([]list.Span, 0, 32)
	for i := range given {
		start := len(names)
		names = append(names, given[i].Name...)
		spans = append(spans, list.Span{Start: int32(start), End: int32(len(names)), Data: int32(i)})
	}
	list.Sort(string(names), spans)
	sorted := make([]Given, len(given))
	for i, span := range spans {
		sorted[i] = given[span.Data]
	}
	kept := 0
	for start := 0; start < len(sorted); kept++ {
		end := start + 1
		for end < len(sorted) && sorted[end].Name == sorted[start].Name {
			end++
		}
		switch {
		case end-start > 1:
			sorted[kept] = fold(sorted[start:end])
		case kept < start:
			sorted[kept] = sorted[start]
		}
		start = end
	}
	clear(sorted[kept:]) // so that what was overridden can be freed
	return sorted[:kept]
}
