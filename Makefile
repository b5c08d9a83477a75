# terratest runs `terraform -version` on import, which would otherwise call home.
export CHECKPOINT_DISABLE := 1
export PATH := $(CURDIR)/.tools/bin:$(PATH)

VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
LDFLAGS   := -s -w -X tfmodgen/internal/cli.version=$(VERSION)
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

.PHONY: test tools cloud-tools lint generate install dist sweep sweep-adopt sweep-imports sweep-inline sweep-community sweep-scanners sweep-starters sweep-blueprints sweep-catalog catalog-table sweep-publish sweep-examples sweep-upgrades sweep-callers sweep-releases sweep-pages learn-rates bench

# Making certificates for each provider that it starts is a quarter of a short Terraform run.
test: export TF_DISABLE_PLUGIN_TLS := 1
# make lint vets the tests. Here it would analyse all of terratest's dependencies again.
test: tools
	go test -vet=off -count=1 -timeout 30m ./...

tools:
	scripts/tools.sh test

cloud-tools: tools
	scripts/tools.sh cloud

lint:
	scripts/tools.sh lint
	go vet -tags sweep ./cmd/... ./internal/...
	.tools/bin/golangci-lint run --build-tags sweep ./...

generate:
	go run ./cmd/tfmodgen gen

install:
	CGO_ENABLED=0 go install -trimpath -ldflags '$(LDFLAGS)' ./cmd/tfmodgen

dist:
	rm -rf dist
	for platform in $(PLATFORMS); do \
	  os=$${platform%/*} arch=$${platform#*/}; \
	  CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build -trimpath -ldflags '$(LDFLAGS)' \
	    -o dist/tfmodgen_$${os}_$$arch/ ./cmd/tfmodgen || exit 1; \
	done

sweep: cloud-tools
	go test -tags sweep -count=1 -timeout 0 -v -run '^TestSweep' ./test/transparent

sweep-adopt: cloud-tools
	scripts/tools.sh moto
	go test -tags sweep -count=1 -timeout 0 -v -run '^TestSweep' ./test/adopt

sweep-inline: tools
	go test -tags sweep -count=1 -timeout 0 -v -run '^TestSweepExpressions$$' ./test/adopt

sweep-community: cloud-tools
	scripts/tools.sh moto
	go test -tags sweep -count=1 -timeout 0 -v -run '^TestCommunityModules$$' ./test/adopt

sweep-imports: cloud-tools
	scripts/tools.sh moto
	go test -tags sweep -count=1 -timeout 0 -v -run '^TestSweep' ./test/imports

sweep-scanners: cloud-tools
	scripts/tools.sh checkov
	go test -tags sweep -count=1 -timeout 0 -v -run '^TestScanners$$' ./test/adopt

sweep-starters: cloud-tools
	go test -tags sweep -count=1 -timeout 0 -v -run '^TestSweep' ./test/upkeep

sweep-blueprints: cloud-tools
	scripts/tools.sh moto
	go test -tags sweep -count=1 -timeout 0 -v -run '^TestSweep' ./test/blueprints

sweep-catalog: cloud-tools
	scripts/tools.sh moto
	go test -tags sweep -count=1 -timeout 0 -v -run '^TestSweep' -skip '^TestSweepTable' ./test/catalog

catalog-table: cloud-tools
	scripts/tools.sh moto
	go test -tags sweep -count=1 -timeout 0 -v -run '^TestSweepTable' ./test/catalog

sweep-examples: cloud-tools
	scripts/tools.sh moto
	go test -tags sweep -count=1 -timeout 0 -v -run '^TestSweep' ./test/examples

sweep-upgrades: tools
	go test -tags sweep -count=1 -timeout 0 -v -run '^TestSweepRandomEdits$$' ./test/releases

sweep-callers: tools
	go test -tags sweep -count=1 -v -run '^TestSweep' ./test/callers

sweep-releases:
	go test -tags sweep -count=1 -v -run '^TestSweepPublicReleases$$' ./test/releases

sweep-pages:
	go test -tags sweep -count=1 -v ./test/pages

sweep-publish: cloud-tools
	scripts/tools.sh moto
	go test -tags sweep -p 1 -count=1 -timeout 0 -v -run '^TestSweep' ./test/inputschema ./test/publish

learn-rates: cloud-tools
	go test -tags sweep -count=1 -timeout 0 -v -run '^TestLearnedShare$$' ./test/verify

bench: cloud-tools
	go test -p 1 -timeout 0 -run '^$$' -bench . -benchtime 5x ./test/bench ./internal/check/lint ./internal/refactor/adopt ./test/adopt
	go test -tags sweep -timeout 0 -run '^$$' -bench . -benchtime 1x ./test/verify
	go test -tags sweep -timeout 0 -run '^$$' -bench Plan -benchtime 1x ./test/bench
