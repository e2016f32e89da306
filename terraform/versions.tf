terraform {
  # Write-only arguments arrived in 1.11.
  required_version = ">= 1.11"

  required_providers {
    # 7.40 brought skip_wait for fields, and 8.0 changes the type of secret_data_wo_version.
    google = {
      source  = "hashicorp/google"
      version = "~> 7.40"
    }
    archive = {
      source  = "hashicorp/archive"
      version = "~> 2.8"
    }
    time = {
      source  = "hashicorp/time"
      version = "~> 0.14"
    }
  }
}

provider "google" {
  project        = var.project_id
  region         = var.region
  default_labels = { app = "fanline" }

  # A project may create only a few service accounts a minute. The provider retries a throttled
  # call until this timeout, 120 s by default, and ignores the resource's own.
  request_timeout = "15m"
}
