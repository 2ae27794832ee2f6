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
	for _, size := range []int{1, 3, 10, 100, 1000} {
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

// nodeFlags returns a dozen flags such as a node has, in no particular order.
func (m maker) nodeFlags() []string {
	some := func(n int, item func(i int) string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = item(i)
		}
		return strings.Join(items, ",")
	}
	ownLabel := func(i int) string {
		return strings.Replace(m.label(i), "topology.kubernetes.io/", "topology.example.com/", 1)
	}
	argv := []string{
		"--node-labels=" + some(2+m.IntN(5), ownLabel),
		"--register-with-taints=" + some(1+m.IntN(3), m.taint),
		fmt.Sprint("--max-pods=", 10+m.IntN(240)),
		fmt.Sprint("--v=", m.IntN(5)),
		fmt.Sprintf("--eviction-hard=memory.available<%dMi,nodefs.available<%d%%", 100+m.IntN(900), 5+m.IntN(10)),
		fmt.Sprintf("--%s-reserved=cpu=%dm,memory=%dMi", m.pick("kube", "system"), 50+m.IntN(200), 200+m.IntN(2000)),
		fmt.Sprintf("--cluster-dns=10.%d.0.10", m.IntN(200)),
		fmt.Sprintf("--node-ip=10.%d.%d.%d", m.IntN(200), m.IntN(200), m.IntN(200)),
		m.pick("--kubeconfig=/etc/kubernetes/kubelet.conf", "--root-dir=/mnt/data/kubelet", "--rotate-certificates"),
		m.pick("--container-runtime-endpoint=unix:///run/containerd/containerd.sock", "--cgroup-driver=systemd"),
		m.pick("--cloud-provider=external", "--hostname-override=ip-10-0-1-7.ec2.internal", "--read-only-port=0"),
		"--feature-gates=" + m.pick("RotateKubeletServerCertificate=true", "GracefulNodeShutdown=true,MemoryQoS=false"),
	}
	m.Shuffle(len(argv), func(i, j int) { argv[i], argv[j] = argv[j], argv[i] })
	return argv
}

func BenchmarkFlags(b *testing.B) {
	m := maker{rand.New(rand.NewPCG(5, 0))}
	inputs := make([][]string, 256)
	for i := range inputs {
		inputs[i] = m.nodeFlags()
	}
	b.Run("12/ours", func(b *testing.B) {
		b.ReportAllocs()
		for i := 0; b.Loop(); i++ {
			set, _ := flags.Parse(inputs[i%len(inputs)])
			if _, err := set.Argv(newest); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("12/upstream", func(b *testing.B) {
		b.ReportAllocs()
		for i := 0; b.Loop(); i++ {
			if _, err := Parse(inputs[i%len(inputs)]); err != nil {
				b.Fatal(err)
			}
		}
	})
}
