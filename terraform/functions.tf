# What each function is deployed with. waves.tf creates them, a few at a time.

locals {
  # Variables and literals only. A value that is unknown at plan time makes the provider fail
  # with "inconsistent final plan".
  environments = {
    for name, function in local.functions : name => merge(
      { for variable, value in merge(var.extra_settings, local.settings) : variable => value if value != "" },
      {
        # Gunicorn does not read Cloud Run's concurrency. The spare threads cover handlers that timed out.
        THREADS = tostring(function.concurrency + 8)
        # When on, the framework rewrites each of our JSON log lines.
        LOG_EXECUTION_ID = "false"
        # An instance reads its secrets once, so a new value needs a new revision.
        FANLINE_SECRETS_FINGERPRINT = join("-", ["v"], [for secret in local.secrets_of[name] : local.secret_fingerprints[secret]])
      },
      contains(local.delayers, name) ? local.tasks_settings : {},
    )
  }

  deployments = {
    for name, function in local.functions : name => {
      service         = function.service
      object          = google_storage_bucket_object.sources[name].name
      sha256          = data.archive_file.source[name].output_sha256
      purpose         = function.purpose
      public          = name == "webhook" || function.route != ""
      account         = google_service_account.function[name].email
      memory_mb       = function.memory_mb
      timeout_seconds = function.timeout_seconds
      concurrency     = function.concurrency
      min_instances   = name == "webhook" && var.keep_webhook_warm ? 1 : 0
      max_instances   = coalesce(var.max_instances, function.max_instances)
      environment     = local.environments[name]
      secrets         = { for secret in local.secrets_of[name] : secret => local.secret_ids[secret] }
    }
  }

  build = {
    project    = var.project_id
    region     = var.region
    account    = "projects/${var.project_id}/serviceAccounts/${google_service_account.build.email}"
    repository = "projects/${var.project_id}/locations/${var.region}/repositories/${google_artifact_registry_repository.images.repository_id}"
    bucket     = google_storage_bucket.source.name
  }
}

# LINE brings no Google identity. The webhook checks LINE's signature instead.
resource "google_cloud_run_service_iam_member" "public" {
  count    = var.public_webhook ? 1 : 0
  location = var.region
  service  = basename(local.webhook.service_config[0].service)
  role     = "roles/run.invoker"
  member   = "allUsers"
}
