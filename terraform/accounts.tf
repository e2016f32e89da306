# One identity per function. Grants on a topic, a secret, the queue or the bucket are beside that resource.

locals {
  project_roles = merge(
    { store = "roles/datastore.user" },
    contains(local.given_secrets, "GEMINI_API_KEY") ? {} : { model = "roles/aiplatform.user" },
  )
  project_grants = merge([
    for name, function in local.functions : {
      for right, role in local.project_roles :
      "${name} uses ${right}" => { function = name, role = role } if contains(function.rights, right)
    }
  ]...)
}

resource "google_service_account" "function" {
  for_each = local.functions
  # `fn-` keeps an agent called `build` or `tasks` from taking another account's id.
  account_id   = "fanline-fn-${local.slugs[each.key]}"
  display_name = "Fanline: runs ${local.slugs[each.key]}"
  # A throttled call is retried (see request_timeout), and the retry can find the account made.
  create_ignore_already_exists = true

  depends_on = [time_sleep.apis, terraform_data.manifest_entry]
}

resource "google_project_iam_member" "function" {
  for_each = local.project_grants
  project  = var.project_id
  role     = each.value.role
  member   = google_service_account.function[each.value.function].member
}

# Grants take minutes to work, and a build or an instance that starts before then fails. The
# wait is repeated when the set of grants changes, as with a new agent, and not for new code.
resource "time_sleep" "grants" {
  create_duration = "${var.iam_wait_seconds}s"
  triggers = {
    grants = sha256(jsonencode([
      var.project_id, var.region, local.build_roles, local.private_buckets, local.delayers,
      keys(local.project_grants), keys(local.secret_grants), keys(local.topic_grants), keys(local.bucket_grants),
    ]))
  }

  depends_on = [
    google_cloud_tasks_queue_iam_member.enqueuer,
    google_project_iam_member.build,
    google_project_iam_member.build_reads,
    google_project_iam_member.function,
    google_project_iam_member.agent_role,
    google_pubsub_topic_iam_member.publisher,
    google_pubsub_topic_iam_member.tasks,
    google_secret_manager_secret_iam_member.reader,
    google_service_account_iam_member.acts_as_tasks,
    google_service_account_iam_member.push_tokens,
    google_storage_bucket_iam_member.function,
  ]
}
