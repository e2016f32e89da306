# The one zip that serves every function, and what builds it into images.

locals {
  # An allow list, so that nothing else in a working copy is ever uploaded.
  # shared/runtime/release.py hashes the same files.
  source_files = concat(["main.py", "requirements.txt"], flatten([
    for package in ["functions", "shared"] : [
      for name in fileset("${local.root}/${package}", "**/*.{py,json,jsonl,toml,txt,md,csv,html}") :
      "${package}/${name}" if !can(regex("(^|/)(\\.|__pycache__/|tests/|test_[^/]*\\.py$)", name))
    ]
  ]))

  # On the project, because a build reads from a bucket that Google creates, not from ours.
  build_roles = toset(["roles/artifactregistry.writer", "roles/logging.logWriter", "roles/storage.objectViewer"])
}

# Made from contents alone, so the same source gives the same bytes on any machine.
data "archive_file" "source" {
  type             = "zip"
  output_path      = "${path.module}/build/source.zip"
  output_file_mode = "0644"

  dynamic "source" {
    for_each = toset(local.source_files)
    content {
      filename = source.key
      content  = file("${local.root}/${source.key}")
    }
  }
}

resource "google_storage_bucket" "source" {
  name                        = "${var.project_id}-fanline-${var.region}"
  location                    = var.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  force_destroy               = true

  depends_on = [time_sleep.apis]
}

# A function is rebuilt only when one of its arguments changes, hence the hash in the name.
resource "google_storage_bucket_object" "source" {
  name   = "source-${data.archive_file.source.output_sha256}.zip"
  bucket = google_storage_bucket.source.name
  source = data.archive_file.source.output_path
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
