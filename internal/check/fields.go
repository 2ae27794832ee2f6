package check

import (
	"math"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/document"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
	"github.com/kubeletargs/kubeletargs/internal/list"
	"github.com/kubeletargs/kubeletargs/internal/report"
)

// This file holds the rules for one field that has no flag. Unless a comment says
// otherwise, each mirrors ValidateKubeletConfiguration.

// entries returns the items of a list or map that has no flag.
func (c *checker) entries(a answer) []document.Node {
	if v := c.table.Config.Lookup(a.setting); v != nil && !v.Invalid {
		return v.Children
	}
	return nil
}

// badEntry records an item of such a list with which kubelet would exit.
func (c *checker) badEntry(a answer, item document.Node, cause string) {
	c.broken(a, kubeletargs.Problem{Code: kubeletargs.InvalidValue, Source: item.Source, Cause: cause})
}

func (c *checker) checkSwapBehavior(a answer) {
	if !a.isFilled() {
		return
	}
	c.needsGate(a, "", "the setting", "NodeSwap")
	other := "NoSwap"
	if c.release < 30 {
		other = "UnlimitedSwap"
	}
	c.fault(a, "", oneOf(a, "LimitedSwap", other))
}

func (c *checker) checkThrottlingFactor(a answer) {
	factor, err := strconv.ParseFloat(a.text, 64)
	switch {
	case err != nil:
	case factor <= 0 || factor > 1:
		c.invalid(a, "%s is not above 0 and at most 1", a.text)
	case c.release >= 37 && factor != 0.9: // which was the default, and so is in many files
		c.needsGate(a, "", "the setting", "MemoryQoS")
	}
}

func (c *checker) checkReservationPolicy(a answer) {
	if a.is("TieredReservation") {
		c.needsGate(a, "", "this policy", "MemoryQoS")
	}
}

// checkHiddenMetrics mirrors metrics.ValidateShowHiddenMetricsVersion.
func (c *checker) checkHiddenMetrics(a answer) {
	if previous := kubelet.ReleaseName(c.minor - 1); a.text != "" && a.text != previous {
		c.invalid(a, "kubelet %s takes only the release before it, %s", kubelet.ReleaseName(c.minor), previous)
	}
}

// checkTracing mirrors ValidateTracingConfiguration of component-base.
func (c *checker) checkTracing(a answer) {
	c.needsGate(a, "", "tracing", "KubeletTracing")
	if a.setting != kubelet.TracingEndpoint || a.open {
		return
	}
	endpoint := a.text
	if !strings.Contains(endpoint, "//") {
		endpoint = "dns://" + endpoint
	}
	if u, err := url.Parse(endpoint); err != nil || !slices.Contains([]string{"dns", "unix", "unix-abstract"}, u.Scheme) {
		c.invalid(a, "value %s is not host:port, or a URL with the scheme dns, unix or unix-abstract", report.Quote(a.text))
	}
}

