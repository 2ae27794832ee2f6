package clusterapi_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

const taintsFlag = "register-with-taints"

// The samples are values of made-up flags, which may hold any text, and one machine can have many.
var target = flags.Target{Waive: []kubeletargs.Code{kubeletargs.UnknownFlag}}

var (
	literals = strings.Fields(`a b/c é 世 😀 1 0 0x 0b 0o 1e 1. 1_ . - + _ ~ ? : , # & * ! | > < << = % @ [ ] } ` +
		"` $ --- ... y n t f O nu tru .in 2024-1- 1:2 null true 1e3 010 ${A} ${A}")
	// Each of these that is Jinja comes to x, but only while its strings stay as they are.
	expressions = []string{
		`{{ x }}`, `{{ x }}`, `{{x}}`, `{{ d["x"] }}`, `{{ d['x'] }}`, `{{ x|default('') }}`, `{{ x*"'"|length }}`,
		`{{ x*'"'|length }}`, `{{ {"a": x}.a }}`, `{{ {'a': x}.a }}`, `{{ x*(" #"|length-1) }}`,
		`{{ x  *  ("a b"|length-2) }}`, `{{ x*('a b c d e f'|length-10) }}`, `{{ x*("$$"|length-1) }}`,
		`{{ .x }}`, `{{ x x }}`,
	}
	padding = []int{0, 0, 0, 0, 40, 50, 55, 60, 65, 70, 90}

	// Each filling turns some text into a number, a boolean or null, brings quotes, or moves a space past the margin.
	fillings = []filling{
		{}, {"1", "1", "1"}, {"[", "a", "b"}, {"-", "0", ""}, {"--", "a", "b"}, {"..", "a", "b"}, {"0x", "1", "1"},
		{x: "es"}, {x: "rue"}, {x: "false"[1:]}, {x: "n"}, {x: "ll"}, {x: "e"}, {x: "f"}, {x: "o"},
		{strings.Repeat("a", 45), "a", "b"}, {strings.Repeat("a", 52), "a", "b"}, {strings.Repeat("a", 59), "a", "b"},
	}
)

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// samples returns flags with awkward values, of which most have placeholders.
func samples() []flags.Pair {
	random := rand.New(rand.NewPCG(18, 0))
	all := []flags.Pair{
		{Name: "node-ip", Value: `{{ d['x'] }}`},
		{Name: "healthz-port", Value: `102{{ x }}`},
		{Name: "resolv-conf", Value: ""},
		{Name: "provider-id", Value: `a{{ "$" }}{{ x }}`},
	}
	for i := range 400 {
		value, name := "", "x"
		for range 1 + random.IntN(2) {
			for range random.IntN(3) {
				value += pick(random, literals)
			}
			value += strings.Repeat("a", pick(random, padding))
			if random.IntN(5) > 0 {
				value += strings.ReplaceAll(pick(random, expressions), "x", name)
				name = "y"
			}
		}
		if random.IntN(4) == 0 {
			value += pick(random, literals)
		}
		all = append(all, flags.Pair{Name: fmt.Sprintf("f%d%s", i, strings.Repeat("z", random.IntN(3)*9)), Value: value})
	}
	for i, expression := range expressions {
		head := pick(random, []string{"", "1", "a"})
		all = append(all,
			flags.Pair{Name: taintsFlag, Value: fmt.Sprintf("k%d=%s%s:NoSchedule", i, head, expression)},
			flags.Pair{Name: taintsFlag, Value: fmt.Sprintf("%s/k%d=010:NoExecute", expression, i)})
	}
	return all
}

func template(pairs ...flags.Pair) formats.Template {
	var layers []formats.Template
	for _, pair := range pairs { // as layers, so that taints add up
		layer, _ := formats.NewTemplate([]flags.Pair{pair}, formats.Jinja|formats.Variables) // a failure stays in it
		layers = append(layers, layer)
	}
	return formats.MergeTemplates(layers...)
}

// asGiven returns the registration that holds each sample as it stands.
func asGiven(pairs ...flags.Pair) (n bootstrapv1.NodeRegistrationOptions) {
	taints := []corev1.Taint{}
	for _, pair := range pairs {
		if pair.Name != taintsFlag {
			n.KubeletExtraArgs = append(n.KubeletExtraArgs, bootstrapv1.Arg{Name: pair.Name, Value: &pair.Value})
			continue
		}
		colon := strings.LastIndex(pair.Value, ":")
		key, value, _ := strings.Cut(pair.Value[:colon], "=")
		taints = append(taints, corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(pair.Value[colon+1:])})
	}
	n.Taints = &taints
	return n
}

