package flagstest

import (
	"strings"

	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/selector"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

// Labels turns any bytes into labels that every kubelet may give its own Node.
// The list may be unset or empty.
func Labels(data []byte) labels.List { return listOf(data, (*choices).labels, labels.ParseList) }

// Taints turns any bytes into valid taints. The list may be unset or empty.
func Taints(data []byte) taints.List { return listOf(data, (*choices).taints, taints.ParseList) }

// Sysctls turns any bytes into sysctls that every kubelet can allow. The list may be unset or empty.
func Sysctls(data []byte) sysctls.List { return listOf(data, (*choices).sysctls, sysctls.ParseList) }

// Selector turns any bytes into a valid selector, which may have no terms.
func Selector(data []byte) selector.Selector {
	c := &choices{data}
	s, _ := selector.Parse(c.list(c.term)) // each term is valid
	return s
}

func listOf[List any](data []byte, text func(*choices) string, parse func(string) (List, error)) List {
	var list List
	if c := (&choices{data}); c.below(8) > 0 {
		list, _ = parse(text(c)) // the text is valid, and a list would keep its error
	}
	return list
}

func (c *choices) labels() string { return c.entries(c.labelKey, "=", c.labelValue) }

func (c *choices) taints() string {
	effects := []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}
	var items []string
	seen := map[string]bool{}
	key := c.labelKey()
	for _, effect := range c.several(c.oneOf(effects...)) {
		// One key may have several effects, which a map by key would lose.
		if c.below(2) == 1 {
			key = c.labelKey()
		}
		if !seen[key+":"+effect] {
			items = append(items, key+"="+c.labelValue()+":"+effect)
		}
		seen[key+":"+effect] = true
	}
	return strings.Join(items, ",")
}

func (c *choices) sysctls() string {
	return c.list(c.oneOf(
		"net.*", "kernel.shm*", "kernel.msg*", "fs.mqueue.*", "net.ipv4.tcp_*",
		"kernel.sem", "net.core.somaxconn", "net.ipv4.conf.eth0/10.forwarding",
	))
}

// term returns one term of a selector.
func (c *choices) term() string {
	key := c.labelKey()
	switch operator := pick(c, "=", "!=", " in ", " notin ", "<", ">", "!", ""); operator {
	case "=", "!=":
		return key + operator + c.labelValue()
	case " in ", " notin ":
		return key + operator + "(" + c.name() + pick(c, "", ","+c.name()) + ")"
	case "<", ">":
		return key + operator + pick(c, "0", "7", "110")
	default:
		return operator + key
	}
}

func (c *choices) labelKey() string {
	longest := strings.Repeat("a.", 126) + "a/"
	prefixes := []string{"", "", "", "example.com/", "example.com/", "node.kubernetes.io/", "1-a.example/", longest}
	return pick(c, prefixes...) + c.name()
}

func (c *choices) labelValue() string {
	if c.below(4) == 0 {
		return ""
	}
	return c.name()
}

// name returns what may be the name in a label's key, or a label's value that is not empty.
func (c *choices) name() string {
	const ends = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	end := func() string { return string(ends[c.below(len(ends))]) }
	switch c.below(4) {
	case 0:
		return pick(c, "tier", "Tier", "web", "gpu", strings.Repeat("n", 63))
	case 1:
		return pick(c, notStrings...)
	default:
		return end() + pick(c, "", "-", "_", ".", "--", "..") + end()
	}
}
