# Tests, then plans and applies with remote state. Run infra/bootstrap.sh once first, then:
#
#   gcloud beta builds submit --project PROJECT_ID
#
# Without `beta`, gcloud does not show a log that is kept in Cloud Logging, so a plan prints nothing.

steps:
  - id: check-terraform
    name: hashicorp/terraform:${_TERRAFORM_VERSION}
    entrypoint: sh
    args: [terraform/cloudbuild.sh, check]

  - id: test
    name: python:3.13
    entrypoint: sh
    args: [run, test]
    # Every step runs as the deploy account, so this one installs only pinned versions.
    env:
      - PIP_CONSTRAINT=/workspace/requirements-dev.txt
      - PIP_BUILD_CONSTRAINT=/workspace/requirements-dev.txt

  # The only step that sees the secrets.
  - id: deploy
    name: hashicorp/terraform:${_TERRAFORM_VERSION}
    entrypoint: sh
    args: [terraform/cloudbuild.sh, "${_ACTION}", "${PROJECT_ID}"]
    secretEnv: [TFVARS]

availableSecrets:
  secretManager:
    - env: TFVARS
      versionName: projects/${PROJECT_ID}/secrets/fanline-tfvars/versions/latest

substitutions:
  # `plan` shows the changes and makes none.
  _ACTION: apply
  _TERRAFORM_VERSION: 1.15.5

serviceAccount: projects/${PROJECT_ID}/serviceAccounts/fanline-deploy@${PROJECT_ID}.iam.gserviceaccount.com

options:
  # A build under an account of ours is refused unless it says where its log goes.
  logging: CLOUD_LOGGING_ONLY

# A first apply builds the functions in waves, then waits for Firestore's TTL policies.
timeout: 10800s
