package calls

import "tfmodgen/internal/terraform/load"

var componentSuffixes = []string{".tfcomponent.hcl", ".tfstack.hcl"}

// components lists the module calls of Terraform Stacks, so that they count as unchecked.
func components(dir *directory) (found Found) {
	for _, path := range dir.named(componentSuffixes) {
		file, diags := load.ReadFile(path)
		if found.Broken = append(found.Broken, diags...); file == nil {
			continue
		}
		for _, block := range blocksOf(file, "component") {
			found.Calls = append(found.Calls,
				&Call{Name: block.label, Dir: dir.real, Range: block.header, Unchecked: &Unreadable{Reason: StackComponent}})
		}
	}
	return found
}
