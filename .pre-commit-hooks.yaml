- id: tfmodgen-lint
  name: tfmodgen lint
  description: Find misspelled keys, and missing or deprecated inputs, in module calls.
  entry: tfmodgen lint
  language: golang
  # A call can decode a data file of any name, and a change to a module, or its removal, can break a call anywhere.
  always_run: true
  pass_filenames: false

- id: tfmodgen-check
  name: tfmodgen gen --check
  description: Fail if the generated modules are not what tfmodgen.hcl asks for.
  entry: tfmodgen gen --check
  language: golang
  # A blueprint can hold files of any kind, such as templates and scripts.
  always_run: true
  pass_filenames: false
