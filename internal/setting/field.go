package setting

import (
	"cmp"
	"io/fs"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/configfile"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/grammar"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
)

// WithFiles returns s with the config files that lie under its flags, in place of any that it has.
// They are judged with s, and go with it through edits and merges, but are no part of its arguments.
func (s Set) WithFiles(files configfile.Files) Set {
	c := s.contents()
	files = files.Of(s.Preset().Installer)
	c.files = &files
	return newSet(c)
}

// Files returns the config files that s has, and that its flags still name.
func (s Set) Files() configfile.Files {
	files := s.contents().files
	if files == nil {
		return configfile.Files{}
	}
	return files.For(s.Text(kubelet.Config), s.Text(kubelet.ConfigDir))
}

// Text returns the value of a setting's flag, or "" if s lacks it.
func (s Set) Text(setting kubelet.Setting) string {
	if g := s.Get(setting); g != nil {
		return g.Text()
	}
	return ""
}

// FieldItems yields the items of a list or map in a config file as its flag
// would have them, each with its node. They are not checked.
func FieldItems(g *grammar.Grammar, n document.Node) iter.Seq2[list.Item, document.Node] {
	return func(yield func(list.Item, document.Node) bool) {
		for _, child := range n.Children {
			it := list.Item{Key: child.Key, Value: child.Text}
			switch {
			case g == &grammar.ReservedMemory:
				node := cmp.Or(child.Get("numaNode").Text, "0")
				for _, limit := range child.Get("limits").Children {
					if !yield(list.Item{Key: node + ":" + limit.Key, Value: limit.Text}, limit) {
						return
					}
				}
				continue
			case g == &grammar.Taints:
				it = list.Item{Key: child.Get("key").Text, Value: child.Get("value").Text, Effect: child.Get("effect").Text}
			case g == &grammar.Verbosities:
				it = list.Item{Key: child.Get("filePattern").Text, Value: cmp.Or(child.Get("verbosity").Text, "0")}
			case n.Kind == document.List:
				it = list.Item{Key: child.Text}
			}
			if !yield(it, child) {
				return
			}
		}
	}
}

// AddField adds the flag that sets what a decoded field of a config file does.
func (b *Builder) AddField(s kubelet.Setting, n document.Node) {
	if cause := whyNoFlag(s, n); cause != "" {
		b.Add(kubeletargs.Problem{Code: kubeletargs.CannotCarry, Source: n.Source, Field: s.FieldPath(), Cause: cause})
		return
	}
	f := FlagOf(s)
	if n.Kind == document.Scalar {
		b.AddValue(f, At(n.Text, n.Source))
		return
	}
	l := b.List(f, n.Source)
	for it, node := range FieldItems(f.Grammar, n) {
		if f.Grammar != &grammar.Headers {
			l.AddItem(it, node.Source)
			continue
		}
		for _, value := range node.Children {
			l.AddItem(list.Item{Key: it.Key, Value: value.Text}, node.Source)
		}
	}
	l.Finish()
}

// whyNoFlag says why no flag can carry a field's value, or returns "" if one can.
func whyNoFlag(s kubelet.Setting, n document.Node) string {
	hasTime := func(taint document.Node) bool { return taint.Find("timeAdded") >= 0 }
	switch {
	case s.FlagName() == "":
		return "this field has no flag, so only a config file can set it"
	case s == kubelet.RegisterWithTaints && slices.ContainsFunc(n.Children, hasTime):
		return "a taint with which a Node registers cannot have timeAdded"
	case HasLostByte(n):
		return LostByte
	}
	return ""
}

// LostByte says what is wrong with a tree for which [HasLostByte] is true.
const LostByte = "the value has U+FFFD, which JSON writes in place of invalid UTF-8"

// HasLostByte reports whether a tree that was made of a Go value's JSON may differ from that value.
func HasLostByte(n document.Node) bool {
	return strings.Contains(n.Key+n.Text, "\uFFFD") || slices.ContainsFunc(n.Children, HasLostByte)
}

// IsIgnored reports whether g is empty, and of a type that then leaves its field as it is.
func (g *Given) IsIgnored() bool { return g.Grammar.StopsAtEmpty && g.Value == "" && !g.Open() }

// Field returns the flag's value as a config file spells it.
func (g *Given) Field() document.Node {
	switch g.Grammar {
	case &grammar.Bool:
		return document.Literal(g.Value)
	case &grammar.Int32, &grammar.Int64:
		n, _ := strconv.ParseInt(g.Value, 0, 64)
		return document.Literal(strconv.FormatInt(n, 10))
	case &grammar.Level:
		return decimal(g.Value)
	case &grammar.ReservedMemory:
		return memoryField(g.Value)
	}
	items := g.Grammar.Items
	if items == nil {
		return document.String(g.Value)
	}
	n := document.Node{Kind: document.List}
	if items.Sep != 0 && items.Keyed() && !items.HasEffect {
		n.Kind = document.Map
	}
	for it := range items.Items(g.Value) {
		item := document.String(it.Value).Named(it.Key)
		switch {
		case items.Sep == 0:
			item = document.String(it.Key)
		case g.Grammar == &grammar.Taints:
			item = document.Taint(it)
		case g.Grammar == &grammar.Verbosities:
			item = document.Object(document.String(it.Key).Named("filePattern"), decimal(it.Value).Named("verbosity"))
		case g.Grammar == &grammar.Gates:
			item.Bare = true
		case g.Grammar == &grammar.Headers:
			if last := len(n.Children) - 1; last >= 0 && n.Children[last].Key == it.Key {
				n.Children[last].Children = append(n.Children[last].Children, document.String(it.Value))
				continue
			}
			item = document.Strings([]string{it.Value}).Named(it.Key)
		}
		n.Children = append(n.Children, item)
	}
	return n
}

// decimal drops the leading zeros at which YAML would read octal.
func decimal(digits string) document.Node {
	n, _ := strconv.Atoi(digits)
	return document.Literal(strconv.Itoa(n))
}

func memoryField(value string) document.Node {
	nodes := document.Node{Kind: document.List}
	previous := ""
	for it := range grammar.ReservedMemory.Items.Items(value) {
		node, kind, _ := strings.Cut(it.Key, ":")
		if node != previous {
			nodes.Children = append(nodes.Children, document.Object(decimal(node).Named("numaNode"), document.Object().Named("limits")))
		}
		limits := &nodes.Children[len(nodes.Children)-1].Children[1]
		limits.Children, previous = append(limits.Children, document.String(it.Value).Named(kind)), node
	}
	return nodes
}

// WithFilesFrom returns s with the files that its flags name on the node whose root is given.
// workDir returns the folder in which kubelet starts.
func (s Set) WithFilesFrom(root fs.FS, workDir func() string) Set {
	named := func(setting kubelet.Setting) kubeletargs.Word {
		g := s.Get(setting)
		if g == nil || g.Open() {
			return kubeletargs.Word{}
		}
		return kubeletargs.Word{Text: g.Value, Source: g.Locate(kubeletargs.Problem{}).Source}
	}
	return s.WithFiles(configfile.Read(root, named(kubelet.Config), named(kubelet.ConfigDir), workDir))
}
