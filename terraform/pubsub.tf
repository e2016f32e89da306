# A topic and a push subscription for every function but the webhook. They are our own, not
# Eventarc's, whose deadline, backoff and dead letters cannot be set.

locals {
  topic_grants = merge([
    for name, function in local.functions : {
      for topic in keys(local.subscribers) : "${name} to ${topic}" => { function = name, topic = topic }
      if contains(function.publishes, "*") || contains(function.publishes, topic)
    }
  ]...)
}

resource "google_pubsub_topic" "function" {
  for_each = local.subscribers
  name     = "fanline-${each.key}"

  depends_on = [time_sleep.apis]
}

resource "google_pubsub_topic_iam_member" "publisher" {
  for_each = local.topic_grants
  topic    = google_pubsub_topic.function[each.value.topic].id
  role     = "roles/pubsub.publisher"
  member   = google_service_account.function[each.value.function].member
}

resource "google_service_account" "push" {
  account_id                   = "fanline-push"
  display_name                 = "Fanline: Pub/Sub calls the functions as this"
  create_ignore_already_exists = true

  depends_on = [time_sleep.apis]
}

resource "google_service_account_iam_member" "push_tokens" {
  service_account_id = google_service_account.push.name
  role               = "roles/iam.serviceAccountTokenCreator"
  member             = local.service_agents["pubsub"]

  depends_on = [time_sleep.service_agents]
}

# A 2nd-gen function is invoked through its Cloud Run service; cloudfunctions.invoker does nothing.
# The name is read from the function, so a function that is created again gets its grant again.
resource "google_cloud_run_service_iam_member" "push" {
  for_each = local.subscribers
  location = var.region
  service  = basename(local.deployed_subscribers[each.key].service_config[0].service)
  role     = "roles/run.invoker"
  member   = google_service_account.push.member
}

resource "google_pubsub_subscription" "function" {
  for_each             = local.subscribers
  name                 = "fanline-${each.key}"
  topic                = google_pubsub_topic.function[each.key].id
  ack_deadline_seconds = each.value.ack_deadline_seconds
  # The functions drop a message after 20 hours.
  message_retention_duration = "86400s"

  # The run.app address, since internal ingress refuses the other. The audience must equal it.
  push_config {
    push_endpoint = local.deployed_subscribers[each.key].service_config[0].uri
    oidc_token {
      service_account_email = google_service_account.push.email
      audience              = local.deployed_subscribers[each.key].service_config[0].uri
    }
  }

  # By default, a subscription is deleted after 31 idle days.
  expiration_policy {
    ttl = ""
  }

  retry_policy {
    minimum_backoff = "2s"
    maximum_backoff = "300s"
  }

  # The worker names a step as failed after 5 attempts. The rest outlast an outage or a deploy.
  dead_letter_policy {
    dead_letter_topic     = google_pubsub_topic.dead_letters.id
    max_delivery_attempts = 50
  }

  depends_on = [google_cloud_run_service_iam_member.push, google_service_account_iam_member.push_tokens]
}
