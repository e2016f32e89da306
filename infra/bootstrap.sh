#!/bin/sh
# Creates what a Cloud Build deploy needs before Terraform can run: the state bucket, the deploy
# account, and a secret that holds terraform.tfvars. Run it as an Owner. It is safe to repeat,
# and repeating it is how a changed terraform.tfvars reaches Cloud Build.
set -eu

fail() {
  echo "$1" >&2
  exit 2
}

[ $# -eq 1 ] || [ $# -eq 2 ] || fail "Usage: $0 PROJECT_ID [REGION]"
project=$1
region=${2:-asia-east1}
echo "$project" | grep -Eqx '[a-z][a-z0-9-]{4,28}[a-z0-9]' || fail "$project is not a project's id."
terraform=$(cd "$(dirname "$0")/../terraform" && pwd)
values="$terraform/terraform.tfvars"
[ -s "$values" ] || fail "Write $values first; terraform.tfvars.example shows how."
command -v gcloud >/dev/null || fail "This needs gcloud, from the Google Cloud CLI."

bucket="$project-fanline-state"
account="fanline-deploy@$project.iam.gserviceaccount.com"
secret=fanline-tfvars
# Editor would not do: it cannot grant a role or make a function public.
roles="
  artifactregistry.admin cloudbuild.builds.editor cloudfunctions.admin cloudscheduler.admin
  cloudtasks.admin
  datastore.owner iam.serviceAccountAdmin iam.serviceAccountUser logging.configWriter
  logging.logWriter monitoring.editor pubsub.admin resourcemanager.projectIamAdmin run.admin
  secretmanager.admin serviceusage.serviceUsageAdmin storage.admin workloadidentity.admin
"

cloud() {
  gcloud "$@" --project="$project" --quiet
}

exists() {
  cloud "$@" >/dev/null 2>&1
}

# A new API or account is unknown to the rest of Google Cloud for a while.
retrying() {
  for pause in 10 20 40 60; do
    cloud "$@" >/dev/null && return
    echo "Trying again in $pause s ..." >&2
    sleep "$pause"
  done
  cloud "$@" >/dev/null
}

echo "Enabling APIs ..."
cloud services enable cloudbuild.googleapis.com cloudresourcemanager.googleapis.com \
  iam.googleapis.com secretmanager.googleapis.com serviceusage.googleapis.com storage.googleapis.com

echo "State bucket $bucket ..."
exists storage buckets describe "gs://$bucket" ||
  retrying storage buckets create "gs://$bucket" --location="$region" \
    --uniform-bucket-level-access --public-access-prevention
retrying storage buckets update "gs://$bucket" --versioning

echo "Deploy account $account ..."
exists iam service-accounts describe "$account" ||
  retrying iam service-accounts create fanline-deploy --display-name="Fanline: deploys"
for role in $roles; do
  retrying projects add-iam-policy-binding "$project" --member="serviceAccount:$account" \
    --role="roles/$role" --condition=None
done

echo "Secret $secret ..."
exists secrets describe "$secret" ||
  retrying secrets create "$secret" --replication-policy=user-managed --locations="$region"
cloud secrets versions access latest --secret="$secret" 2>/dev/null | cmp -s - "$values" ||
  retrying secrets versions add "$secret" --data-file="$values"

printf 'terraform {\n  backend "gcs" {\n    bucket = "%s"\n  }\n}\n' "$bucket" >"$terraform/backend.tf"

cat <<NEXT

Done. Move any local state to the bucket, then deploy:

  terraform -chdir=terraform init -migrate-state
  gcloud beta builds submit --project $project
NEXT
