package flags

// specKeys gives controller-gen a spec's keys, so that kubectl explain describes them
// whatever an importer says of the field. It holds no data. The keys have no types, since
// each has several shapes, and since [Spec.Build] words a fault better than a schema can.
//
// The fields are embedded because only then may one that is not exported have a JSON name.
//
//nolint:unused // controller-gen reads it
type specKeys struct {
	// The Node's labels, as a map of strings, such as {tier: web}.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +nullable
	labelsKey `json:"labels,omitempty"`

	// The Node's taints, as a list. Each is a string, such as "gpu=true:NoSchedule", or has a
	// key, a value and an effect. An empty list means no taints, which is not the same as unset.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +nullable
	taintsKey `json:"taints,omitempty"`

	// The unsafe sysctls that pods may set, as a list of names or patterns, such as [net.*].
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +nullable
	sysctlsKey `json:"sysctls,omitempty"`

	// Any other flags of kubelet's, by name, such as {max-pods: 110, eviction-hard: {memory.available: 5%}}.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +nullable
	flagsKey `json:"flags,omitempty"`
}

//nolint:unused // controller-gen reads them
type (
	labelsKey  struct{}
	taintsKey  struct{}
	sysctlsKey struct{}
	flagsKey   struct{}
)
