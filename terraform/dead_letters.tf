# Where a message goes when its function keeps refusing it. `fanline doctor` looks here.

resource "google_pubsub_topic" "dead_letters" {
  name = "fanline-dead-letters"

  depends_on = [time_sleep.apis]
}

# Without a subscription the topic would keep nothing.
resource "google_pubsub_subscription" "dead_letters" {
  name  = "fanline-dead-letters"
  topic = google_pubsub_topic.dead_letters.id
  # They hold users' words, so they are kept no longer than a turn is.
  message_retention_duration = "259200s"

  expiration_policy {
    ttl = ""
  }
}

# Pub/Sub counts attempts and forwards dead letters only while its service agent has both grants.
resource "google_pubsub_topic_iam_member" "dead_letters" {
  topic  = google_pubsub_topic.dead_letters.id
  role   = "roles/pubsub.publisher"
  member = local.service_agents["pubsub"]

  depends_on = [time_sleep.service_agents]
}

resource "google_pubsub_subscription_iam_member" "dead_letters" {
  for_each     = local.subscribers
  subscription = google_pubsub_subscription.function[each.key].name
  role         = "roles/pubsub.subscriber"
  member       = local.service_agents["pubsub"]

  # A subscription that is replaced keeps its name and loses its grants.
  lifecycle {
    replace_triggered_by = [google_pubsub_subscription.function[each.key].id]
  }

  depends_on = [time_sleep.service_agents]
}
