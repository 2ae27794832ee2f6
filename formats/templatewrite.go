package formats

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// fence stands on both sides of a mark on its way through an encoder. A shell
// quotes the word that holds it, and no grammar respells it.
const fence = "*"

// argv returns the canonical arguments for a route, with a fenced mark for each placeholder.
func (t Template) argv(f Format, target flags.Target) (route, []string, error) {
	r, err := f.route()
	if err != nil {
		return r, nil, err
	}
	target = f.Target(target)
	if t.kinds == 0 {
		argv, err := t.set.Argv(target)
		return r, argv, err
	}
	argv, err := t.marked(target)
	if err == nil {
		err = t.checkRoute(r, argv)
	}
	return r, argv, err
}

func (t Template) marked(target flags.Target) ([]string, error) {
	problems, moot := t.check(target)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	target.Waive = slices.Concat(target.Waive, moot)
	argv, err := t.set.Argv(target)
	return t.restore(argv), err
}

// restore replaces the stand-ins in argv with fenced marks.
func (t Template) restore(argv []string) []string {
	fenced := t.replacer("", func(n int) string { return fence + t.markOf(n) + fence })
	for i, arg := range argv {
		name, value, _ := splitArg(arg)
		if items, ok := t.items[name]; ok {
			argv[i] = "--" + name + "=" + fenced.Replace(restoreItems(strings.Split(value, ","), items))
		}
	}
	return argv
}

// restoreItems returns a canonical list with its items marked. Those from the
// first whole placeholder on come last, in the order in which they were written.
func restoreItems(texts []string, items []item) string {
	last := map[string]int{}
	for i, text := range texts {
		last[text] = i
	}
	var tail []string
	moved := map[int]bool{}
	for _, it := range items {
		switch i, ok := last[it.inSet]; {
		case !ok || moved[i]:
		case it.whole || tail != nil:
			tail, moved[i] = append(tail, it.marked), true
		default:
			texts[i] = it.marked
		}
	}
	var head []string
	for i, text := range texts {
		if !moved[i] {
			head = append(head, text)
		}
	}
	return strings.Join(append(head, tail...), ",")
}

func isJinja(placeholder string) bool { return placeholder[0] == '{' }

// checkRoute refuses a variable that nothing would fill in, and text that Jinja would.
func (t Template) checkRoute(route route, argv []string) error {
	var r report.Report
	for _, arg := range argv {
		name, value, _ := splitArg(arg)
		if t.kinds&Jinja != 0 && (indexJinja(value) >= 0 || strings.Contains(value, "{"+fence+t.prefix)) {
			r.Add(cannotCarry(name, "Jinja would act on a brace in the value that is no placeholder"))
		}
		for n := 0; n < len(t.placeholders) && route.variable == "" && strings.Contains(value, t.prefix); n++ {
			if !isJinja(t.placeholders[n]) && strings.Contains(value, fence+t.markOf(n)) {
				r.Add(cannotCarry(name, "nothing on the route "+string(route.name)+" would fill in "+report.Clip(t.placeholders[n])))
			}
		}
	}
	return r.Err()
}

// Encode is [Format.Encode], with each placeholder in the format's own syntax.
func (t Template) Encode(f Format, target flags.Target) (string, error) {
	route, argv, err := t.argv(f, target)
	if err == nil && t.taintsAreArg && (route.name == Kubeadm || route.name == ClusterAPI) {
		err = report.Fail(cannotCarry(taintsFlag, "these taints were an extra argument, which only Template.Registration keeps"))
	}
	if err == nil && route.name == ClusterAPI && t.placeholders != nil {
		_, err = t.register(route, argv) // whose limits count the placeholders as written
	}
	if err != nil {
		return "", err
	}
	text, err := route.encode(argv, target)
	if err != nil || t.placeholders == nil {
		return text, err
	}
	text = t.replacer(fence, func(n int) string {
		switch placeholder := t.placeholders[n]; {
		case !isJinja(placeholder):
			return strings.Replace(route.variable, "${NAME}", placeholder, 1)
		case route.name == ClusterAPI: // the one text that is parsed before Jinja sees it
			return strings.ReplaceAll(placeholder, `"`, `\"`)
		default:
			return placeholder
		}
	}).Replace(text)
	if route.variable == shellVariable {
		text = strings.ReplaceAll(text, `}"''`, `}"`) // the empty string after a variable that ends a word
	}
	return text, nil
}

// Registration is [Format.Registration], with the placeholders in its values.
func (t Template) Registration(f Format, target flags.Target) (NodeRegistration, error) {
	route, argv, err := t.argv(f, target)
	if err != nil {
		return NodeRegistration{}, err
	}
	return t.register(route, argv)
}

func (t Template) filled(text string) string {
	if !strings.Contains(text, fence+t.prefix) {
		return text
	}
	return t.replacer(fence, t.asWritten).Replace(text)
}
