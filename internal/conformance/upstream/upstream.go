// Package upstream calls the newest Kubernetes release's own parsers and checks,
// as oracles for our tests and as peers for our benchmarks.
package upstream

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	cliflag "k8s.io/component-base/cli/flag"
	"k8s.io/component-base/featuregate"
	logsapi "k8s.io/component-base/logs/api/v1"
	_ "k8s.io/component-base/logs/json/register" // adds the flags of the JSON log format
	utilsysctl "k8s.io/component-helpers/node/util/sysctl"
	"k8s.io/kubernetes/cmd/kubelet/app/options"
	policy "k8s.io/kubernetes/pkg/apis/policy/validation"
	kubeletvalidation "k8s.io/kubernetes/pkg/kubelet/apis/config/validation"
	"k8s.io/kubernetes/pkg/kubelet/eviction"
	"k8s.io/kubernetes/pkg/kubelet/sysctl"
	"k8s.io/kubernetes/pkg/util/taints"
)

var errInvalid = errors.New("invalid")

// Labels parses and validates --node-labels, and returns its text in order of key.
func Labels(text string) (string, error) {
	m := cliflag.ConfigurationMap{}
	if err := m.Set(text); err != nil {
		return "", err
	}
	items := slices.Sorted(maps.Keys(m))
	for i, key := range items {
		if validation.IsQualifiedName(key) != nil || validation.IsValidLabelValue(m[key]) != nil {
			return "", errInvalid
		}
		items[i] += "=" + m[key]
	}
	return strings.Join(items, ","), nil
}

// Taints parses --register-with-taints, and returns its text in order of key and effect.
func Taints(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	list, _, err := taints.ParseTaints(strings.Split(text, ","))
	slices.SortFunc(list, compareTaints)
	items := make([]string, len(list))
	for i, t := range list {
		items[i] = t.Key + "=" + t.Value + ":" + string(t.Effect)
	}
	return strings.Join(items, ","), err
}

// SysctlParser returns a function that parses and validates
// --allowed-unsafe-sysctls, and returns its text in dot form and in order.
func SysctlParser() func(text string) (string, error) {
	fs := pflag.NewFlagSet("", pflag.ContinueOnError)
	patterns := fs.StringSlice("sysctls", nil, "")
	value := fs.Lookup("sysctls").Value
	return func(text string) (string, error) {
		*patterns = nil
		if err := value.Set(text); err != nil {
			return "", err
		}
		for i, pattern := range *patterns {
			if !policy.IsValidSysctlPattern(pattern) {
				return "", errInvalid
			}
			(*patterns)[i] = utilsysctl.NormalizeName(pattern)
		}
		slices.Sort(*patterns)
		return strings.Join(slices.Compact(*patterns), ","), nil
	}
}

// FlagSet returns kubelet's own flags, and the server that they fill in. It leaves
// out the few global flags, whose values would outlive a test.
func FlagSet() (*pflag.FlagSet, *options.KubeletServer) {
	server, err := options.NewKubeletServer()
	if err != nil {
		panic(err)
	}
	fs := pflag.NewFlagSet("kubelet", pflag.ContinueOnError)
	fs.SetNormalizeFunc(cliflag.WordSepNormalizeFunc)
	fs.SetOutput(io.Discard)
	server.AddFlags(fs)
	return fs, server
}

// Parse reads argv as kubelet does, but for a panic, which becomes an error.
func Parse(argv []string) (_ *options.KubeletServer, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("kubelet panics")
		}
	}()
	fs, server := FlagSet()
	if err = fs.Parse(argv); err == nil && fs.NArg() > 0 {
		err = errors.New("a positional argument")
	}
	return server, err
}

// gates returns kubelet's feature gates. Its command adds those of logging, without which validation panics.
var gates = sync.OnceValue(func() featuregate.FeatureGate {
	all := utilfeature.DefaultFeatureGate.DeepCopy()
	if err := logsapi.AddFeatureGates(all); err != nil {
		panic(err)
	}
	return all
})

// Validate applies kubelet's checks at start-up, and the late ones that need no machine.
func Validate(s *options.KubeletServer) error {
	config := s.KubeletConfiguration
	config.FailCgroupV1 = false
	_, thresholds := eviction.ParseThresholdConfig(nil, s.EvictionHard, s.EvictionSoft, s.EvictionSoftGracePeriod, s.EvictionMinimumReclaim)
	_, sysctls := sysctl.NewAllowlist(s.AllowedUnsafeSysctls)
	_, ciphers := cliflag.TLSCipherSuites(s.TLSCipherSuites)
	_, tlsVersion := cliflag.TLSVersion(s.TLSMinVersion)
	return errors.Join(options.ValidateKubeletFlags(&s.KubeletFlags),
		kubeletvalidation.ValidateKubeletConfiguration(&config, gates()), thresholds, sysctls, ciphers, tlsVersion)
}

func compareTaints(a, b corev1.Taint) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Effect, b.Effect))
}
