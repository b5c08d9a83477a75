package addrs

// Meta says whether Terraform keeps a name in a block for itself, and in which form.
// JSON syntax does not show the form, so there a meta block looks like an argument.
type Meta uint8

const (
	// NotMeta is a name that goes to the provider, or to the called module.
	NotMeta Meta = iota
	// MetaArgument is written as NAME = VALUE.
	MetaArgument
	// MetaBlock is written as a nested block. Some of these are only reserved for later versions.
	MetaBlock
)

var metaNames = map[string]struct{ inResource, inCall Meta }{
	"count":                      {MetaArgument, MetaArgument},
	"for_each":                   {MetaArgument, MetaArgument},
	"depends_on":                 {MetaArgument, MetaArgument},
	"provider":                   {MetaArgument, MetaBlock},
	"providers":                  {NotMeta, MetaArgument},
	"source":                     {NotMeta, MetaArgument},
	"version":                    {NotMeta, MetaArgument},
	"ignore_nested_deprecations": {NotMeta, MetaArgument},
	"lifecycle":                  {MetaBlock, MetaBlock},
	"locals":                     {MetaBlock, MetaBlock},
	"_":                          {MetaBlock, MetaBlock},
	"connection":                 {MetaBlock, NotMeta},
	"provisioner":                {MetaBlock, NotMeta},
}

// ResourceMeta classifies a name at the top of a resource, data or ephemeral block.
func ResourceMeta(name string) Meta { return metaNames[name].inResource }

// CallMeta classifies a name in a module block. Only a name that is NotMeta can be that of a variable.
func CallMeta(name string) Meta { return metaNames[name].inCall }

// ReservedVariables lists, in no order, the names that a variable cannot have.
func ReservedVariables() (names []string) {
	for name, meta := range metaNames {
		if meta.inCall != NotMeta {
			names = append(names, name)
		}
	}
	return names
}

// DescribesRun reports whether a reference that starts with this name reads the run, and no block: path.root,
// terraform.workspace, or OpenTofu's tofu.workspace.
func DescribesRun(root string) bool { return root == "path" || root == "terraform" || root == "tofu" }
