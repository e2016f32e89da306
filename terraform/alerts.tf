# Alerts, when there is an address to send them to.

locals {
  alerting = var.alert_email != ""

  logs_of = {
    for name, functions in { webhook = [local.functions["webhook"]], subscribers = values(local.subscribers) } :
    name => "resource.type=\"cloud_run_revision\" AND resource.labels.service_name=(${join(" OR ", [for each in functions : jsonencode(each.service)])})"
  }

  log_alerts = {
    webhook_errors = {
      title = "Fanline: the webhook is failing"
      # Not 401: anyone on the internet can send a wrong signature.
      filter = "${local.logs_of.webhook} AND (httpRequest.status>=500 OR httpRequest.status=429)"
      advice = "LINE's messages are not reaching the queue, and come back only if redelivery is on."
    }
    refusing_functions = {
      title  = "Fanline: a function is refusing its messages"
      filter = "${local.logs_of.subscribers} AND httpRequest.status=(429 OR 503)"
      advice = "Answers are late. 429 is the function's max_instances. 503 is the region's CPU quota, or a store or queue that failed."
    }
    undelivered_answers = {
      title  = "Fanline: an answer was not delivered"
      filter = "${local.logs_of.subscribers} AND jsonPayload.message=(\"answer undelivered\")"
      advice = "An answer could be neither replied nor pushed, and waits behind a button in the chat's next reply."
    }
    model_refusals = {
      title  = "Fanline: Gemini refuses the bot"
      filter = "${local.logs_of.subscribers} AND jsonPayload.message=(\"model access denied\" OR \"model credentials refused\" OR \"model credit used up\" OR \"model quota used up\" OR \"model unavailable\")"
      advice = "Gemini's credit, access or quota is gone, or a model is retired. Nothing that needs a model is answered."
    }
    dropped_tasks = {
      title = "Fanline: a delayed task was dropped"
      # A failed attempt that names no time for another was the last.
      filter = "resource.type=\"cloud_tasks_queue\" AND resource.labels.queue_id=\"${var.queue_name}\" AND jsonPayload.attemptResponseLog.status!=\"OK\" AND NOT jsonPayload.attemptResponseLog.retryTime:*"
      advice = "Cloud Tasks gave up publishing a deadline or a reminder."
    }
    failed_ticks = {
      title  = "Fanline: the tick is failing"
      filter = "(resource.type=\"cloud_scheduler_job\" AND resource.labels.job_id=\"${google_cloud_scheduler_job.tick.name}\" AND severity>=ERROR) OR (${local.logs_of.subscribers} AND jsonPayload.message=(\"tick failed\"))"
      advice = "Reminders are armed by the tick, so they will be late if this lasts."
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
      filter = each.value.filter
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
