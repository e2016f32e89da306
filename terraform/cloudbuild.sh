#!/bin/sh
# The Terraform steps of cloudbuild.yaml. Their image has sh, but no bash, Python or gcloud.
set -eu
cd "$(dirname "$0")"
export TF_IN_AUTOMATION=1 TF_INPUT=0 TF_CLI_ARGS=-no-color

check() {
  terraform fmt -check -recursive
  terraform init -backend=false
  terraform validate
  # The next step's tests use these, to run `terraform test` and to build the real zip.
  mkdir -p ../.tools/terraform/bin
  cp "$(command -v terraform)" ../.tools/terraform/bin/
  cp -R .terraform/providers ../.tools/terraform/plugins
}

plan() {
  # The values and the plan both hold secrets, so they stay out of the shared workspace.
  private=$(mktemp -d)
  trap 'rm -rf "$private"' EXIT
  printf '%s\n' "${TFVARS:?is empty; run infra/bootstrap.sh}" >"$private/values.tfvars"
  printf 'terraform {\n  backend "gcs" {}\n}\n' >backend.tf
  terraform init -backend-config="bucket=$1-fanline-state"
  # The project comes last, so that this project's state never describes another.
  terraform plan -lock-timeout=20m -var-file="$private/values.tfvars" -var="project_id=$1" \
    -out="$private/plan"
}

case "${1:-} $#" in
  "check 1") check ;;
  "plan 2") plan "$2" ;;
  "apply 2")
    plan "$2"
    terraform apply -lock-timeout=20m "$private/plan"
    ;;
  *)
    echo "Usage: $0 check | plan PROJECT_ID | apply PROJECT_ID" >&2
    exit 2
    ;;
esac
