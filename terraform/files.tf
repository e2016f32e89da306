# The pictures, speech and pages that the bot makes, the marks of /forget, and the public addresses.

locals {
  files_bucket = "${var.project_id}-fanline-files"
  bucket_roles = { files = "roles/storage.objectUser", read_files = "roles/storage.objectViewer" }
  bucket_grants = merge([
    for name, function in local.functions : {
      for right, role in local.bucket_roles :
      "${name} uses ${right}" => { function = name, role = role } if contains(function.rights, right)
    }
  ]...)

  # Cloud Run's predictable address. The one that the function reports is unknown at plan time,
  # so it cannot go into an environment variable (see functions.tf).
  addresses = {
    for name, function in local.routed :
    name => "https://${function.service}-${data.google_project.this.number}.${var.region}.run.app"
  }
  public_url = join("", [for name, address in local.addresses : address if local.routed[name].route == "/media/"])
}

resource "google_storage_bucket" "files" {
  name                        = local.files_bucket
  location                    = var.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  force_destroy               = true

  # By default, a deleted file could be restored for a week.
  soft_delete_policy {
    retention_duration_seconds = 0
  }

  # The rule can run late, so the function that serves a file checks its expiry too.
  lifecycle_rule {
    condition {
      age = 30
      # A file's name starts with a hex digit. The marks of /forget do not, and are kept for good.
      matches_prefix = split("", "0123456789abcdef")
    }
    action {
      type = "Delete"
    }
  }

  # A bucket cannot move, and a change of region must not delete users' files.
  lifecycle {
    ignore_changes = [location]
  }

  depends_on = [time_sleep.apis]
}

resource "google_storage_bucket_iam_member" "function" {
  for_each = local.bucket_grants
  bucket   = google_storage_bucket.files.name
  role     = each.value.role
  member   = google_service_account.function[each.value.function].member

  # A bucket that is replaced keeps its name and loses its grants.
  lifecycle {
    replace_triggered_by = [google_storage_bucket.files.id]
  }
}

# Phones bring no Google identity. A file's unguessable name is what protects it.
resource "google_cloud_run_service_iam_member" "routed" {
  for_each = { for name, function in local.routed : name => function if var.public_webhook }
  location = var.region
  service  = basename(local.deployed_subscribers[each.key].service_config[0].service)
  role     = "roles/run.invoker"
  member   = "allUsers"

  depends_on = [google_logging_project_exclusion.secret_addresses]
}
