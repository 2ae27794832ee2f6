package k0s

import (
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/installer"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/preset"
	"github.com/kubeletargs/kubeletargs/internal/report"
	"github.com/kubeletargs/kubeletargs/internal/setting"
	"github.com/kubeletargs/kubeletargs/internal/source"
)

// The options of GetWorkerFlags that hold kubelet's settings.
const (
	labels    = "--labels"
	taints    = "--taints"
	extraArgs = "--kubelet-extra-args"
)

var kubeletOptions = [...]string{labels, taints, extraArgs}

// alikeOptions are k0s's only others that speak of labels, taints or kubelet, in any release up to 1.36.
var alikeOptions = [...]string{"--no-taints", "--kubelet-root-dir"}

// withoutQuotes stands for k0sctl, a shell and the service manager, each of which removes
// some quotes. Which remain depends on the machine, so none is held against the user.
var withoutQuotes = strings.NewReplacer(`\"`, "", `"`, "", "'", "")

// options are those of "k0s install", as far as they bear on kubelet.
type options struct {
	text           source.Text // whose placeholders the values may have
	isController   bool        // so it runs no kubelet, unless an option says so
	joinsExtraArgs bool        // otherwise the last --kubelet-extra-args replaces the others

	values            map[string][]kubeletargs.Word // by option
	problems, clashes report.Report
}

// read returns what the arguments give kubelet, as Kubelet.Start does.
func (o *options) read(args []kubeletargs.Word) installer.Reading {
	o.parse(args)
	reading := installer.Reading{Preset: preset.Preset{Installer: name}}
	if o.isController && !slices.ContainsFunc(args, o.mayEnableWorker) {
		for _, option := range kubeletOptions {
			o.reportUnused(option)
		}
		reading.Problems = o.problems.Problems()
		return reading
	}
	reading.Words = o.extraArguments()
	if !o.isDiscarded(labels, installer.LabelsFlag, reading.Words) {
		for _, value := range o.values[labels] {
			reading.Words = append(reading.Words, installer.Argument(installer.LabelsFlag, value.Text, value.Source))
		}
	}
	if !o.isDiscarded(taints, installer.TaintsFlag, reading.Words) {
		reading.Taints = o.taints()
	}
	reading.Problems, reading.Clashes = o.problems.Problems(), o.clashes.Problems()
	return reading
}

func (o *options) parse(args []kubeletargs.Word) {
	o.values = map[string][]kubeletargs.Word{}
	for i := 0; i < len(args); i++ {
		at := args[i].Source
		option, value, hasValue := strings.Cut(withoutQuotes.Replace(args[i].Text), "=")
		if o.text.IsUnknown(option) {
			o.problems.Add(report.StandsFor(at, "whole options"))
		}
		if !slices.Contains(kubeletOptions[:], option) {
			o.checkSpelling(option, at)
			if !hasValue && strings.HasSuffix(option, "-extra-args") { // so the next word is another program's flag
				i++
			}
			continue
		}
		if !hasValue && i+1 < len(args) {
			i++
			value, at = withoutQuotes.Replace(args[i].Text), args[i].Source
		}
		if value != "" {
			o.values[option] = append(o.values[option], kubeletargs.Word{Text: value, Source: at})
		}
	}
}

// checkSpelling reports an option that k0s lacks, if it is evidently meant for one of kubeletOptions.
func (o *options) checkSpelling(option string, at kubeletargs.Source) {
	if !strings.HasPrefix(option, "--") || slices.Contains(alikeOptions[:], option) || o.text.Mask().Hides(option) {
		return
	}
	nearest := report.Nearest(option, slices.Values(kubeletOptions[:]))
	isInOption := func(word string) bool { return strings.Contains(option, word) }
	if nearest == "" && !slices.ContainsFunc([]string{"label", "taint", "kubelet"}, isInOption) {
		return
	}
	cause := "k0s has no such option, and refuses to install; it takes kubelet's settings from " + report.Or(kubeletOptions[:])
	p := installer.Dropped(at, cause)
	p.Fix = nearest
	o.problems.Add(p)
}

func (o *options) mayEnableWorker(arg kubeletargs.Word) bool {
	option, value, _ := strings.Cut(arg.Text, "=")
	return (option == "--enable-worker" || option == "--single") && value != "false" || o.text.IsUnknown(option)
}

