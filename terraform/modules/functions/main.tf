# A wave of functions that may be built at the same time.

terraform {
  required_version = ">= 1.11"

  required_providers {
    google = {
      source  = "hashicorp/google"
      version = "~> 7.40"
    }
  }
}

variable "build" {
  description = "Where the functions go, and what they are built from and by."
  type = object({
    project    = string
    region     = string
    account    = string
    repository = string
    bucket     = string
  })
  nullable = false
}

variable "functions" {
  description = "The functions, by entry point. `secrets` has each secret's id by its environment variable."
  type = map(object({
    service         = string
    object          = string
    sha256          = string
    purpose         = string
    public          = bool
    account         = string
    memory_mb       = number
    timeout_seconds = number
    concurrency     = number
    min_instances   = number
    max_instances   = number
    environment     = map(string)
    secrets         = map(string)
  }))
  nullable = false
}

resource "google_cloudfunctions2_function" "this" {
  for_each    = var.functions
  name        = each.value.service
  location    = var.build.region
  description = each.value.purpose

  build_config {
    runtime           = "python313"
    entry_point       = each.key
    service_account   = var.build.account
    docker_repository = var.build.repository

    # After a failed update the provider stores the new `object` anyway, and never reads it back,
    # so the next apply would see nothing to do. It does read these variables back.
    environment_variables = { FANLINE_SOURCE_SHA256 = each.value.sha256 }

    source {
      # No `generation`: it is unknown at plan time, which the provider mishandles.
      storage_source {
        bucket = var.build.bucket
        object = each.value.object
      }
    }
  }

  service_config {
    service_account_email = each.value.account
    # Pub/Sub in the same project counts as internal.
    ingress_settings = each.value.public ? "ALLOW_ALL" : "ALLOW_INTERNAL_ONLY"
    # With less than a whole vCPU, concurrency above 1 is refused.
    available_cpu                    = "1"
    available_memory                 = each.value.memory_mb % 1024 == 0 ? "${each.value.memory_mb / 1024}Gi" : "${each.value.memory_mb}Mi"
    timeout_seconds                  = each.value.timeout_seconds
    max_instance_request_concurrency = each.value.concurrency
    min_instance_count               = each.value.min_instances
    max_instance_count               = each.value.max_instances
    environment_variables            = each.value.environment

    dynamic "secret_environment_variables" {
      for_each = each.value.secrets
      content {
        key        = secret_environment_variables.key
        project_id = var.build.project
        secret     = secret_environment_variables.value
        version    = "latest"
      }
    }
  }
}

output "functions" {
  description = "The deployed functions, by entry point."
  value       = google_cloudfunctions2_function.this
}
