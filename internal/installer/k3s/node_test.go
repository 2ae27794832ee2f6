package k3s_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/kubeletargs/kubeletargs/config"
	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

const (
	k3sUnit    = "etc/systemd/system/k3s.service"
	k3sConfig  = "etc/rancher/k3s/config.yaml"
	k3sAgent   = "var/lib/rancher/k3s/agent/"
	k3sDropIns = k3sAgent + "etc/kubelet.conf.d/"
	rke2Units  = "usr/local/lib/systemd/system/"
	rke2Config = "etc/rancher/rke2/config.yaml"

	server = "[Service]\nExecStart=/usr/local/bin/k3s server"
	header = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
)

type files map[string]string

func (f files) resolve(version string) (formats.Node, config.Effective) {
	root := fstest.MapFS{}
	for name, content := range f {
		root[name] = &fstest.MapFile{Data: []byte(content)}
	}
	node, _ := formats.ReadNode(root) // the set remembers its errors
	return node, config.Resolve(node.Flags, flags.Target{Version: version, Partial: node.Partial})
}

// fieldsOf returns the fields at some paths, as text. One that is not known is "<nil>".
func fieldsOf(e config.Effective, want map[string]string) map[string]string {
	got := map[string]string{}
	for path := range want {
		var value any = e.Configuration()
		for key := range strings.SplitSeq(path, ".") {
			parent, _ := value.(map[string]any)
			value = parent[key]
		}
		got[path] = fmt.Sprint(value)
	}
	return got
}

func TestWhatTheProductsSetThemselves(t *testing.T) {
	both := map[string]string{
		"readOnlyPort": "0", "failSwapOn": "false", "serializeImagePulls": "false", "maxPods": "110",
		"authentication.anonymous.enabled": "false", "authentication.webhook.enabled": "true", "authorization.mode": "Webhook",
		"evictionHard":           "map[imagefs.available:5% nodefs.available:5%]",
		"evictionMinimumReclaim": "map[imagefs.available:10% nodefs.available:10%]",
		"address":                "<nil>", "healthzBindAddress": "<nil>", "cgroupDriver": "<nil>", "clusterDomain": "<nil>",
		"containerRuntimeEndpoint": "<nil>", "resolvConf": "<nil>", "staticPodPath": "<nil>",
	}
	for _, version := range []string{"1.31", "1.32", "1.37"} {
		for _, c := range []struct {
			node files
			own  map[string]string
		}{
			{files{k3sUnit: server}, map[string]string{
				"allowedUnsafeSysctls": "[net.ipv4.ip_forward net.ipv6.conf.all.forwarding]",
				"syncFrequency":        "1m0s", "fileCheckFrequency": "20s", "protectKernelDefaults": "false",
			}},
			{files{rke2Units + "rke2-agent.service": "[Service]\nExecStart=/bin/rke2 agent --profile cis"}, map[string]string{
				"allowedUnsafeSysctls": "<nil>", "volumePluginDir": "/var/lib/kubelet/volumeplugins",
				"syncFrequency": "30s", "fileCheckFrequency": "5s", "protectKernelDefaults": "true",
			}},
		} {
			_, e := c.node.resolve(version)
			for _, want := range []map[string]string{both, c.own} {
				if diff := cmp.Diff(want, fieldsOf(e, want)); diff != "" || e.Problems != nil {
					t.Errorf("%s, %v: %v\n%s", version, c.node, e.Problems, diff)
				}
			}
		}
	}
}