func (c *checker) checkPodLogsDir(a answer) {
	if a.open {
		return
	}
	name := a.text
	if c.Target.Windows {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	// Kubelet makes a relative path in the main file absolute and clean, from a folder that may not be known.
	inMain := c.table.Files.Main != nil && c.table.Config.Lookup(a.setting).File == c.table.Files.Main.Root.File
	isAbsolute := strings.HasPrefix(name, "/") || c.Target.Windows && strings.Contains(name, ":/")
	switch {
	case strings.ContainsFunc(name, func(r rune) bool { return r > '\x7f' }):
		c.invalid(a, "the path is not ASCII")
	case name != "" && !isAbsolute && inMain:
	case !isAbsolute:
		c.invalid(a, "the path is not absolute")
	case c.Target.Windows && strings.HasPrefix(name, "//"): // a share
	case path.Clean(name) != name:
		c.broken(a, kubeletargs.Problem{Code: kubeletargs.InvalidValue,
			Cause: "the path is not in its shortest form", Fix: path.Clean(name)})
	}
}

// checkLinuxOnly mirrors validateKubeletOSConfiguration for Windows.
func (c *checker) checkLinuxOnly(a answer) {
	if c.Target.Windows {
		c.invalid(a, "the Windows kubelet refuses this field")
	}
}

// checkIDsPerPod mirrors validateKubeletOSConfiguration for Linux.
func (c *checker) checkIDsPerPod(a answer) {
	const unit = 65536
	c.checkLinuxOnly(a)
	if n, known := a.integer(); known && (n < unit || n%unit != 0 || n > math.MaxUint32) {
		c.invalid(a, "%d is not a multiple of %d, above zero, that fits in 32 bits", n, unit)
	}
}

// checkCurves mirrors cliflag.TLSCurvePreferences, which takes the curves that Go's crypto/tls can name.
func (c *checker) checkCurves(a answer) {
	known := []string{
		"23", "24", "25", // P-256, P-384 and P-521
		"29",                   // X25519
		"4587", "4588", "4589", // three of those with ML-KEM
	}
	seen := map[string]bool{}
	for _, curve := range c.entries(a) {
		switch {
		case !slices.Contains(known, curve.Text):
			c.badEntry(a, curve, "curve "+curve.Text+" is not "+report.Or(known))
		case seen[curve.Text]:
			c.badEntry(a, curve, "curve "+curve.Text+" is given twice")
		}
		seen[curve.Text] = true
	}
}

func (c *checker) checkPodSysctls(a answer) {
	if len(c.entries(a)) == 0 {
		return
	}
	c.checkLinuxOnly(a)
	c.needsGate(a, "", "the setting", "DefaultPodSysctls")
	seen := map[string]bool{}
	for _, entry := range c.entries(a) {
		it := list.Item{Key: entry.Key}
		problems := list.Sysctls.Check(&it)
		allows := func(n namespaced) bool { return n.in(c.minor) && n.covers(it.Key) }
		switch {
		case c.Full():
			return
		case problems != nil || strings.Contains(entry.Key, "*"):
			c.badEntry(a, entry, report.Quote(entry.Key)+" is not the name of one sysctl")
		case !slices.ContainsFunc(namespacedSysctls[:], allows):
			c.notNamespaced(a, entry.Key)
		case seen[it.Key]:
			c.badEntry(a, entry, "sysctl "+report.Quote(it.Key)+" is given in two spellings")
		}
		seen[it.Key] = true
	}
}

// checkTaintTimes refuses a timeAdded, which only a file can give.
func (c *checker) checkTaintTimes(a answer) {
	if !a.byField {
		return
	}
	for _, taint := range c.entries(a) {
		if taint.Find("timeAdded") >= 0 {
			c.badEntry(a, taint, "kubelet refuses a taint with a timeAdded")
		}
	}
}

// imagePatternFault mirrors getAllowlistImagePattern. It returns "" for a good pattern.
func imagePatternFault(pattern string, release int) string {
	prefix, isWildcard := strings.CutSuffix(pattern, "/*")
	name := pattern[strings.LastIndexByte(pattern, '/')+1:]
	repository := pattern
	host, rest, found := strings.Cut(pattern, "/")
	hasRegistry := found && (strings.ContainsAny(host, ".:") || host == "localhost" || host != strings.ToLower(host))
	if hasRegistry {
		repository = rest
	}
	// Before 1.36 the pattern must be the name as ParseNormalizedNamed spells it out.
	isShort := !hasRegistry || host == "index.docker.io" || host == "docker.io" && !strings.Contains(rest, "/")
	isOdd := func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789._-/", r)
	}
	switch {
	case pattern != strings.TrimSpace(pattern):
		return "has a space at one end"
	case prefix == "":
		return "names no image or registry"
	case strings.Contains(prefix, "*"):
		return `may have "*" only at its end, after "/"`
	case isWildcard:
		return ""
	case strings.ContainsAny(name, ":@"):
		return "has a tag or a digest"
	case name == "" || strings.ContainsFunc(repository, isOdd):
		return "is not the name of an image"
	case isShort && release < 36:
		return "is not a full name, such as docker.io/library/pause, which kubelet needs before 1.36"
	}
	return ""
}
