package emit

import (
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/locate"
)

// Files holds contents by slash-separated path.
type Files map[string][]byte

// Ownership says who maintains a module once it is written.
type Ownership uint8

const (
	// Generated modules belong to tfmodgen, and each of their files says so.
	Generated Ownership = iota
	// Detached modules belong to a person.
	Detached
)

// renderer writes the files of one module.
type renderer struct {
	*model.Module
	ownership Ownership
	library   *locate.LibrarySource // nil if callers use local paths
	// isCalled is set for the copy of a module inside one that calls it.
	isCalled bool
}

// Module returns a module's files, by path inside its folder.
func Module(module *model.Module, ownership Ownership, library *locate.LibrarySource) Files {
	r := renderer{Module: module, ownership: ownership, library: library}
	files := r.plannable()
	files["README.md"] = r.readme()
	if module.Blueprint != nil {
		files[model.ReferenceFile] = r.referencePage()
	}
	if !module.NoTests && files["tests/example.tftest.hcl"] == nil {
		files["tests/example.tftest.hcl"] = r.hclFile(r.exampleTest)
	}
	if module.Many {
		files["many/main.tf"] = r.hclFile(r.manyMain)
		files["many/variables.tf"] = r.hclFile(r.manyVariables)
		files["many/outputs.tf"] = r.hclFile(r.manyOutputs)
		files["many/versions.tf"] = r.hclFile(r.manyVersions)
		files["many/README.md"] = r.manyReadme()
	}
	if module.JSONSchema {
		files[inputsSchemaName] = r.inputsSchema()
	}
	if module.JSONSchema && module.Many {
		files["many/"+inputsSchemaName], files["many/"+itemsSchemaName] = r.manyInputsSchema(), r.itemsSchema()
	}
	return files
}

// Plannable returns only those of a module's files that a plan of its examples needs.
func Plannable(module *model.Module) Files { return renderer{Module: module}.plannable() }

// plannable leaves alone the examples and the mock values that a blueprint may bring.
func (r renderer) plannable() Files {
	files := r.code()
	r.addExample(files)
	for _, example := range r.CompleteExamples {
		other := r
		other.Module = r.WithExample(example)
		other.addExample(files)
	}
	for _, name := range r.WrittenExamples() {
		r.addMocks(files, name)
	}
	return files
}

func (r renderer) code() Files {
	if r.Blueprint != nil {
		files := r.blueprintCode()
		r.addCalledModules(files)
		return files
	}
	return Files{
		"main.tf": r.hclFile(r.main), "variables.tf": r.hclFile(r.variables), "outputs.tf": r.hclFile(r.outputs),
		"versions.tf": r.hclFile(r.versions),
	}
}

func (r renderer) hclFile(write func(*body)) []byte {
	return writeHCL(func(file *body) {
		if r.ownership == Generated {
			file.comment(model.GeneratedNotice)
			file.gap()
		}
		write(file)
	})
}
