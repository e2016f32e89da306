# What builds the functions' zips into images.

locals {
  build_roles = toset(["roles/artifactregistry.writer", "roles/logging.logWriter"])
  # The second is infra/bootstrap.sh's.
  private_buckets = [local.files_bucket, "${var.project_id}-fanline-state"]
}

resource "google_storage_bucket" "source" {
  name                        = "${var.project_id}-fanline-${var.region}"
  location                    = var.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  force_destroy               = true

  depends_on = [time_sleep.apis]
}

# If Google created the repository, the first functions would race each other to do it.
resource "google_artifact_registry_repository" "images" {
  repository_id          = "fanline"
  location               = var.region
  format                 = "DOCKER"
  description            = "Images of Fanline's functions."
  cleanup_policy_dry_run = false

  cleanup_policies {
    id     = "keep-recent"
    action = "KEEP"
    most_recent_versions {
      keep_count = 2
    }
  }

  cleanup_policies {
    id     = "delete-old"
    action = "DELETE"
    condition {
      older_than = "604800s"
    }
  }

  depends_on = [time_sleep.apis]
}

# The default build identity has no roles in newer organisations.
resource "google_service_account" "build" {
  account_id                   = "fanline-build"
  display_name                 = "Fanline: builds the functions"
  create_ignore_already_exists = true

  depends_on = [time_sleep.apis]
}

resource "google_project_iam_member" "build" {
  for_each = local.build_roles
  project  = var.project_id
  role     = each.key
  member   = google_service_account.build.member
}

# On the project, because a build reads from a bucket that Google creates, not from ours. A build
# runs the code of every library that it installs, so users' files and the state are left out.
resource "google_project_iam_member" "build_reads" {
  project = var.project_id
  role    = "roles/storage.objectViewer"
  member  = google_service_account.build.member

  condition {
    title      = "fanline-sources-only"
    expression = join(" && ", [for name in local.private_buckets : "!resource.name.startsWith(\"projects/_/buckets/${name}\")"])
  }
}
