version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - nilerr
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      # Each layer imports only those below it. docs/development.md lists them.
      rules:
        engine:
          files: ["**/internal/engine/**", "!$test"]
          deny:
            - pkg: tfmodgen/internal/cli
        refactor:
          files: ["**/internal/refactor/**", "!$test"]
          deny:
            - pkg: tfmodgen/internal/cli
            - pkg: tfmodgen/internal/engine
        check:
          files: ["**/internal/check/**", "!$test"]
          deny:
            - pkg: tfmodgen/internal/cli
            - pkg: tfmodgen/internal/engine
            - pkg: tfmodgen/internal/refactor
        library:
          files: ["**/internal/library/**", "!$test"]
          deny:
            - pkg: tfmodgen/internal/cli
            - pkg: tfmodgen/internal/engine
            - pkg: tfmodgen/internal/refactor
            - pkg: tfmodgen/internal/check
        emit:
          files: ["**/internal/emit/**", "!$test"]
          deny:
            - pkg: tfmodgen/internal/cli
            - pkg: tfmodgen/internal/engine
            - pkg: tfmodgen/internal/refactor
            - pkg: tfmodgen/internal/check
            - pkg: tfmodgen/internal/library
        walk:
          files: ["**/internal/walk/**", "!$test"]
          deny:
            - pkg: tfmodgen/internal/cli
            - pkg: tfmodgen/internal/engine
            - pkg: tfmodgen/internal/refactor
            - pkg: tfmodgen/internal/check
            - pkg: tfmodgen/internal/library
            - pkg: tfmodgen/internal/emit
        model:
          files: ["**/internal/model/**", "!$test"]
          deny:
            - pkg: tfmodgen/internal/cli
            - pkg: tfmodgen/internal/engine
            - pkg: tfmodgen/internal/refactor
            - pkg: tfmodgen/internal/check
            - pkg: tfmodgen/internal/library
            - pkg: tfmodgen/internal/emit
            - pkg: tfmodgen/internal/walk
        config:
          files: ["**/internal/config/**", "!$test"]
          deny:
            - pkg: tfmodgen/internal/cli
            - pkg: tfmodgen/internal/engine
            - pkg: tfmodgen/internal/refactor
            - pkg: tfmodgen/internal/check
            - pkg: tfmodgen/internal/library
            - pkg: tfmodgen/internal/emit
            - pkg: tfmodgen/internal/walk
            - pkg: tfmodgen/internal/model
        provider:
          files: ["**/internal/provider/**", "!$test"]
          deny:
            - pkg: tfmodgen/internal/cli
            - pkg: tfmodgen/internal/engine
            - pkg: tfmodgen/internal/refactor
            - pkg: tfmodgen/internal/check
            - pkg: tfmodgen/internal/library
            - pkg: tfmodgen/internal/emit
            - pkg: tfmodgen/internal/walk
            - pkg: tfmodgen/internal/model
            - pkg: tfmodgen/internal/config
        terraform:
          files: ["**/internal/terraform/**", "!$test"]
          deny:
            - pkg: tfmodgen/internal/cli
            - pkg: tfmodgen/internal/engine
            - pkg: tfmodgen/internal/refactor
            - pkg: tfmodgen/internal/check
            - pkg: tfmodgen/internal/library
            - pkg: tfmodgen/internal/emit
            - pkg: tfmodgen/internal/walk
            - pkg: tfmodgen/internal/model
            - pkg: tfmodgen/internal/config
            - pkg: tfmodgen/internal/provider
        base:
          files: ["**/internal/base/**", "!$test"]
          deny:
            - pkg: tfmodgen/internal/cli
            - pkg: tfmodgen/internal/engine
            - pkg: tfmodgen/internal/refactor
            - pkg: tfmodgen/internal/check
            - pkg: tfmodgen/internal/library
            - pkg: tfmodgen/internal/emit
            - pkg: tfmodgen/internal/walk
            - pkg: tfmodgen/internal/model
            - pkg: tfmodgen/internal/config
            - pkg: tfmodgen/internal/provider
            - pkg: tfmodgen/internal/terraform
        programs:
          files: ["**/internal/**", "!**/internal/terraform/tfcli/**"]
          deny:
            - pkg: github.com/hashicorp/terraform-exec
            - pkg: github.com/gruntwork-io/terratest
  exclusions:
    presets:
      - std-error-handling
    rules:
      # staticcheck does not know this option of the JSON library yet.
      - linters: [staticcheck]
        text: unknown `embed` tag option
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - tfmodgen
