package installer

import "testing"

func TestACallOfKubeletIsFound(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       int
	}{
		{name: "alone", text: "kubelet --max-pods=5", want: 0},
		{name: "a path", text: "CMD /usr/bin/kubelet --v 2", want: 4},
		{name: "an array", text: `["/kubelet", "--v=2"]`, want: 2},
		{name: "a Makefile", text: "\t@kubelet  --v=2", want: 1},
		{name: "a longer word", text: "kubelet--v=2", want: -1},
		{name: "in quotes", text: `ssh a "kubelet --v=2"`, want: 7},
		{name: "after another use", text: "kubelet --version; kubelet --v=2", want: 19},
		{name: "a unit's name", text: "journalctl -u kubelet --no-pager", want: -1},
		{name: "a folder", text: "--root=/var/lib/kubelet --v=2", want: -1},
		{name: "a continued line", text: "kubelet \\\n  --v=2", want: 0},
		{name: "a continued line of cmd.exe", text: "C:\\k\\kubelet.exe ^\n  --v=2", want: 0},
		{name: "a list on several lines", text: "[\n'kubelet',\n'--v=2']", want: 3},
		{name: "the next command", text: "which kubelet\n--v=2", want: -1},
		{name: "after a misspelt flag", text: "kubelet --max-pod 3 --v=2", want: 0},
		{name: "after a short flag", text: "kubelet -v 2 --max-pods=3", want: 0},
		{name: "after a variable", text: "kubelet $(FLAGS) --v=2", want: 0},
		{name: "after another program", text: "kubelet && kubeadm --v=2", want: -1},
		{name: "a key's value", text: "command=kubelet --v=2", want: 0},
		{name: "an option's path", text: "run --entrypoint=/kubelet --v=2", want: 4},
		{name: "an option's name", text: "run --service=kube-system/kubelet --v=2", want: -1},
		{name: "a variable for the program", text: "${KUBELET_BIN} --v=2", want: 0},
		{name: "another variable", text: "kubeadm upgrade $KUBELET_VERSION --v=2", want: -1},
		{name: "an option's folder", text: "csi --kubelet-dir=/data/kubelet --v=5", want: -1},
		{name: "a command that may fail", text: "ExecStart=-/bin/kubelet --v=2", want: 0},
		{name: "a phase of kubeadm", text: "sudo kubeadm init phase upload-config \\\n kubelet --config a", want: -1},
		{name: "a user of kubectl", text: "kubectl config set-credentials kubelet --kubeconfig=a", want: -1},
		{name: "after kubectl", text: "kubectl drain a; kubelet --v=2", want: 17},
		{name: "prose", text: "Check the kubelet --config file.", want: -1},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := IndexCall(c.text); got != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}
