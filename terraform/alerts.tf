# Alerts, when there is an address to send them to.

locals {
  alerting = var.alert_email != ""

  log_alerts = {
    webhook_errors = {
      title   = "Fanline: the webhook is failing"
      service = local.functions["webhook"].service
      # Not 401: anyone on the internet can send a wrong signature.
      filter = "(httpRequest.status>=500 OR httpRequest.status=429)"
      advice = "LINE's messages are not reaching the queue, and come back only if redelivery is on."
    }
    undelivered_answers = {
      title   = "Fanline: an answer was not delivered"
      service = local.functions["reply"].service
      filter  = "jsonPayload.message=\"answer undelivered\""
      advice  = "An answer could be neither replied nor pushed, and waits behind a button in the chat's next reply."
    }
  }
  next_step_for_alerts = "Run `fanline doctor --project ${var.project_id}`, and see docs/operating.md."
}

resource "google_monitoring_notification_channel" "email" {
  count        = local.alerting ? 1 : 0
  display_name = "Fanline's operator"
  type         = "email"
  labels       = { email_address = var.alert_email }

  depends_on = [time_sleep.apis]
}

resource "google_monitoring_alert_policy" "dead_letters" {
  count                 = local.alerting ? 1 : 0
  display_name          = "Fanline: there are dead letters"
  combiner              = "OR"
  notification_channels = google_monitoring_notification_channel.email[*].id

  conditions {
    display_name = "A message is waiting in the dead-letter subscription"
    condition_threshold {
      filter = join(" AND ", [
        "resource.type=\"pubsub_subscription\"",
        "resource.labels.subscription_id=\"${google_pubsub_subscription.dead_letters.name}\"",
        "metric.type=\"pubsub.googleapis.com/subscription/num_undelivered_messages\"",
      ])
      comparison      = "COMPARISON_GT"
      threshold_value = 0
      duration        = "0s"

      aggregations {
        alignment_period   = "300s"
        per_series_aligner = "ALIGN_MAX"
      }
    }
  }

  documentation {
    content   = "A function kept refusing a message. ${local.next_step_for_alerts}"
    mime_type = "text/markdown"
  }
}

# Matched in the log itself. A log-based metric cannot be alerted on until minutes after it is made.
resource "google_monitoring_alert_policy" "log" {
  for_each              = { for name, alert in local.log_alerts : name => alert if local.alerting }
  display_name          = each.value.title
  combiner              = "OR"
  notification_channels = google_monitoring_notification_channel.email[*].id

  conditions {
    display_name = each.value.title
    condition_matched_log {
      filter = join(" AND ", [
        "resource.type=\"cloud_run_revision\"",
        "resource.labels.service_name=\"${each.value.service}\"",
        each.value.filter,
      ])
    }
  }

  alert_strategy {
    auto_close = "86400s"
    notification_rate_limit {
      period = "3600s"
    }
  }

  documentation {
    content   = "${each.value.advice} ${local.next_step_for_alerts}"
    mime_type = "text/markdown"
  }
}
