- id: tfmodgen-lint
  name: tfmodgen lint
  description: Find misspelled keys and deprecated inputs in module calls.
  entry: tfmodgen lint
  language: golang
  files: \.((tf|tofu)(\.json)?|hcl)$
  # A change to a module's variables can break a call in any other directory.
  pass_filenames: false

- id: tfmodgen-check
  name: tfmodgen gen --check
  description: Fail if the generated modules are not what tfmodgen.hcl asks for.
  entry: tfmodgen gen --check
  language: golang
  files: \.(tf|hcl|md|json|gz)$
  pass_filenames: false
