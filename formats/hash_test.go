package formats_test

import (
	"testing"

	"github.com/kubeletargs/kubeletargs/formats"
)

func TestSetsThatAnInstallerTreatsDifferentlyHashApart(t *testing.T) {
	const join = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: JoinConfiguration\n"
	for _, c := range []struct {
		name   string
		format formats.Format
		a, b   string
	}{
		{
			name: "k3s appends", format: formats.K3s,
			a: "kubelet-arg: [eviction-hard=memory.available<1Gi]",
			b: "kubelet-arg: [eviction-hard+=memory.available<1Gi]",
		},
		{
			name: "kubeadm's taints as an extra argument", format: formats.Kubeadm,
			a: "nodeRegistration: {taints: [{key: a, effect: NoSchedule}]}",
			b: "nodeRegistration: {kubeletExtraArgs: {register-with-taints: 'a:NoSchedule'}}",
		},
		{
			name: "kubeadm's implied taint", format: formats.Kubeadm,
			a: join + "nodeRegistration: {}",
			b: join + "nodeRegistration: {}\ncontrolPlane: {}",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			hashOf := func(text string) uint64 {
				set, _ := c.format.Decode("", []byte(text))
				hash, err := set.Hash()
				if err != nil {
					t.Fatal(err)
				}
				return hash
			}
			if hashOf(c.a) == hashOf(c.b) {
				t.Error("the hashes are the same")
			}
		})
	}
}
