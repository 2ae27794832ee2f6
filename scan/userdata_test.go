package scan_test

import "github.com/kubeletargs/kubeletargs/formats"

const (
	mimeHead   = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"//\"\n\n"
	nodeConfig = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n"
	nodePart   = "--//\nContent-Type: application/node.eks.aws\n\n" + nodeConfig
)

var eksCases = []scanCase{
	{name: "parts", file: "user-data", places: 2, text: mimeHead + nodePart + `    flags: [--v=2]

--//
Content-Type: text/x-shellscript; charset="us-ascii"

#!/bin/bash
/etc/eks/bootstrap.sh a --kubelet-extra-args --planted=x #!unknown-flag
` + nodePart + `    flags: [--planted=x] #!unknown-flag
--//--
`},
	{name: "parts are merged", file: "user-data", places: 1, text: mimeHead + nodePart + `    flags: [--register-with-taints=a:NoSchedule] #!dropped
` + nodePart + `    flags: [--register-with-taints=b:NoSchedule]
--//--
`},
	{name: "a later part's flag over an earlier one's config", file: "user-data", places: 1, text: mimeHead + nodePart + `    config: {registerWithTaints: [{key: a, effect: NoExecute}]}
` + nodePart + `    config: {maxPods: 3}
    flags: [--register-with-taints=b:NoSchedule] #!dropped
--//--
`},
	{name: "a part in base64", format: formats.Nodeadm, places: 1, text: mimeHead + "--//\nContent-Type: application/node.eks.aws\n\n" +
		inBase64(nodeConfig+"    flags: [--planted=x]") + " #!unknown-flag\n--//--\n"},
	{name: "a part of the wrong type", text: mimeHead + "--//\nContent-Type: text/yaml\n\napiVersion: node.eks.aws/v1alpha1 #!dropped\nkind: NodeConfig\n--//--\n"},
	{name: "no last boundary", places: 1, text: "MIME-Version: 1.0 #!syntax\n" + mimeHead[len("MIME-Version: 1.0\n"):] + nodePart + "    flags: []\n"},
	{name: "a second document", places: 1, text: nodeConfig + "    flags: []\n---\napiVersion: node.eks.aws/v1alpha1 #!dropped\nspec: {kubelet: {flags: []}}\n"},
	{name: "nothing fills in a NodeConfig's variable", places: 1, text: nodeConfig + "    flags: ['--max-pods=${N}'] #!invalid-value\n"},
	{name: "a flag over the config", places: 1, text: nodeConfig + `    config: {registerWithTaints: [{key: a, effect: NoExecute}]}
    flags: [--register-with-taints=b:NoSchedule] #!dropped
`},
	{name: "an EC2NodeClass", places: 2, text: `
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
spec:
  kubelet:
    maxPods: "vcpus * 8"
    podsPerCore: -1 #!invalid-value
  userData: |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="B"

    --B
    Content-Type: application/node.eks.aws

    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec:
      kubelet:
        flags: [--planted=x] #!unknown-flag
    --B--
`},
	{name: "Bottlerocket", places: 2, text: `
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
spec:
  userData: |
    [settings.kubernetes]
    "max-pods" = -3 #!invalid-value
`},
	{name: "Windows", file: "user-data", places: 4, text: `
<powershell>
& $Script -EKSClusterName a -KubeletExtraArgs '--windows-service --planted=x' 3>&1 #!unknown-flag
& $Script -KubeletExtraArgs "--node-labels=a=$env:ZONE --max-pods=x" #!invalid-value
& $Script -kubeletextraargs --v=2 3>&1
& $Script -KubeletExtraArgs $Flags #?unresolved
</powershell>
`},
	{name: "a template of Terraform's", file: "user-data.sh.tpl", places: 1, text: `
#!/bin/bash
%{ if join ~}
/etc/eks/bootstrap.sh ${name} --kubelet-extra-args '--node-labels=${labels} --planted=x' #!unknown-flag
%{ endif ~}
`},
	{name: "Terraform itself", file: "main.tf", text: "# --kubelet-extra-args\nargs = \"--kubelet-extra-args --v=2\" #?unresolved\n"},
}

const call = "/etc/eks/bootstrap.sh demo "

