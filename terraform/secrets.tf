# Secrets reach Secret Manager through a write-only argument, so the state never holds them.

variable "line_channel_secret" {
  description = "The channel secret, from the Basic settings tab of the LINE Developers console."
  type        = string
  nullable    = false
  sensitive   = true

  validation {
    condition     = can(regex("^[!-~]+$", trimspace(var.line_channel_secret)))
    error_message = "Give the channel secret: one word of ASCII characters."
  }
}

variable "line_channel_access_token" {
  description = "The long-lived channel access token, from the Messaging API tab."
  type        = string
  nullable    = false
  sensitive   = true

  validation {
    condition     = can(regex("^[!-~]+$", trimspace(var.line_channel_access_token)))
    error_message = "Give the channel access token: one word of ASCII characters."
  }
}

variable "github_token" {
  description = "A token for @g. Without one, GitHub allows 60 requests an hour per address."
  type        = string
  default     = ""
  nullable    = false
  sensitive   = true

  validation {
    condition     = can(regex("^[!-~]*$", trimspace(var.github_token)))
    error_message = "Give one word of ASCII characters."
  }
}

variable "open_meteo_api_key" {
  description = "A key for Open-Meteo's paid plan. The free one is for non-commercial use only."
  type        = string
  default     = ""
  nullable    = false
  sensitive   = true

  validation {
    condition     = can(regex("^[!-~]*$", trimspace(var.open_meteo_api_key)))
    error_message = "Give one word of ASCII characters."
  }
}

variable "gemini_api_key" {
  description = "Use the Gemini API with this key. Empty means Vertex AI, which needs none."
  type        = string
  default     = ""
  nullable    = false
  sensitive   = true

  validation {
    condition     = can(regex("^[!-~]*$", trimspace(var.gemini_api_key)))
    error_message = "Give one word of ASCII characters."
  }
}

variable "extra_secrets" {
  description = "Values for further secrets that the manifest names, for agents of your own."
  type        = map(string)
  default     = {}
  nullable    = false
  sensitive   = true

  validation {
    condition     = alltrue([for name in keys(var.extra_secrets) : can(regex("^[A-Z][A-Z0-9_]*$", name))])
    error_message = "Each name must be an environment variable's, in capitals."
  }
}

locals {
  secret_values = merge(var.extra_secrets, {
    LINE_CHANNEL_SECRET       = var.line_channel_secret
    LINE_CHANNEL_ACCESS_TOKEN = var.line_channel_access_token
    GITHUB_TOKEN              = var.github_token
    GEMINI_API_KEY            = var.gemini_api_key
    OPEN_METEO_API_KEY        = var.open_meteo_api_key
  })
  optional_secrets = ["GITHUB_TOKEN", "OPEN_METEO_API_KEY"]

  # A function cannot start with a secret that has no version, so an unset one is left out.
  given_secrets = nonsensitive(toset([
    for name, value in local.secret_values : name if trimspace(value) != ""
  ]))
  secret_ids = { for name in local.given_secrets : name => "fanline-${lower(replace(name, "_", "-"))}" }

  # Terraform cannot see a write-only value change, and sends one only when its version number
  # does. 28 bits of its hash make that number, so changing the value is all that rotation takes.
  secret_fingerprints = {
    for name in local.given_secrets :
    name => nonsensitive(1 + parseint(substr(sha256(trimspace(local.secret_values[name])), 0, 7), 16))
  }

  secrets_of = {
    for name, function in local.functions : name => setintersection(
      local.given_secrets,
      concat(function.secrets, contains(function.rights, "model") ? ["GEMINI_API_KEY"] : []),
    )
  }
  secret_grants = merge([
    for name, secrets in local.secrets_of :
    { for secret in secrets : "${name} reads ${secret}" => { function = name, secret = secret } }
  ]...)
}

resource "google_secret_manager_secret" "secret" {
  for_each  = local.secret_ids
  secret_id = each.value

  replication {
    user_managed {
      # Not automatic, which an organisation's location policy may refuse.
      replicas {
        location = var.region
      }
    }
  }

  depends_on = [time_sleep.apis]
}

resource "google_secret_manager_secret_version" "secret" {
  for_each               = local.secret_ids
  secret                 = google_secret_manager_secret.secret[each.key].id
  secret_data_wo         = trimspace(local.secret_values[each.key])
  secret_data_wo_version = local.secret_fingerprints[each.key]

  # Destroying the old version first would leave `latest` unreadable to a starting instance.
  deletion_policy = "ABANDON"
}

resource "google_secret_manager_secret_iam_member" "reader" {
  for_each  = local.secret_grants
  secret_id = google_secret_manager_secret.secret[each.value.secret].id
  role      = "roles/secretmanager.secretAccessor"
  member    = google_service_account.function[each.value.function].member
}