func TestNodes(t *testing.T) {
	for _, c := range []struct {
		name, version string
		node          files
		words         string
		fields        map[string]string
		problems      []string // the file's last name, the line, and "!" or "?" before the code
	}{
		{
			name: "the command line follows the files",
			node: files{
				k3sUnit:                 server + " --node-label c=3 --cluster-domain unit --kubelet-arg max-pods=3",
				k3sConfig:               "node-label: a=1\ncluster-domain: file\ncluster-dns: 10.0.0.1",
				k3sConfig + ".d/a.yaml": "node-label+: [b=2]\ncluster-dns+: 10.0.0.2",
				k3sConfig + ".d/b.txt":  "node-label: ignored",
			},
			words:  "--node-labels=a=1 --node-labels=b=2 --node-labels=c=3 --max-pods=3",
			fields: map[string]string{"clusterDomain": "unit", "clusterDNS": "[10.0.0.1 10.0.0.2]", "maxPods": "3"},
		},
		{
			name:     "the unit discards the file's labels",
			node:     files{k3sUnit: server + " --kubelet-arg=node-labels=zone=a", k3sConfig: "node-label: [tier=web]"},
			words:    "--node-labels=zone=a",
			problems: []string{"k3s.service:2!dropped"},
		},
		{
			name:     "an empty key is not mended by the command line",
			node:     files{k3sUnit: server + " --kubelet-arg=v=2", k3sConfig: "kubelet-arg+:\n"},
			words:    "--v=2",
			problems: []string{"config.yaml:1!invalid-value"},
		},
		{
			name:  "but it is by a later file",
			node:  files{k3sUnit: server, k3sConfig: "kubelet-arg:\n", k3sConfig + ".d/a.yml": "kubelet-arg+: v=2"},
			words: "--v=2",
		},
		{
			name: "variables",
			node: files{
				k3sUnit:          server + " -c /etc/unread.yaml\nEnvironmentFile=-/" + k3sUnit + ".env",
				k3sUnit + ".env": "K3S_CONFIG_FILE='/etc/other.yaml'\nK3S_RESOLV_CONF=/etc/r\nK3S_TOKEN=x",
				"etc/r":          "",
				"etc/other.yaml": "kubelet-arg: v=2", "etc/unread.yaml": "kubelet-arg: v=3", k3sConfig: "kubelet-arg: v=4",
			},
			words: "--v=2", fields: map[string]string{"resolvConf": "/etc/r"},
		},
		{
			name: "a unit with a name of the user's",
			node: files{
				"etc/systemd/system/k3s-backup.service": "[Service]\nExecStart=/bin/k3s etcd-snapshot save",
				"etc/systemd/system/k3s-node.service":   "[Service]\nExecStart=/bin/k3s agent --kubelet-arg v=2",
			},
			words: "--v=2",
		},
		{
			name: "the unit that is enabled",
			node: files{
				rke2Units + "rke2-server.service":                               "[Service]\nExecStart=/bin/rke2 server --kubelet-arg v=1",
				rke2Units + "rke2-agent.service":                                "[Service]\nExecStart=/bin/rke2 agent --kubelet-arg v=2",
				"etc/systemd/system/multi-user.target.wants/rke2-agent.service": "",
				rke2Config: "kubelet-arg: [alsologtostderr=true]",
			},
			words: "--v=2",
		},
		{
			name:  "kubelet's own unit comes first",
			node:  files{k3sUnit: server, "etc/systemd/system/kubelet.service": "[Service]\nExecStart=/bin/kubelet --v=5"},
			words: "--v=5",
		},
		{
			name: "no unit", node: files{k3sConfig: "kubelet-arg: v=2"},
			words: "--v=2", problems: []string{"config.yaml:0?unresolved"},
		},
		{
			name: "a script", node: files{k3sUnit: "[Service]\nExecStart=/bin/start-k3s"},
			problems: []string{"k3s.service:2!unresolved"},
		},
		{name: "faulty YAML", node: files{k3sUnit: server, k3sConfig: "a: b\n c: d"}, problems: []string{"config.yaml:2!syntax"}},
		{
			name: "kubelet's files lie over k3s's drop-in, in order of name",
			node: files{
				k3sUnit:                             server + " --kubelet-arg config=/etc/k.yaml --kubelet-arg config-dir=/etc/k.d",
				"etc/k.yaml":                        header + "evictionHard: {memory.available: 1Gi}\nmaxPods: 10\npodsPerCore: 10",
				"etc/k.d/a.conf":                    header + "podsPerCore: 20\nfailSwapOn: true",
				k3sDropIns + "00-k3s-defaults.conf": header + "port: 1",
				k3sDropIns + "05-a.conf":            header + "maxPods: 5\neventBurst: 5",
				k3sDropIns + "10-cli-config.conf":   header + "healthzPort: 1",
			},
			words: "--config=/etc/k.yaml --config-dir=/etc/k.d",
			fields: map[string]string{
				"evictionHard": "map[imagefs.available:5% memory.available:1Gi nodefs.available:5%]",
				"eventBurst":   "5", "maxPods": "10", "podsPerCore": "20", "failSwapOn": "true", "port": "10250", "healthzPort": "10248",
			},
		},
		{
			name: "older flags beat kubelet's file", version: "1.31",
			node: files{
				k3sUnit: server + " --kubelet-arg config=/etc/k.yaml", k3sAgent + "kubelet.kubeconfig": "",
				"etc/k.yaml": header + "failSwapOn: true",
			},
			words: "--config=/etc/k.yaml", problems: []string{"k.yaml:3!dropped"},
		},
		{
			name: "a drop-in replaces the taints",
			node: files{
				k3sUnit:               server + " --node-taint a:NoExecute",
				k3sDropIns + "a.conf": header + "registerWithTaints: [{key: b, effect: NoExecute}]",
			},
			problems: []string{"a.conf:3!dropped"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.version == "" {
				c.version = "1.34"
			}
			node, e := c.node.resolve(c.version)
			var words, problems []string
			for _, word := range node.Words {
				words = append(words, word.Text)
			}
			for _, p := range slices.Concat(node.Warnings, e.Problems) {
				mark := map[bool]string{false: "!", true: "?"}[p.Warning]
				problems = append(problems, fmt.Sprintf("%s:%d%s%s", p.File[strings.LastIndex(p.File, "/")+1:], p.Line, mark, p.Code))
			}
			if got := strings.Join(words, " "); got != c.words || !slices.Equal(problems, c.problems) {
				t.Errorf("got %q with %q:\n%v", got, problems, e.Problems)
			}
			if got := fieldsOf(e, c.fields); c.fields != nil && !cmp.Equal(c.fields, got) {
				t.Error(cmp.Diff(c.fields, got))
			}
		})
	}
}
