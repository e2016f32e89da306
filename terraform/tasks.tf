# Delays. A task calls Pub/Sub's publish method when its time comes, as the `tasks` account.

locals {
  tasks_account_id = "fanline-tasks"
  # Spelled out, not read from the resources, so that they are known at plan time.
  tasks_settings = {
    FANLINE_TASKS_QUEUE   = "projects/${var.project_id}/locations/${var.region}/queues/${var.queue_name}"
    FANLINE_TASKS_ACCOUNT = "${local.tasks_account_id}@${var.project_id}.iam.gserviceaccount.com"
  }
}

resource "google_cloud_tasks_queue" "delays" {
  name     = var.queue_name
  location = var.region

  # No limit on duration: with both limits set, retrying ends only when both are reached.
  retry_config {
    max_attempts  = 15
    min_backoff   = "2s"
    max_backoff   = "300s"
    max_doublings = 8
  }

  # A missing grant shows only when a task is dispatched, and only in this log.
  stackdriver_logging_config {
    sampling_ratio = 1
  }

  depends_on = [time_sleep.apis]
}

resource "google_service_account" "tasks" {
  account_id                   = local.tasks_account_id
  display_name                 = "Fanline: Cloud Tasks publishes as this"
  create_ignore_already_exists = true

  depends_on = [time_sleep.apis]
}

# A delayed message goes to a function that itself has the `delay` right.
resource "google_pubsub_topic_iam_member" "tasks" {
  for_each = setintersection(local.delayers, keys(local.subscribers))
  topic    = google_pubsub_topic.function[each.key].id
  role     = "roles/pubsub.publisher"
  member   = google_service_account.tasks.member
}

resource "google_cloud_tasks_queue_iam_member" "enqueuer" {
  for_each = local.delayers
  name     = google_cloud_tasks_queue.delays.name
  location = var.region
  role     = "roles/cloudtasks.enqueuer"
  member   = google_service_account.function[each.key].member
}

# Creating a task takes actAs on the account that it runs as. Token Creator does not give that.
resource "google_service_account_iam_member" "acts_as_tasks" {
  for_each           = local.delayers
  service_account_id = google_service_account.tasks.name
  role               = "roles/iam.serviceAccountUser"
  member             = google_service_account.function[each.key].member
}
