package installer

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// A Row is one field that holds kubelet's settings. With neither a shape nor a key,
// it is a field that only looks as if it did.
type Row struct {
	Path  string // with spaces between its keys
	Shape Shape
	Key   string // under which the field goes into the input of another installer; see [Kind.Into]
}

// A Shape reads a field that is not null.
type Shape func(Object, document.Node) Reading

// A TextRow is one field that holds texts.
type TextRow struct {
	Path string
	Read Reader
}

// FillsIn returns what is filled in in an object of the kind, which may be nil.
func (k *Kind) FillsIn(root document.Node) Fills {
	if k == nil || k.Fills == nil {
		return Fills{}
	}
	return k.Fills(At(root, k.At))
}

// ReadObject returns all that an object of the kind holds.
func (k *Kind) ReadObject(o Object) Findings {
	part := At(o.Root, k.At)
	var found Findings
	if k.HoldsNothing {
		found.Passed = []document.Node{o.Root}
	}
	if k.Rows != nil {
		found.Add(k.readRows(o, part))
	}
	if k.Read != nil {
		found.Add(k.Read(o, part))
	}
	for _, row := range k.Texts {
		if field := At(part, row.Path); field.Kind != document.Null {
			found.Add(row.Read(o, field))
		}
	}
	if k.Finish != nil && found.Places != nil {
		k.Finish(o, part, &found)
	}
	return found
}

// readRows returns the one place that the rows make.
func (k *Kind) readRows(o Object, part document.Node) Findings {
	var r report.Report
	var found Findings
	k.checkKeys(part, nil, &found, &r)

	reading := Reading{Preset: k.Preset}
	var keyed []keyedField
	for _, row := range k.Rows {
		field := At(part, row.Path)
		switch {
		case field.Line == 0:
			continue
		case row.Shape == nil && row.Key == "":
			found.Passed = append(found.Passed, field)
			continue
		case field.Kind == document.Null:
		case row.Shape != nil:
			reading.Add(row.Shape(o, field))
		default:
			keyed = append(keyed, keyedField{key: row.Key, field: field})
		}
		found.Used = append(found.Used, field)
	}
	if k.Into != nil {
		reading.Add(k.readInto(o, keyed))
	}
	reading.Problems = append(r.Problems(), reading.Problems...)

	isEmpty := found.Used == nil && reading.Problems == nil
	if !isEmpty || !o.IsPatch {
		found.Places = []Place{{Site: o.Site, At: o.LineOf(part), Reading: reading, IsEmpty: isEmpty}}
	}
	return found
}

type keyedField struct {
	key   string
	field document.Node
}

// readInto reads the input that a controller makes of an object's fields. Its problems have the paths of those.
func (k *Kind) readInto(o Object, fields []keyedField) Reading {
	input := document.Node{Kind: document.Map, Source: o.LineOf(o.Root)}
	var paths []string // each key, and the path of its field
	for _, f := range fields {
		input.Children = append(input.Children, f.field.Named(f.key))
		paths = append(paths, f.key, f.field.Path)
	}
	inObject := strings.NewReplacer(paths...)
	return k.Into(o, input).Relocated(func(at kubeletargs.Source) kubeletargs.Source {
		at.Path = inObject.Replace(at.Path)
		return at
	})
}

// checkKeys goes through the maps on the way to the rows, from the one at the given steps on. It
// reports each key that is on no row's path but nearly is, since the installer would pass over it.
func (k *Kind) checkKeys(n document.Node, steps []string, found *Findings, r *report.Report) {
	if !n.Is(r, document.Map, document.Null) {
		found.Used = append(found.Used, n)
		return
	}
	for field := range n.Fields(r) {
		path := append(slices.Clip(steps), field.Key)
		isRow, leadsToRow := k.follow(path)
		switch {
		case isRow:
		case field.OpenKey:
			r.Add(report.StandsFor(field.Source, "a field's name"))
		case leadsToRow:
			k.checkKeys(field, path, found, r)
		case k.isNearRow(field.Key):
			r.Add(Ignored(field.Source, "kubelet's settings are taken only from "+k.rowNames()))
			found.Used = append(found.Used, field)
		}
	}
}

// follow reports whether a path is that of a row, or the start of one.
func (k *Kind) follow(path []string) (isRow, leadsToRow bool) {
	joined := strings.Join(path, " ")
	for _, row := range k.Rows {
		isRow = isRow || row.Path == joined
		leadsToRow = leadsToRow || strings.HasPrefix(row.Path, joined+" ")
	}
	return isRow, leadsToRow
}

// isNearRow reports whether a key speaks of kubelet, or is nearly the last of a row that gives settings.
func (k *Kind) isNearRow(key string) bool {
	return strings.HasPrefix(strings.ToLower(key), "kubelet") || slices.ContainsFunc(k.Rows, func(row Row) bool {
		last := row.Path[strings.LastIndexByte(row.Path, ' ')+1:]
		return row.givesSettings() && Resembles(key, last)
	})
}

func (row Row) givesSettings() bool { return row.Shape != nil || row.Key != "" }

func (k *Kind) rowNames() string {
	var names []string
	for _, row := range k.Rows {
		if row.givesSettings() {
			names = append(names, strings.ReplaceAll(row.Path, " ", "."))
		}
	}
	return report.Or(names)
}

// Fits returns how many of the kind's rows a patch for an object of no known kind has.
func (k *Kind) Fits(patch document.Node) (count int) {
	part := At(patch, k.At)
	for _, row := range k.Rows {
		if Has(part, row.Path) {
			count++
		}
	}
	for _, row := range k.Texts {
		if Has(part, row.Path) {
			count++
		}
	}
	return count
}

// Fields is the shape of some fields of a KubeletConfiguration.
func Fields(_ Object, n document.Node) Reading {
	var r report.Report
	if !n.Is(&r, document.Map) {
		return Reading{Problems: r.Problems()}
	}
	return Reading{Config: n}
}

// Derived returns the shape of a value, or a list of them, of which the installer makes a flag.
func Derived(flag string) Shape {
	return func(o Object, n document.Node) Reading {
		var r report.Report
		if n.Kind == document.List {
			n.Kind, n.Text = document.Scalar, JoinTexts(StringsIn(n, &r))
		}
		reading := Reading{Problems: r.Problems()}
		if n.Kind != document.Scalar || n.Text == "" {
			return reading
		}
		// Nobody's name or address has these, so it is left for Jinja, a shell or sed to fill in.
		if strings.ContainsAny(n.Text, "{$") || strings.Contains(n.Text, "@@") {
			n.Text = o.Text.Placeholder(n.Text)
		}
		reading.Preset.Derived = []kubeletargs.Word{Argument(flag, n.Text, n.Source)}
		return reading
	}
}

// UserData reads a text that says itself what it is, such as a script or a MIME message.
func UserData(o Object, n document.Node) Findings {
	if n.Kind != document.Scalar {
		return Findings{}
	}
	return Findings{Texts: []Inner{{Site: o.Called(n.Key), Text: o.Text.In(n)}}, Passed: []document.Node{n}}
}

// Commands reads a list of commands for a shell.
func Commands(o Object, list document.Node) Findings {
	var found Findings
	for _, command := range source.Items(list) {
		if command.Kind == document.Scalar {
			found.Texts = append(found.Texts, Inner{Site: o.Site, Text: o.Text.In(command), Language: source.Shell})
			found.Passed = append(found.Passed, command)
		}
	}
	return found
}
