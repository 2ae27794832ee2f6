- id: kubeletargs
  name: kubeletargs
  description: Checks kubelet's flags and config files, wherever an installer takes them.
  entry: kubeletargs check --skip-unrelated
  language: golang
  types: [text]
  require_serial: true
