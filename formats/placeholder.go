package formats

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/internal/chars"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// Placeholders says which kinds of placeholder a [Template] has. Combine them with |.
type Placeholders uint8

const (
	// Jinja is {{ expression }}, which cloud-init fills in before anything else
	// reads the text. Every format can hold it.
	Jinja Placeholders = 1 << iota
	// Variables is ${NAME}. [Shell] and [EKSBootstrap] leave it to the shell, and
	// [ExecStart] to systemd. The other formats refuse it.
	Variables
)

// indexJinja returns the offset in s of the first thing that Jinja would act on, or -1.
func indexJinja(s string) int {
	for i := 0; i+1 < len(s); i++ {
		if s[i] == '{' && strings.IndexByte("{%#", s[i+1]) >= 0 {
			return i
		}
	}
	return -1
}

// next returns the bounds of the first placeholder in s. start is -1 if there is none.
func (kinds Placeholders) next(s string) (start, end int, f *report.Fault) {
	for i := 0; i+1 < len(s); i++ {
		switch {
		case kinds&Jinja != 0 && indexJinja(s[i:i+2]) == 0:
			expression, _, closed := strings.Cut(s[i+2:], "}}")
			if s[i+1] != '{' || !closed || strings.TrimSpace(expression) == "" || strings.Trim(expression, "-{") != expression ||
				strings.ContainsFunc(expression, func(r rune) bool { return r < ' ' || r > '~' || r == '\\' }) {
				return i, 0, report.Faultf(kubeletargs.Syntax, i,
					"the Jinja at byte %d is not a plain {{ expression }}: one with both ends, in ASCII, with no backslash", i)
			}
			return i, i + len(expression) + len("{{}}"), nil
		case kinds&Variables != 0 && s[i:i+2] == "${" && (kinds&Jinja == 0 || !strings.HasPrefix(s[i:], "${{")):
			name, _, closed := strings.Cut(s[i+2:], "}")
			if !closed || name == "" || name[0] <= '9' || strings.ContainsFunc(name, func(r rune) bool { return r > '~' || r != '_' && !chars.Alnum.Has(byte(r)) }) {
				return i, 0, report.Faultf(kubeletargs.Syntax, i, "the variable at byte %d is not a plain ${NAME}", i)
			}
			return i, i + len(name) + len("${}"), nil
		}
	}
	return -1, 0, nil
}

// maxPlaceholders keeps marks at one length, and the search for stand-ins short.
const maxPlaceholders = 100

// A filler replaces placeholders with stand-ins that their flags accept.
//
// Each placeholder gets a mark: a number that the input does not hold, so that it
// can be found again in canonical text. Most grammars accept the mark itself. An
// item that needs something else, such as an address, gets a stand-in whole.
type filler struct {
	Template
	report.Report
}

func newFiller(kinds Placeholders, texts []string) *filler {
	all := strings.Join(texts, "\x00")
	f := &filler{Template: Template{kinds: kinds, items: map[string][]item{}}}
	f.AddErr(report.CheckSize(len(all)), kubeletargs.Source{})
	for prefix := 7391001; f.prefix == "" || strings.Contains(all, f.prefix); prefix += 7919 {
		if f.prefix = strconv.Itoa(prefix); prefix > 7391001+7919*100 {
			f.Add(kubeletargs.Problem{Code: kubeletargs.Limit, Cause: "the text holds too many long numbers to have placeholders"})
			break
		}
	}
	return f
}

// mark returns text with each placeholder replaced by its mark.
func (f *filler) mark(flag, text string, at kubeletargs.Source) string {
	var b strings.Builder
	for len(text) <= report.MaxText {
		start, end, fault := f.kinds.next(text)
		if fault == nil && start >= 0 && len(f.placeholders) == maxPlaceholders {
			fault = report.Faultf(kubeletargs.Limit, 0, "there are more than %d placeholders", maxPlaceholders)
		}
		if fault != nil {
			f.Add(kubeletargs.Problem{Code: fault.Code, Source: at, Flag: flag, Cause: fault.Cause})
			return b.String() + text[:start] + f.markOf(0)
		}
		if start < 0 {
			break
		}
		b.WriteString(text[:start] + f.markOf(len(f.placeholders)))
		if _, ok := f.items[flag]; !ok {
			f.items[flag] = nil
		}
		f.placeholders, text = append(f.placeholders, text[start:end]), text[end:]
	}
	return b.String() + text
}

// fill returns a flag's value with a stand-in for each placeholder.
func (f *filler) fill(flag, value string, at kubeletargs.Source) string {
	flag = strings.ReplaceAll(flag, "_", "-")
	marked := f.mark(flag, value, at)
	if _, ok := f.items[flag]; !ok || f.Failed() {
		return marked
	}
	texts := strings.Split(marked, ",")
	for i, text := range texts {
		var it item
		texts[i], it = f.standIn(flag, text)
		f.items[flag] = append(f.items[flag], it)
	}
	return strings.Join(texts, ",")
}

// standIn returns what the flag accepts in place of a marked item. If it accepts
// nothing, that is the item, and parsing it will say why.
func (f *filler) standIn(flag, marked string) (string, item) {
	var marks []int
	for n := 0; n < len(f.placeholders) && strings.Contains(marked, f.prefix); n++ {
		if strings.Contains(marked, f.markOf(n)) {
			marks = append(marks, n)
		}
	}
	// In a shape, # is the mark and the first % a small number.
	shapes := []string{"#", "#s", "true", "198.18.73.%", "%"}
	whole := marks != nil && strings.TrimSpace(marked) == f.markOf(marks[0])
	if whole {
		shapes = slices.Concat([]string{"#=#", "#=#:NoSchedule", "#<#", "#=true", "#=%%", "#=#s", "#:memory=#"}, shapes)
	} else if marks == nil {
		shapes = shapes[:1]
	}
	for _, shape := range shapes {
		candidate := marked
		for _, n := range marks {
			standIn := strings.Replace(strings.ReplaceAll(shape, "#", f.markOf(n)), "%", strconv.Itoa(maxPlaceholders-n), 1)
			candidate = strings.Replace(candidate, f.markOf(n), standIn, 1)
		}
		if set, err := flags.FromPairs([]flags.Pair{{Name: flag, Value: candidate}}); err == nil {
			canonical, _ := set.Get(flag)
			if candidate == marked && !whole {
				return marked, item{canonical, canonical, false}
			}
			return candidate, item{canonical, strings.TrimSpace(marked), whole}
		}
	}
	return marked, item{marked, marked, false}
}

// checkStandIns refuses a stand-in that could be taken for a later item.
func (f *filler) checkStandIns() {
	for _, flag := range slices.Sorted(maps.Keys(f.items)) {
		standIns := map[string]bool{}
		for _, it := range f.items[flag] {
			if standIns[it.inSet] {
				f.Add(cannotCarry(flag, "a value with a placeholder is repeated or overridden; give it once"))
			}
			standIns[it.inSet] = standIns[it.inSet] || it.inSet != it.marked
		}
	}
}
