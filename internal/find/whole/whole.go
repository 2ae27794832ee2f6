// Package whole has the finder that knows every installer and every language.
package whole

import (
	"sync"

	"github.com/kubeletargs/kubeletargs/internal/find"
	"github.com/kubeletargs/kubeletargs/internal/installer/all"
	"github.com/kubeletargs/kubeletargs/internal/script"
	"github.com/kubeletargs/kubeletargs/internal/terraform"
)

// Parsers are all the parsers.
var Parsers = find.Parsers{Shell: script.Read, Terraform: terraform.Read}

// Finder returns that finder.
var Finder = sync.OnceValue(func() *find.Finder { return find.New(all.Installers, Parsers) })
