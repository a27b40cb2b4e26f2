version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, exhaustive, gochecksumtype, gocritic, misspell, nilerr, noctx, nolintlint, revive, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [signins] # A dataset of Entra's.
    depguard:
      # One rule for each folder: imports run down the table in docs/architecture.md.
      rules:
        core:
          list-mode: lax
          files: ["**/internal/core/**", "!$test"]
          allow: [picket/internal/core]
          deny: &others [{pkg: picket/, desc: "imports run down the table in docs/architecture.md"}]
        backend:
          list-mode: lax
          files: ["**/internal/backend/**", "!$test"]
          allow: [picket/internal/core, picket/internal/backend]
          deny: *others
        analysis:
          list-mode: lax
          files: ["**/internal/analysis/**", "!$test"]
          allow: [picket/internal/core, picket/internal/backend, picket/internal/analysis]
          deny: *others
        tools:
          list-mode: lax
          files: ["**/internal/tools/**", "!$test"]
          allow: [picket/internal/core, picket/internal/backend, picket/internal/analysis, picket/internal/tools]
          deny: *others
        server:
          list-mode: lax
          files: ["**/internal/server/**", "!$test"]
          allow: [picket/internal/core, picket/internal/backend, picket/internal/analysis, picket/internal/tools, picket/internal/server]
          deny: *others
        client:
          list-mode: lax
          files: ["**/internal/client/**", "!$test"]
          allow: [picket/internal/core, picket/internal/client]
          deny: *others
        estate:
          list-mode: lax
          files: ["**/internal/estate/**", "!$test"]
          allow: [picket/internal/core, picket/internal/backend, picket/internal/estate]
          deny: *others
        operator:
          list-mode: lax
          files: ["**/internal/operator/**", "!$test"]
          allow: [picket/internal/core, picket/internal/backend, picket/internal/analysis, picket/internal/tools, picket/internal/server, picket/internal/client, picket/internal/estate, picket/internal/operator]
          deny: *others
    exhaustive: {default-signifies-exhaustive: true}
    gochecksumtype: {default-signifies-exhaustive: true}
    errcheck:
      exclude-functions: [(io.ReadCloser).Close]
    nolintlint: {require-explanation: true, require-specific: true}
    staticcheck:
      dot-import-whitelist: [picket/test/pickettest]
  exclusions:
    rules:
      # Tests read better with the harness's names unqualified.
      - {path: _test\.go, linters: [revive], text: dot-imports}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports: {local-prefixes: [picket]}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
