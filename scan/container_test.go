package scan_test

var containerCases = []scanCase{
	{name: "the image names the release", file: "kubelet.service", version: "own", places: 1, text: `
[Service]
Environment=IMAGE=example.com:5000/kubelet:v1.35.1
ExecStart=/usr/bin/podman run --name kubelet --pid host -dv /run:/run --privileged \
  ${IMAGE} \
  --pod-infra-container-image=pause \ #!removed-flag
  --node-labels=foo= bar #!stray-word
`},
	{name: "started before the service's own command", file: "kubelet.service", places: 1, text: `
[Service]
EnvironmentFile=/run/metadata
ExecStartPre=/bin/mkdir -p /var/lib/a
ExecStartPre=/usr/bin/docker run -d \
  ${KUBELET_IMAGE} \
  --provider-id=${ID} \
  --max-pods=x #!invalid-value
ExecStart=docker logs -f kubelet
`},
	{name: "a script", file: "a.sh", places: 4, text: `#!/bin/sh
sudo docker container run $OPTIONS --rm example.com/kubelet --max-pods=x #!invalid-value
docker run -it example.com/hyperkube /hyperkube kubelet --max-pods=x #!invalid-value
podman --log-level=debug run --entrypoint /bin/kubelet tools:1.20 --max-pods=x #!invalid-value
docker run "$REGISTRY/kubelet:$TAG" --max-pods=x #!invalid-value
docker run example.com/kubelet --version
docker run --entrypoint=kubectl example.com/kubelet --context=a
docker run --name kubelet example.com/etcd --data-dir=/a
`},
	{name: "another image or a subcommand needs kubelet's flags", file: "a.sh", places: 3, text: `#!/bin/sh
docker run --rm "$VIRTUAL_KUBELET_IMAGE" --provider mock
docker run --rm "$KUBELET_CSR_APPROVER_IMAGE" --provider-regex=x
docker run --rm example.com/tool kubelet --server 10.0.0.1
docker run --rm example.com/tool kubelet --server 10.0.0.1 --kubeconfig=a #?unresolved
docker run --rm "$OUR_KUBELET_IMAGE" --max-pods=1 --planted=x #!unknown-flag
docker run --rm example.com/tools kubelet --port=x #!invalid-value
docker run --rm "$KUBELET_IMAGE" --planted=x #!unknown-flag
`},
	{name: "a variable that only has kubelet in its name", file: "kubelet.env", places: 4, text: `
KUBELET_IMAGE_TAG=v1.21.4
KUBELET_IMAGE_ARGS="--exec=/usr/local/bin/kubelet" #?unresolved
KUBELET_PORT=--port=x #!invalid-value
KUBELET_OPTS=--planted=x #!unknown-flag
KUBELET_POD_ARGS="--max-pods=1 --planted=x" #!unknown-flag
KUBELET_OLD=--network-plugin=cni #!removed-flag
`},
	{name: "and shares a common flag with it", file: "kubelet.service.d/a.conf", text: `
[Service]
Environment="VIRTUAL_KUBELET_ARGS=--provider=mock --kubeconfig=a" #?unresolved
`},
	{name: "a Terraform template of Butane", version: "own", places: 1, text: `
variant: flatcar
systemd:
  units:
    - name: kubelet.service
      contents: |
        [Service]
        Environment=KUBELET_IMAGE=example.com/kubelet:v1.35.1
        ExecStartPre=/usr/bin/docker run -d \
          $${KUBELET_IMAGE} \
          %{~ for label in labels ~}
          --node-labels=${label} \
          %{~ endfor ~}
          --pod-infra-container-image=a #!removed-flag
        ExecStart=docker logs -f kubelet
`},
}
