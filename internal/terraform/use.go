package terraform

import "github.com/hashicorp/hcl/v2/hclsyntax"

// A use is what Terraform may yet do to a value, by where it stands.
type use struct {
	isPiece  bool // it may be joined to others
	converts bool // it is a resource's argument, whose numbers and texts are given the types of the provider's schema
}

// within returns the use of the values within a node that has the use u.
func (u use) within(node hclsyntax.Node) use {
	switch node := node.(type) {
	case *hclsyntax.Block:
		u.isPiece = u.isPiece || node.Type == "locals" || node.Type == "variable" // which any file of the module may use
		u.converts = u.converts || node.Type == "resource"
	case *hclsyntax.TupleConsExpr: // as of the parts of user data, or of patches
		u.isPiece = u.isPiece || len(node.Exprs) > 1
	case *hclsyntax.FunctionCallExpr:
		u.isPiece = u.isPiece || node.Name == "merge" || node.Name == "concat"
		u.converts = false
	}
	return u
}
