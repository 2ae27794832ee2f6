package upgrade

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
)

// faultsInYAML returns how the cuts of the mentions, which leave the text, harm the other values of a file that is YAML.
// It compares that with the file in which just those mentions are marked, so all that has no mark must stay.
func (p *pass) faultsInYAML(mentions []*mention, text string) []fault {
	if strings.HasPrefix(text, "#!") {
		return nil
	}
	byID := map[int]*mention{}
	for _, m := range mentions {
		byID[m.id] = m
	}
	suspects := func(ids []int) (found []*mention) {
		for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
			if m := byID[id]; m != nil {
				found = append(found, m)
			}
		}
		return found
	}
	// Each document is compared alone, so that one that only a template makes valid hides no other.
	const divider = "\n---"
	old, now := strings.Split(changed(p.before.text, p.marksOfCuts(mentions)), divider), strings.Split(text, divider)
	if len(old) != len(now) {
		return []fault{{reason: changesYAML}}
	}

	var faults []fault
	copies := map[int]int{}
	for i := range old {
		for _, l := range p.marks.lossesInText(old[i], now[i], "") {
			if l.isHarm {
				faults = append(faults, fault{reason: cmp.Or(l.reason, changesYAML), suspects: suspects(l.ids)})
				continue
			}
			for _, id := range l.ids {
				copies[id]++
			}
			if reason := p.file.Patches.objection(l.link); reason != "" && suspects(l.ids) != nil {
				faults = append(faults, fault{reason: reason, suspects: suspects(l.ids), isCertain: true})
			}
		}
	}
	for _, m := range mentions {
		if copies[m.id] > len(m.places) {
			faults = append(faults, fault{reason: sharesAnchor, suspects: []*mention{m}, isCertain: true})
		}
	}
	return faults
}

// marksOfCuts returns a mark for each mention, and one for each value that its cut takes and that is an item of its own.
func (p *pass) marksOfCuts(mentions []*mention) []change {
	const valueID = math.MaxInt32 // which is no mention's, so that the value does not count as a copy of its flag
	text, all := p.before.text, p.marks.after(mentions)
	for _, m := range mentions {
		value, isItem := valueItem(text, wordAt(text, m.span))
		if isItem && value.end <= m.cuts[0].end {
			all = append(all, p.marks.at(len(strings.TrimRight(text[:value.end], `"'`)), valueID))
		}
	}
	return all
}

// A loss is an entry or an item that a tree has lost, or else a part of a text.
type loss struct {
	link       // zero for a part of a text
	ids  []int // of the marks that were in it
	// isHarm says that it differs in another way than by the loss of something with a mark.
	isHarm bool
	reason Reason // of the harm, if there is more to say
}

func harm(ids []int) []loss { return []loss{{ids: ids, isHarm: true}} }

// lossesInText is [marks.lossesIn] for a text, which may be YAML in turn.
func (k marks) lossesInText(before, after, key string) []loss {
	if before == after {
		return nil
	}
	ids := k.in(before)
	old, err := document.ParseYAML(before)
	if ids == nil || len(after) >= len(before) || errors.Is(err, kubeletargs.Limit) {
		return harm(ids)
	}
	if err != nil || len(old) == 0 || old[0].Kind == document.Scalar || strings.HasPrefix(before, "#!") {
		return []loss{{ids: ids}}
	}
	now, err := document.ParseYAML(after)
	if err != nil || len(now) != len(old) {
		return harm(ids)
	}
	var losses []loss
	for i := range old {
		losses = append(losses, k.lossesIn(old[i], now[i], key)...)
	}
	return losses
}

// lossesIn returns how the tree under a key differs from what it was. A value that
// has become null is harmed, since in a patch it would delete what others give.
func (k marks) lossesIn(old, now document.Node, key string) []loss {
	isEmptyList := now.Kind == document.List && len(now.Children) == 0
	switch {
	case old.Key != now.Key:
		return harm(k.inTree(old))
	case old.Peek("verification", "hash").Text != "" && k.inTree(old) != nil: // as Butane and Ignition have it
		return []loss{{ids: k.inTree(old), isHarm: true, reason: hasChecksum}}
	case old.Kind == document.Scalar && isEmptyList && k.in(old.Text) != nil: // it stood for a list of one
		return []loss{{ids: k.in(old.Text)}}
	case old.Kind != now.Kind || len(old.Children) < len(now.Children):
		return harm(k.inTree(old))
	case old.Kind == document.Scalar:
		return k.lossesInText(old.Text, now.Text, "")
	}
	return k.lossesOfChildren(old, now.Children, key)
}

// lossesOfChildren pairs the children of a map or a list with those that are left, which are not more.
func (k marks) lossesOfChildren(old document.Node, left []document.Node, key string) []loss {
	var losses []loss
	target, isOperation := targetOf(old)
	for i, child := range old.Children {
		childKey := child.Key
		if isOperation && child.Key == "value" {
			childKey = target
		}
		mayBeLost := len(old.Children)-i > len(left)
		if !mayBeLost || len(left) > 0 && !k.isAhead(old.Children[i:], left[0]) {
			within := k.lossesIn(child, left[0], childKey)
			if !mayBeLost || !slices.ContainsFunc(within, func(l loss) bool { return l.isHarm }) {
				losses, left = append(losses, within...), left[1:]
				continue
			}
		}
		lost := loss{link: link{key, k.before(child.Key)}, ids: k.inTree(child)}
		// A key without a mark only held what goes, and may replace that of a lower layer.
		if lost.ids == nil || isOperation || old.Kind == document.Map && k.in(child.Key) == nil {
			return harm(k.inTree(old))
		}
		if old.Kind == document.List {
			lost.step = anyIndex
		}
		losses = append(losses, lost)
	}
	return losses
}

// isAhead reports whether the first of the nodes has a mark, and the first that has none is the given one.
func (k marks) isAhead(nodes []document.Node, now document.Node) bool {
	i := slices.IndexFunc(nodes, func(n document.Node) bool { return k.inTree(n) == nil })
	return i > 0 && nodes[i].Key == now.Key && nodes[i].Equal(now)
}

// inTree returns the ids of the marks in a tree's keys and values.
func (k marks) inTree(n document.Node) []int {
	ids := append(k.in(n.Key), k.in(n.Text)...)
	for _, child := range n.Children {
		ids = append(ids, k.inTree(child)...)
	}
	return ids
}
