package check

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/kubeletargs/kubeletargs"
	"github.com/kubeletargs/kubeletargs/internal/kubelet"
)

// This file holds the rules for kubelet's own servers.

func (c *checker) serves() bool { return c.get(kubelet.EnableServer).is("true") }

// checkServerRotation mirrors ValidateKubeletConfiguration, which wants a gate for it.
func (c *checker) checkServerRotation() {
	if rotate := c.get(kubelet.RotateServerCertificates); rotate.is("true") {
		c.needsGate(rotate, "", "the setting", "RotateKubeletServerCertificate")
	}
}

// checkTLSPair refuses half of a pair, since InitializeTLS makes a certificate only if
// it has neither. Up to 1.35 kubelet then exits; later it fails each connection.
func (c *checker) checkTLSPair() {
	cert := c.get(kubelet.TLSCertFile)
	key := c.get(kubelet.TLSPrivateKeyFile)
	if cert.isFilled() == key.isFilled() || !c.serves() {
		return
	}
	given, missing := cert, key
	if key.isFilled() {
		given, missing = key, cert
	}
	p := kubeletargs.Problem{Code: kubeletargs.Conflict, Strict: c.release >= 36, Cause: "the setting needs " + missing.name()}
	c.broken(given, p, missing)
}

// checkCipherNames refuses a name that cliflag.TLSCipherSuites does not know.
func (c *checker) checkCipherNames(a answer) {
	var names []string
	for _, cipher := range kubelet.Ciphers {
		if cipher.Has(c.release) {
			names = append(names, cipher.Name)
		}
	}
	c.checkKeys(a, kubeletargs.InvalidValue, "cipher suite", names)
}

// checkHTTP2Cipher refuses a list that HTTP/2 cannot use, at which the server does not
// start (net/http's http2ConfigureServer). TLS 1.3 has ciphers of its own.
func (c *checker) checkHTTP2Cipher() {
	const rsa, ecdsa = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"
	ciphers := c.get(kubelet.TLSCipherSuites)
	if ciphers.text == "" || ciphers.open || !c.serves() {
		return
	}
	names := strings.Split(ciphers.text, ",")
	minimum := c.get(kubelet.TLSMinVersion)
	if !slices.Contains(names, rsa) && !slices.Contains(names, ecdsa) && !minimum.is("VersionTLS13") {
		c.conflict(ciphers, "", "HTTP/2 needs "+rsa+" or "+ecdsa+" in the list, or else "+minimum.name()+" of VersionTLS13", minimum)
	}
}

// A listener is one of kubelet's three servers.
type listener struct{ port, address answer }

// listeners returns the servers that are surely switched on (startKubelet, and run for healthz).
func (c *checker) listeners() []listener {
	address := c.get(kubelet.Address)
	all := []listener{
		{port: c.get(kubelet.Port), address: address},
		{port: c.get(kubelet.ReadOnlyPort), address: address},
		{port: c.get(kubelet.HealthzPort), address: c.get(kubelet.HealthzBindAddress)},
	}
	if !c.serves() {
		all = all[1:]
	}
	return slices.DeleteFunc(all, func(l listener) bool {
		port, known := l.port.integer()
		return !known || port == 0
	})
}

// ip returns the address that l binds, which is not valid if it is not known.
func (l listener) ip(release int) netip.Addr {
	if l.address.isEmpty() { // which kubelet ignores
		return parseIP(l.address.setting.Flag(release).Default)
	}
	return parseIP(l.address.text)
}

// checkPorts refuses two servers on one port. The second to bind fails, and unless
// that is healthz, kubelet exits.
func (c *checker) checkPorts() {
	if !c.gives(kubelet.Port) && !c.gives(kubelet.ReadOnlyPort) && !c.gives(kubelet.HealthzPort) {
		return
	}
	listeners := c.listeners()
	for i, second := range listeners {
		for _, first := range listeners[:i] {
			c.checkPortPair(first, second)
		}
	}
}

func (c *checker) checkPortPair(first, second listener) {
	firstPort, _ := first.port.integer()
	secondPort, _ := second.port.integer()
	if firstPort != secondPort {
		return
	}
	others := []answer{first.port, second.port}
	if first.address.setting != second.address.setting {
		a, b := first.ip(c.release), second.ip(c.release)
		if a != b && !a.IsUnspecified() && !b.IsUnspecified() {
			return
		}
		others = append(others, first.address, second.address)
	}
	c.conflict(blame(first.port, second.port), "", first.port.name()+" and "+second.port.name()+" must differ", others...)
}

// checkServerAddress refuses an IPv6 address that Linux binds only with a zone, which
// the setting cannot hold (ListenAndServeKubeletServer).
func (c *checker) checkServerAddress() {
	if !c.gives(kubelet.Address) || c.Target.Windows {
		return
	}
	address := c.get(kubelet.Address)
	ip := parseIP(address.text)
	isBound := slices.ContainsFunc(c.listeners(), func(l listener) bool { return l.address.setting == kubelet.Address })
	if isBound && ip.Is6() && (ip.IsLinkLocalUnicast() || ip.IsMulticast()) {
		c.invalid(address, "kubelet cannot listen on a link-local or multicast IPv6 address")
	}
}
