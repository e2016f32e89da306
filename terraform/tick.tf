# The tick: every five minutes, one request to each function whose manifest entry receives "tick".
# It keeps them warm, and drives work that must survive the loss of the task queue.

locals {
  ticked = { for name, function in local.functions : name => function if contains(function.receives, "tick") }
}

resource "google_pubsub_topic" "tick" {
  # With two hyphens, which no function's topic has.
  name = "fanline--tick"

  depends_on = [time_sleep.apis]
}

# One job, since a billing account has three for free. Cloud Scheduler's service agent publishes.
resource "google_cloud_scheduler_job" "tick" {
  name        = "fanline-tick"
  description = "Wakes Fanline's functions, and has coming reminders armed."
  region      = var.region
  schedule    = "*/5 * * * *"
  time_zone   = "Etc/UTC"

  pubsub_target {
    topic_name = google_pubsub_topic.tick.id
    data       = base64encode("tick")
  }

  depends_on = [google_project_iam_member.agent_role, google_pubsub_subscription.tick]
}

# Apart from the function's own subscription, so that ticks never pile up or become dead letters.
resource "google_pubsub_subscription" "tick" {
  for_each                   = local.ticked
  name                       = "fanline--tick-${each.key}"
  topic                      = google_pubsub_topic.tick.id
  ack_deadline_seconds       = each.value.ack_deadline_seconds
  message_retention_duration = "600s"

  push_config {
    push_endpoint = "${local.deployed[each.key].service_config[0].uri}/tick"
    oidc_token {
      service_account_email = google_service_account.push.email
      audience              = local.deployed[each.key].service_config[0].uri
    }
  }

  expiration_policy {
    ttl = ""
  }

  retry_policy {
    minimum_backoff = "30s"
    maximum_backoff = "300s"
  }

  depends_on = [
    google_cloud_run_service_iam_member.public,
    google_cloud_run_service_iam_member.push,
    google_service_account_iam_member.push_tokens,
  ]
}
