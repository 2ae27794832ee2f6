// Package scan finds and judges the kubelet settings in the files that people keep:
// Cluster API templates, EKS user data, and the files of kubeadm, kind, k3s, RKE2
// and Talos.
//
// A file is known by what it says it is, such as its apiVersion and kind, a MIME
// header or "#!". Each place in it that configures a kubelet is judged alone, as its
// installer would read it. Jinja, clusterctl's variables and a script's expansions
// are unknown values wherever that installer's route would fill them in. Scripts
// are never run.
//
// A file with settings that cannot be judged gets a warning that names their lines.
package scan
