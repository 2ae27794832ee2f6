// Package scan finds and judges the kubelet settings in the files that people keep:
// Cluster API templates, user data, scripts, units, Terraform, and the files of
// installers such as kubeadm, EKS, kind, k3s and Talos. docs/scan.md lists them all.
//
// A file is known by what it says it is, such as its apiVersion and kind, a MIME
// header or "#!". Each place in it that configures a kubelet is read as its installer
// would read it, and judged together with what that installer sets itself. Jinja,
// clusterctl's variables and a script's expansions are unknown values wherever they
// would be filled in. Scripts are never run.
//
// A file with settings that cannot be judged gets a warning that names their lines.
package scan