// A route turns samples into the file that cloud-init is to write for a release's kubeadm.
type route func(pairs []flags.Pair, release string, f filling) (string, error)

// throughClusterAPI follows a cluster template's text.
func throughClusterAPI(text, release string, f filling) (string, error) {
	registration, err := clusterctl(text, f)
	if err != nil {
		return "", err
	}
	return marshal(registration, release)
}

// fromGoValues follows a nodeRegistration that was given Go values of the same shape.
func fromGoValues(registration any, release string, f filling) (string, error) {
	text, err := json.Marshal(map[string]any{"nodeRegistration": registration})
	if err != nil {
		return "", err
	}
	return throughClusterAPI(string(text), release, f)
}

// differs returns how kubeadm's reading differs from the filled samples, or nil.
func (m machine) differs(pairs []flags.Pair, write route, release string, f filling) error {
	want, err := contents(asGiven(pairs...), func(text string) (string, error) { return m.fill(text, f) })
	if err != nil {
		return err
	}
	file, err := write(pairs, release, f)
	if err != nil {
		return err
	}
	got, err := m.boot(file, release, f)
	if err != nil {
		return fmt.Errorf("%w\n%s", err, file)
	}
	byText := cmpopts.SortSlices(func(a, b corev1.Taint) bool { return a.ToString() < b.ToString() })
	if diff := cmp.Diff(want, got, byText); diff != "" {
		return errors.New(diff)
	}
	return nil
}

// suited returns the samples for which a filling keeps to the limits in docs/templates.md.
func (m machine) suited(pairs []flags.Pair, f filling) []flags.Pair {
	return slices.DeleteFunc(slices.Clone(pairs), func(pair flags.Pair) bool {
		filled, _ := m.fill(pair.Value, f)
		return strings.HasSuffix(filled, ":") && !strings.HasSuffix(pair.Value, ":")
	})
}

// allArrive checks that each sample reaches each kubeadm exactly, with each of the fillings.
func (m machine) allArrive(pairs []flags.Pair, write route, fillings []filling) {
	for _, f := range fillings {
		for batch := range slices.Chunk(m.suited(pairs, f), 45) { // a set has at most 100 placeholders
			for _, release := range releases {
				if err := m.differs(batch, write, release, f); err != nil {
					m.t.Fatalf("kubeadm %s, filled with %q: %v", release, f, err)
				}
			}
		}
	}
}

// judged returns the samples that a format writes, and those that it refuses with their problems.
func judged(t *testing.T, format formats.Format) ([]flags.Pair, map[flags.Pair]kubeletargs.Problem) {
	pairs := samples()
	var written []flags.Pair
	refused := map[flags.Pair]kubeletargs.Problem{}
	for _, pair := range pairs {
		if _, err := template(pair).Encode(format, target); err != nil {
			refused[pair] = kubeletargs.ProblemsOf(err)[0]
		} else {
			written = append(written, pair)
		}
	}
	t.Logf("%s writes %d samples and refuses %d", format, len(written), len(refused))
	if min(len(written), len(refused)) < len(pairs)/10 {
		t.Fatal("the samples are too much alike")
	}
	return written, refused
}

func TestWhatIsWrittenForClusterAPIArrives(t *testing.T) {
	written, _ := judged(t, formats.ClusterAPI)
	m := newMachine(t)
	m.allArrive(written, func(pairs []flags.Pair, release string, f filling) (string, error) {
		text, err := template(pairs...).Encode(formats.ClusterAPI, target)
		check(t, err)
		return throughClusterAPI(text, release, f)
	}, fillings)
	m.allArrive(written, func(pairs []flags.Pair, release string, f filling) (string, error) {
		registration, err := template(pairs...).Registration(formats.ClusterAPI, target)
		check(t, err)
		return fromGoValues(registration, release, f)
	}, fillings[:2])
}

