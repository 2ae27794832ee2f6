package upgrade

import (
	"strings"

	"github.com/kubeletargs/kubeletargs/internal/document"
)

// keepsYAML reports whether an edit leaves the other values of a text that is YAML. It may make one cut for each
// place that lost something. An anchor that another program shares gives more, and so is not edited.
func keepsYAML(before, after string, places int) bool {
	cuts, isOnlyCut := cutsInText(before, after)
	return isOnlyCut && cuts <= places
}

// cutsInText is [cutsIn] for a text, which counts as one cut if it is no YAML.
func cutsInText(before, after string) (cuts int, isOnlyCut bool) {
	old, err := document.ParseYAML(before)
	if err != nil || len(old) == 0 || old[0].Kind == document.Scalar || strings.HasPrefix(before, "#!") {
		return 1, len(after) < len(before)
	}
	now, err := document.ParseYAML(after)
	if err != nil || len(now) != len(old) {
		return 0, false
	}
	return cutsIn(document.Node{Kind: document.List, Children: old}, document.Node{Kind: document.List, Children: now})
}

// cutsIn counts the entries and the parts of texts that a tree has lost, and reports whether nothing else differs.
// A value that has become null is no cut, since in a patch it would delete what others give.
func cutsIn(old, now document.Node) (cuts int, isOnlyCut bool) {
	switch {
	case old.Kind != now.Kind || old.Key != now.Key:
		return 0, false
	case old.Text != now.Text:
		return cutsInText(old.Text, now.Text)
	case len(old.Children) == len(now.Children)+1:
		return 1, lacksOne(old.Children, now.Children)
	case len(old.Children) != len(now.Children):
		return 0, false
	}
	for i := range old.Children {
		more, isOnlyCut := cutsIn(old.Children[i], now.Children[i])
		if !isOnlyCut {
			return 0, false
		}
		cuts += more
	}
	return cuts, true
}

// lacksOne reports whether now, which is shorter by one, has all the other nodes of old.
func lacksOne(old, now []document.Node) bool {
	skipped := 0
	for i := 0; i < len(now) && skipped <= 1; {
		if was := old[i+skipped]; was.Key == now[i].Key && was.Equal(now[i]) {
			i++
		} else {
			skipped++
		}
	}
	return skipped <= 1
}