func (o *options) reportUnused(option string) {
	for _, value := range o.values[option] {
		cause := "a controller runs no kubelet without --enable-worker or --single, so " + option + " has no effect"
		o.problems.Add(kubeletargs.Problem{Code: kubeletargs.Unused, Warning: true, Source: value.Source, Cause: cause})
	}
}

// isDiscarded reports whether one of kubelet's arguments replaces what an option gives, and records that problem.
func (o *options) isDiscarded(option, flag string, args []kubeletargs.Word) bool {
	i := slices.IndexFunc(args, func(arg kubeletargs.Word) bool { return strings.HasPrefix(arg.Text, "--"+flag+"=") })
	if i < 0 || o.values[option] == nil {
		return false
	}
	p := installer.Ignored(args[i].Source, "in "+extraArgs+" this flag discards "+option+"; move its items there")
	p.Flag = flag
	o.clashes.Add(p)
	return true
}

// taints mirrors parseTaint. Each use of the option adds to the list.
func (o *options) taints() *installer.Taints {
	values := o.values[taints]
	if values == nil {
		return nil
	}
	all := &installer.Taints{At: values[0].Source}
	for _, value := range values {
		for text := range strings.SplitSeq(value.Text, ",") {
			pair, effect, hasEffect := strings.Cut(text, ":")
			if !hasEffect && o.text.Mask().Hides(text) {
				o.problems.Add(report.StandsFor(value.Source, "whole taints"))
				continue
			}
			item := list.Item{Effect: effect}
			item.Key, item.Value, _ = strings.Cut(pair, "=")
			all.List = append(all.List, installer.Taint{Item: item, At: value.Source})
		}
	}
	return all
}

// extraArguments returns kubelet's arguments in --kubelet-extra-args. K0s's flags.Split cuts it at
// each blank, and makes a map of the words.
func (o *options) extraArguments() []kubeletargs.Word {
	var args []kubeletargs.Word
	for i, value := range o.values[extraArgs] {
		if !o.joinsExtraArgs && i < len(o.values[extraArgs])-1 {
			cause := "k0s takes only the last " + extraArgs + "; give all of kubelet's flags in one"
			o.clashes.Add(installer.Ignored(value.Source, cause))
			continue
		}
		args = append(args, o.split(value)...)
	}
	return o.lastOfEachName(args)
}

// split returns the words of one value. K0s writes each back as name=value, even if it had no "=".
func (o *options) split(value kubeletargs.Word) (args []kubeletargs.Word) {
	words := strings.Fields(value.Text)
	for i := 0; i < len(words); i++ {
		word := words[i]
		flag := setting.PlainName(strings.TrimLeft(word, "-"))
		p := installer.Dropped(value.Source, `k0s gives a flag that has no "=" an empty value`)
		p.Flag = flag
		switch {
		case !strings.HasPrefix(word, "-") || strings.Contains(word, "=") || !installer.IsKubeletFlag(flag):
		case !setting.Lookup(flag).NeedsValue():
			p.Cause, p.Fix = p.Cause+", which kubelet refuses", word+"=true"
			o.problems.Add(p)
			continue
		case i+1 < len(words) && !strings.HasPrefix(words[i+1], "-"):
			p.Cause += `, and kubelet refuses the next word; join the two with "="`
			o.problems.Add(p)
			i++
			continue
		default:
			word += "="
		}
		args = append(args, kubeletargs.Word{Text: word, Source: value.Source})
	}
	return args
}

// lastOfEachName leaves out each argument whose name comes again, even one that kubelet would merge.
func (o *options) lastOfEachName(args []kubeletargs.Word) (kept []kubeletargs.Word) {
	last := map[string]int{}
	for i, arg := range args {
		flag, _, _ := installer.CutArgument(arg.Text)
		last[flag] = i
	}
	for i, arg := range args {
		switch flag, _, _ := installer.CutArgument(arg.Text); {
		case last[flag] == i || !installer.IsKubeletFlag(flag):
			kept = append(kept, arg)
		case args[last[flag]].Text != arg.Text:
			p := installer.Ignored(arg.Source, "k0s keeps only the last value of a repeated flag")
			p.Flag = flag
			o.clashes.Add(p)
		}
	}
	return kept
}