func TestWhatIsRefusedForClusterAPIBreaks(t *testing.T) {
	_, refused := judged(t, formats.ClusterAPI)
	m := newMachine(t)
	unchecked := func(pairs []flags.Pair, release string, f filling) (string, error) {
		return fromGoValues(asGiven(pairs...), release, f)
	}
	witnesses := slices.Clone(fillings)
	for length := range 80 { // only a few lengths of a variable may put a given space at the margin
		witnesses = append(witnesses, filling{strings.Repeat("a", length), "a", "b"})
	}
	for pair, problem := range refused {
		breaks := func(f filling) bool {
			return slices.ContainsFunc(releases, func(release string) bool {
				return m.differs(m.suited([]flags.Pair{pair}, f), unchecked, release, f) != nil
			})
		}
		if !slices.ContainsFunc(witnesses, breaks) {
			t.Errorf("--%s=%s arrives with every filling, but is refused: %v", pair.Name, pair.Value, problem)
		}
	}
}

// Jinja fills in kubeadm's own file as we wrote it, so that format carries what Cluster API cannot.
func TestWhatIsWrittenForKubeadmArrives(t *testing.T) {
	written, _ := judged(t, formats.Kubeadm)
	newMachine(t).allArrive(written, func(pairs []flags.Pair, release string, _ filling) (string, error) {
		api := map[string]string{"1.30": "v1beta3", "1.34": "v1beta4"}[release]
		text, err := template(pairs...).Encode(formats.Kubeadm.With(api), target)
		check(t, err)
		return "apiVersion: kubeadm.k8s.io/" + api + "\nkind: JoinConfiguration\n" +
			"discovery: {file: {kubeConfigPath: /dev/null}}\n" +
			text + "  name: node-a\n  criSocket: unix:///run/cri.sock\n", nil
	}, fillings[:3])
}

func TestEachFixArrivesAsTheValueWasMeant(t *testing.T) {
	var fixed []flags.Pair
	m := newMachine(t)
	for _, pair := range samples() {
		if pair.Name == taintsFlag {
			continue
		}
		meant := pair.Value
		pair.Name = "provider-id" // a made-up flag's value may be secret, and so gets no fix
		_, err := template(pair).Encode(formats.ClusterAPI, target)
		problems := kubeletargs.ProblemsOf(err)
		if len(problems) != 1 || problems[0].Code != kubeletargs.CannotCarry || problems[0].Fix == "" {
			continue
		}
		pair.Value = problems[0].Fix
		want, _ := m.fill(meant, fillings[1])
		if got, err := m.fill(pair.Value, fillings[1]); err != nil || got != want {
			t.Errorf("%s gives %q, but its fix %s gives %q, %v", meant, want, pair.Value, got, err)
		}
		fixed = append(fixed, flags.Pair{Name: fmt.Sprintf("fixed-%05d", len(fixed)), Value: pair.Value}) // as long a name
	}
	t.Logf("%d samples have a fix", len(fixed))
	if len(fixed) < 20 {
		t.Fatal("too few samples have a fix")
	}
	m.allArrive(fixed, func(pairs []flags.Pair, release string, f filling) (string, error) {
		text, err := template(pairs...).Encode(formats.ClusterAPI, target)
		check(t, err)
		return throughClusterAPI(text, release, f)
	}, fillings[:4])
}

func TestOnlyWhatJinjaCannotParseIsCalledNoJinja(t *testing.T) {
	tokens := strings.Fields(`a a a b 1 1.5 1e-3 "s" 's' . . | | ( ) ( ) [ ] [ ] { } , : = + - * ** // ~ == < ` +
		`not in is if else and or $ ! ; "`)
	random := rand.New(rand.NewPCG(19, 0))
	m := newMachine(t)
	var valid, invalid, missed int
	for range 20000 {
		text := "{{ a"[:3+random.IntN(2)]
		for range 1 + random.IntN(6) {
			token := pick(random, tokens)
			if unicode.IsLetter(rune(token[0])) || random.IntN(3) > 0 {
				text += " "
			}
			text += token
		}
		text += " }}"
		if strings.Index(text, "}}") < len(text)-2 {
			continue
		}
		_, ours := template(flags.Pair{Name: "provider-id", Value: text}).Encode(formats.NUL, target)
		_, theirs := m.ask(map[string]any{"action": "parse", "text": text})
		switch {
		case theirs == nil && ours != nil:
			t.Errorf("Jinja parses %s, but it is refused: %v", text, ours)
		case theirs == nil:
			valid++
		case ours == nil:
			missed++
		default:
			invalid++
		}
	}
	t.Logf("%d are Jinja; of the others, %d are refused and %d pass", valid, invalid, missed)
	if valid < 500 || missed > invalid/50 {
		t.Error("too few are Jinja, or too many of the others pass")
	}
}
