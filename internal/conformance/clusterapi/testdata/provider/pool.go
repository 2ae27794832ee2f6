// This is a provider's API as its author would write it, with no marker on a field of ours.
//
// +kubebuilder:object:generate=true
// +groupName=example.com
// +versionName=v1
package main

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeletargs/kubeletargs/flags"
	"github.com/kubeletargs/kubeletargs/formats"
)

// +kubebuilder:object:root=true
type Pool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec PoolSpec `json:"spec"`
}

type PoolSpec struct {
	Value flags.Spec `json:"value,omitempty,omitzero"`
	// Pointer has a description of its own.
	Pointer *flags.Spec           `json:"pointer,omitempty"`
	List    []flags.Spec          `json:"list,omitempty"`
	ByZone  map[string]flags.Spec `json:"byZone,omitempty"`

	Registration        formats.NodeRegistration  `json:"registration,omitempty,omitzero"`
	RegistrationPointer *formats.NodeRegistration `json:"registrationPointer,omitempty"`
}