var scriptCases = []scanCase{
	{name: "the line of each flag", file: "u.sh", places: 1, text: `
#!/bin/bash
ID=$(cat /id)
FLAGS="--planted=x" #!unknown-flag
FLAGS+=" --provider-id=a:///$ID"
` + call + `--b64-cluster-ca $CA --dns-cluster-ip "$DNS" \
  --kubelet-extra-args "$FLAGS \
    --max-pods=${PODS:-many}" #!invalid-value
`},
	{name: "no flags", file: "u.sh", places: 1, text: call + "\n"},
	{name: "a variable outside quotes", file: "u.sh", places: 1, text: "A='--v=2 --max-pods=3' #!dropped\n" + call + "--kubelet-extra-args $A\n"},
	{name: "a variable in single quotes", file: "u.sh", places: 1, text: "N=3\n" + call + "--kubelet-extra-args '--max-pods=$N' #!invalid-value\n"},
	{name: "a value as the next word", file: "u.sh", places: 1, text: call + `--kubelet-extra-args "--max-pods $N"`},
	{name: "flags that only running would give", file: "u.sh", places: 1, text: `
A=--v=2
if [ -e /gpu ]; then A=--v=3; fi
` + call + `--kubelet-extra-args "$A" #?unresolved
`},
	{name: "options that only running would give", file: "u.sh", places: 1, text: call + `"$@" #?unresolved`},
	{name: "within a function", file: "u.sh", places: 1, text: "join() {\n  true && sudo " + call + "--kubelet-extra-args --planted=x | logger #!unknown-flag\n}\n"},
	{name: "a condition within a function", file: "u.sh", places: 1, text: `
main() {
  A=--planted
  if [ -e /gpu ]; then A=--v=3; fi
  ` + call + `--kubelet-extra-args "$A" #?unresolved
}
`},
	{name: "a branch knows only what it assigns", file: "u.sh", places: 4, text: `
if [ -e /gpu ]; then
  A=--planted=x #!unknown-flag
  ` + call + `--kubelet-extra-args "$A"
else
  ` + call + `--kubelet-extra-args "$A" #?unresolved
fi
case $1 in
a) B=--v=2; ` + call + `--kubelet-extra-args "$B" ;;
b) ` + call + `--kubelet-extra-args "$B" ;; #?unresolved
esac
`},
	{name: "a forced format", format: formats.EKSBootstrap, places: 1, text: "set -e\n" + call + "--kubelet-extra-args --planted=x #!unknown-flag\n"},
	{name: "an open quote", file: "u.sh", text: "set -e\n" + call + "--kubelet-extra-args '--v=2 #!syntax\n"},
	{name: "files that it writes", file: "setup", places: 3, text: `
#!/usr/bin/env bash
cat <<END | sudo tee /etc/default/kubelet
KUBELET_EXTRA_ARGS=--node-ip=$IP --planted=x #!unknown-flag
END
echo 'KUBELET_EXTRA_ARGS=--planted=x' > /etc/sysconfig/kubelet #!unknown-flag
kubeadm join --config /dev/stdin <<-'END'
	kind: JoinConfiguration
	nodeRegistration: {kubeletExtraArgs: {max-pods: $N}} #!invalid-value
	END
# KUBELET_EXTRA_ARGS in a comment
sed -i 's/KUBELET_EXTRA_ARGS=/&--v=2/' /etc/default/kubelet #?unresolved
`},
	{name: "files that it writes through tee", file: "u.sh", places: 3, text: `
cat <<END | sudo tee /etc/default/kubelet
OTHER=a
KUBELET_EXTRA_ARGS=--planted=x #!unknown-flag
END
echo 'KUBELET_EXTRA_ARGS=--planted=x' | sudo tee -a /etc/sysconfig/kubelet >/dev/null #!unknown-flag
echo 'KUBELET_EXTRA_ARGS=--planted=x' 2>/dev/null >/etc/default/kubelet #!unknown-flag
echo 'KUBELET_EXTRA_ARGS=--v=N' | sed s/N/2/ | tee /etc/default/kubelet #?unresolved
`},
	{name: "kubelet with flags that only running would give", file: "u.sh", places: 2, text: `
flags=(--v=2)
exec /usr/bin/kubelet "${flags[@]}" #?unresolved
A=--planted
unset A
kubelet $A #?unresolved
cp kubelet "$DEST"
`},
	{name: "kubelet itself", file: "u.sh", places: 1, text: "kubelet --version\nexec /usr/bin/kubelet --planted=x #!unknown-flag\n"},
}
