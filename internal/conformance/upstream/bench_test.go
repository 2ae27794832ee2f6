package upstream

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	apilabels "k8s.io/apimachinery/pkg/labels"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/labels"
	"github.com/kubeletargs/kubeletargs/selector"
	"github.com/kubeletargs/kubeletargs/sysctls"
	"github.com/kubeletargs/kubeletargs/taints"
)

// A maker makes items such as clusters have, at random.
type maker struct{ *rand.Rand }

func (m maker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m maker) key(i int) string {
	return m.pick("", "", "example.com/", "node.kubernetes.io/", "topology.kubernetes.io/", "karpenter.k8s.aws/", "cloud.google.com/") +
		m.pick("zone", "pool", "instance-type", "gpu", "team", "capacity_type", "nodegroup-image", "lifecycle") + fmt.Sprint(i)
}

func (m maker) value() string {
	return m.pick("true", "web", "us-east-1a", "m5.2xlarge", "ON_DEMAND", "ami-0c55b159cbfafe1f0", "v1.34.3", "7")
}

func (m maker) label(i int) string { return m.key(i) + "=" + m.value() }

func (m maker) taint(i int) string {
	return m.label(i) + ":" + m.pick("NoSchedule", "NoExecute", "PreferNoSchedule")
}

func (m maker) sysctl(i int) string {
	return m.pick("net.core.", "net.ipv4.", "net.ipv6.conf.all.", "net.netfilter.", "fs.mqueue.") +
		m.pick("somaxconn", "tcp_keepalive_time", "ip_local_port_range", "rmem", "msg_max") + fmt.Sprint(i) + m.pick("", "", "*")
}

func (m maker) term(i int) string {
	key := m.key(i)
	return m.pick(key+"="+m.value(), key+"="+m.value(), key+"!="+m.value(), key, "!"+key,
		key+" in ("+m.value()+", "+m.value()+", "+m.value()+")", key+" notin ("+m.value()+")")
}

func upstreamSelector(text string) (string, error) {
	s, err := apilabels.Parse(text)
	if err != nil {
		return "", err
	}
	return s.String(), nil
}

// texts returns many different lists, so that no branch predictor learns one.
func texts(items int, item func(maker, int) string) []string {
	m := maker{rand.New(rand.NewPCG(3, uint64(items)))}
	lists := make([]string, 10240/items)
	for i := range lists {
		list := make([]string, items)
		for j := range list {
			list[j] = item(m, j)
		}
		lists[i] = strings.Join(list, ",")
	}
	return lists
}

func versus(b *testing.B, item func(maker, int) string, ours, theirs func(string) (string, error)) {
	for _, size := range []int{10, 1000} {
		inputs := texts(size, item)
		for _, side := range []struct {
			name  string
			parse func(string) (string, error)
		}{{"ours", ours}, {"upstream", theirs}} {
			b.Run(fmt.Sprint(size, "/", side.name), func(b *testing.B) {
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					if _, err := side.parse(inputs[i%len(inputs)]); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkLabels(b *testing.B)   { versus(b, maker.label, text(labels.ParseList), Labels) }
func BenchmarkTaints(b *testing.B)   { versus(b, maker.taint, text(taints.ParseList), Taints) }
func BenchmarkSysctls(b *testing.B)  { versus(b, maker.sysctl, text(sysctls.ParseList), SysctlParser()) }
func BenchmarkSelector(b *testing.B) { versus(b, maker.term, text(selector.Parse), upstreamSelector) }

func BenchmarkFlags(b *testing.B) {
	argv := []string{
		"--node-labels=example.com/pool=blue,tier=web,topology.kubernetes.io/zone=us-east-1a,node.kubernetes.io/lifecycle=spot",
		"--register-with-taints=dedicated=web:NoSchedule,example.com/gpu:NoExecute", "--max-pods", "110", "--v=2",
		"--eviction-hard=memory.available<200Mi,nodefs.available<10%", "--kube-reserved=cpu=100m,memory=1Gi", "--cluster-dns=10.96.0.10",
		"--kubeconfig=/etc/kubernetes/kubelet.conf", "--container-runtime-endpoint=unix:///run/containerd/containerd.sock",
		"--cloud-provider=external", "--feature-gates=RotateKubeletServerCertificate=true", "--node-ip=192.0.2.10",
	}
	b.Run("12/ours", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			set, _ := flags.Parse(argv)
			if _, err := set.Argv(newest); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("12/upstream", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := Parse(argv); err != nil {
				b.Fatal(err)
			}
		}
	})
}
