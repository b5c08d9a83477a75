#!/usr/bin/env bash
# Puts the pinned programs and providers that the tests need into .tools/.
#
#   scripts/tools.sh test     Terraform (current and oldest), OpenTofu, Terragrunt, tflint, trivy,
#                             a Kubernetes API server, and small providers
#   scripts/tools.sh cloud    aws (two versions), google, azurerm and github, for the sweeps and benchmarks (3 GB)
#   scripts/tools.sh moto     a mock of AWS, for real applies
#   scripts/tools.sh checkov  a second security scanner
#   scripts/tools.sh lint     golangci-lint
#
# They come from conda-forge where micromamba exists. Otherwise programs come
# from PATH and providers from the public registry.
set -euo pipefail
export CHECKPOINT_DISABLE=1

tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
mkdir -p "$tools/bin" "$tools/plugins"

# Go programs are static. The Python ones need their packages.
dependencies=--no-deps

have() { command -v "$1" >/dev/null 2>&1; }

conda_env() { # FOLDER PACKAGE=VERSION
  echo "installing $2" >&2
  rm -rf "$1"
  micromamba create --quiet --yes ${dependencies:+"$dependencies"} --prefix "$1" --override-channels --channel conda-forge "$2" >&2
}

program() { # NAME-IN-TOOLS PACKAGE VERSION BINARY
  local name=$1 package=$2 version=$3 binary=$4 prefix=$tools/conda/$2-$3
  if have micromamba; then
    [ -x "$prefix/bin/$binary" ] || conda_env "$prefix" "$package=$version"
    ln -sf "../conda/$package-$version/bin/$binary" "$tools/bin/$name"
  elif have "$name"; then
    # The Makefile puts .tools/bin on PATH, so what is found may be the link of an earlier run.
    [ "$(command -v "$name")" -ef "$tools/bin/$name" ] || ln -sf "$(command -v "$name")" "$tools/bin/$name"
  else
    missing+=("$name ($package $version)")
  fi
}

provider() { # NAME VERSION
  local name=$1 version=$2 scratch=$tools/scratch
  local release=hashicorp/$name/$version
  [ -d "$tools/plugins/registry.opentofu.org/$release" ] && return
  rm -rf "$scratch"
  if have micromamba; then
    conda_env "$scratch" "terraform-provider-$name=$version"
    mirror "$scratch/plugins" "$release"
  else
    mkdir -p "$scratch"
    printf 'terraform {\n  required_providers {\n    %s = { source = "hashicorp/%s", version = "%s" }\n  }\n}\n' \
      "$name" "$name" "$version" >"$scratch/main.tf"
    TF_PLUGIN_CACHE_DIR='' "$tools/bin/terraform" -chdir="$scratch" init -input=false >&2
    mirror "$scratch/.terraform/providers" "$release"
  fi
  rm -rf "$scratch"
}

# OpenTofu looks under its own registry's name and follows no symbolic link, hence hard links.
mirror() { # FROM RELEASE
  local host file
  for host in registry.terraform.io registry.opentofu.org; do
    (cd "$1/registry.terraform.io" && find "$2" -type f) | while read -r file; do
      mkdir -p "$(dirname "$tools/plugins/$host/$file")"
      ln -f "$1/registry.terraform.io/$file" "$tools/plugins/$host/$file"
    done
  done
}

stop_if_missing() {
  [ ${#missing[@]} -eq 0 ] && return
  echo "Not on PATH:" >&2
  printf '  %s\n' "${missing[@]}" >&2
  echo "Put each on PATH under the name shown, or install micromamba and this script fetches them." >&2
  exit 1
}

missing=()
case ${1:-} in
test)
  program terraform terraform 1.15.5 terraform
  program terraform-1.3 terraform 1.3.9 terraform
  program tofu opentofu 1.11.5 tofu
  program terragrunt terragrunt 1.0.6 terragrunt
  program tflint tflint 0.62.1 tflint
  program trivy trivy 0.70.0 trivy
  program etcd etcd 3.4.16 etcd
  program kube-apiserver kubernetes-server 1.34.3 kube-apiserver
  stop_if_missing
  provider kubernetes 3.1.0
  provider kubernetes 2.37.1
  provider helm 3.1.2
  provider random 3.9.0
  provider tls 4.3.0
  provider local 2.9.0
  ;;
cloud)
  program terraform terraform 1.15.5 terraform
  stop_if_missing
  provider aws 6.46.0
  provider aws 5.100.0
  provider github 5.45.0
  provider google 7.33.0
  provider azurerm 4.74.0
  ;;
moto)
  dependencies='' program moto_server moto 5.1.22 moto_server
  stop_if_missing
  ;;
checkov)
  dependencies='' program checkov checkov 3.2.489 checkov
  stop_if_missing
  ;;
lint)
  program golangci-lint golangci-lint 2.12.2 golangci-lint
  stop_if_missing
  ;;
*)
  echo "usage: scripts/tools.sh test|cloud|moto|checkov|lint" >&2
  exit 1
  ;;
esac
