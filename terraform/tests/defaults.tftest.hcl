# What the three required values alone give.

mock_provider "google" {
  source = "./tests/mocks"
}

mock_provider "time" {}

variables {
  project_id                = "my-bot-123"
  line_channel_secret       = "channel-secret"
  line_channel_access_token = "channel-token"
}

run "first_plan" {
  command = plan

  assert {
    condition = alltrue([
      for each in local.deployed : (
        each.service_config[0].environment_variables["FANLINE_PROJECT"] == "my-bot-123" &&
        length(jsonencode(each.service_config[0].environment_variables)) < 32768 &&
        length(jsonencode(each.service_config[0].secret_environment_variables)) > 0
      )
    ])
    error_message = "Variables and secrets must be known in the first plan, when nothing exists yet."
  }
}

run "apply" {
  # The project and the build

  assert {
    condition = length(setsubtract(
      ["aiplatform", "artifactregistry", "cloudbuild", "cloudfunctions", "cloudtasks", "firestore", "iam", "pubsub", "run", "secretmanager", "workloadidentity"],
      keys(google_project_service.api)
    )) == 0
    error_message = "An API in use is not enabled."
  }

  assert {
    condition = alltrue([
      for each in ["pubsub", "cloudtasks", "cloudscheduler"] : (
        google_workload_identity_service_agent.agent[each].parent == "projects/123456789012/locations/global/serviceProducers/${each}.googleapis.com" &&
        google_project_iam_member.agent_role[each].member == "serviceAccount:service-123456789012@gcp-sa-${each}.iam.gserviceaccount.com" &&
        google_project_iam_member.agent_role[each].role == "roles/${each}.serviceAgent"
      )
    ])
    error_message = "The service agents must be created and given their roles."
  }

  assert {
    condition     = keys(google_project_iam_member.build) == ["roles/artifactregistry.writer", "roles/logging.logWriter"]
    error_message = "The build account needs exactly these roles."
  }

  assert {
    condition     = time_sleep.grants.create_duration == "180s"
    error_message = "Grants need three minutes."
  }

  assert {
    condition     = google_storage_bucket.source.uniform_bucket_level_access && google_storage_bucket.source.public_access_prevention == "enforced"
    error_message = "The source must be private."
  }

  assert {
    condition     = output.webhook_url == "https://function-abc-de.a.run.app" && strcontains(output.next_step, "./run setup ${output.webhook_url}")
    error_message = "The outputs must give the run.app address and the next step."
  }

  assert {
    condition     = length(google_monitoring_alert_policy.log) + length(google_monitoring_alert_policy.dead_letters) + length(google_monitoring_notification_channel.email) == 0
    error_message = "With no address there are no alerts."
  }

  # Functions and secrets

  assert {
    condition     = keys(local.deployed) == keys(local.manifest.functions)
    error_message = "Each manifest entry must be one function."
  }

  assert {
    condition = alltrue([
      for name, each in local.deployed : (
        each.location == "asia-east1" &&
        each.build_config[0].runtime == "python313" &&
        each.build_config[0].entry_point == name &&
        each.build_config[0].source[0].storage_source[0].object == google_storage_bucket_object.sources[name].name &&
        each.build_config[0].docker_repository == "projects/my-bot-123/locations/asia-east1/repositories/fanline" &&
        startswith(each.build_config[0].service_account, "projects/my-bot-123/serviceAccounts/")
      )
    ])
    error_message = "Every function is built from its own zip, by our account, into our repository."
  }

  assert {
    condition = alltrue([
      for each in local.deployed : (
        each.service_config[0].min_instance_count == 0 &&
        each.service_config[0].max_instance_count <= 5 &&
        each.service_config[0].available_cpu == "1" &&
        tonumber(each.service_config[0].environment_variables["THREADS"]) >= each.service_config[0].max_instance_request_concurrency
      )
    ])
    error_message = "Every function scales to zero, is capped, and has a thread for each request."
  }

  assert {
    condition     = google_cloud_run_service_iam_member.public[0].member == "allUsers" && google_cloud_run_service_iam_member.public[0].role == "roles/run.invoker"
    error_message = "LINE must be able to call the webhook."
  }

  assert {
    condition     = length(distinct([for each in google_service_account.function : each.account_id])) == length(local.manifest.functions)
    error_message = "Each function has its own account."
  }

  assert {
    condition     = [for each in local.webhook.service_config[0].secret_environment_variables : each.key] == ["LINE_CHANNEL_SECRET"]
    error_message = "The webhook needs the channel secret alone."
  }

  assert {
    condition     = !anytrue([for grant in keys(google_project_iam_member.function) : startswith(grant, "webhook ")])
    error_message = "The public function must have no role on the project."
  }

  assert {
    condition     = keys(google_secret_manager_secret.secret) == ["LINE_CHANNEL_ACCESS_TOKEN", "LINE_CHANNEL_SECRET"]
    error_message = "An optional secret that is unset must be left out."
  }

  assert {
    condition = alltrue([
      for each in google_secret_manager_secret_version.secret : (
        each.secret_data == null &&
        each.secret_data_wo_version > 0
      )
    ])
    error_message = "Secrets must be write-only."
  }

  # Queues

  assert {
    condition = alltrue([
      for name, each in google_pubsub_subscription.function : (
        google_pubsub_topic.function[name].name == "fanline-${name}" &&
        each.topic == google_pubsub_topic.function[name].id &&
        each.push_config[0].push_endpoint == "https://function-abc-de.a.run.app" &&
        each.push_config[0].oidc_token[0].audience == each.push_config[0].push_endpoint &&
        google_cloud_run_service_iam_member.push[name].role == "roles/run.invoker"
      )
    ])
    error_message = "Each topic is pushed to its function's run.app address, with a token for that address."
  }

  assert {
    condition = alltrue([
      for name, each in google_pubsub_subscription.function : (
        local.entries[name].deadline_seconds < local.deployed_subscribers[name].service_config[0].timeout_seconds &&
        local.deployed_subscribers[name].service_config[0].timeout_seconds < each.ack_deadline_seconds &&
        each.ack_deadline_seconds <= 600
      )
    ])
    error_message = "Handler deadline < function timeout < ack deadline <= 600."
  }

  assert {
    condition = alltrue([
      for name, each in google_pubsub_subscription.function : (
        each.expiration_policy[0].ttl == "" &&
        each.retry_policy[0].minimum_backoff == "2s" &&
        each.dead_letter_policy[0].dead_letter_topic == google_pubsub_topic.dead_letters.id &&
        google_pubsub_subscription_iam_member.dead_letters[name].role == "roles/pubsub.subscriber" &&
        google_pubsub_subscription_iam_member.dead_letters[name].member == local.service_agents["pubsub"]
      )
    ])
    error_message = "Subscriptions never expire, back off, and can forward dead letters."
  }

  assert {
    condition     = google_pubsub_subscription.dead_letters.topic == google_pubsub_topic.dead_letters.id && google_pubsub_subscription.dead_letters.expiration_policy[0].ttl == ""
    error_message = "Dead letters must be kept."
  }

  assert {
    condition     = google_pubsub_topic_iam_member.dead_letters.member == local.service_agents["pubsub"] && google_service_account_iam_member.push_tokens.member == local.service_agents["pubsub"]
    error_message = "Pub/Sub's agent publishes dead letters and signs push tokens."
  }

  assert {
    condition     = local.deployed_subscribers["reply"].service_config[0].environment_variables["FANLINE_TASKS_QUEUE"] == "projects/my-bot-123/locations/${google_cloud_tasks_queue.delays.location}/queues/${google_cloud_tasks_queue.delays.name}"
    error_message = "The functions must be told of the queue that exists."
  }

  assert {
    condition     = google_cloud_tasks_queue.delays.stackdriver_logging_config[0].sampling_ratio == 1
    error_message = "A failed dispatch must be logged."
  }

  # Firestore

  assert {
    condition     = google_firestore_database.this[0].delete_protection_state == "DELETE_PROTECTION_ENABLED" && google_firestore_database.this[0].deletion_policy == "ABANDON"
    error_message = "The database must survive a teardown."
  }

  assert {
    condition     = keys(google_firestore_field.expiry) == [for name, each in local.collections : name if each.expires]
    error_message = "Exactly the expiring collections have a TTL policy."
  }

  assert {
    condition = alltrue([
      for each in google_firestore_field.expiry : (
        length(each.ttl_config) == 1 &&
        length(each.index_config[0].indexes) == 0
      )
    ])
    error_message = "The expiry field has a TTL and no index."
  }

  assert {
    condition     = keys(google_firestore_field.body) == keys(local.collections)
    error_message = "No collection indexes its bodies."
  }
}

run "another_region" {
  command = plan

  variables {
    region = "asia-northeast1"
  }

  assert {
    condition     = google_storage_bucket.files.location == "asia-east1" && google_firestore_database.this[0].location_id == "asia-east1"
    error_message = "Users' files and data stay where they are."
  }
}

run "new_bucket" {
  command = plan

  plan_options {
    replace = [google_storage_bucket.files]
  }

  override_resource {
    target          = google_storage_bucket_iam_member.function
    override_during = plan
    values          = { etag = "granted again" }
  }

  assert {
    condition     = alltrue([for each in google_storage_bucket_iam_member.function : each.etag == "granted again"])
    error_message = "A bucket that is replaced must get its grants again."
  }
}

run "rotation" {
  command = plan

  plan_options {
    refresh = false
  }

  variables {
    line_channel_secret = "reissued"
  }

  assert {
    condition     = google_secret_manager_secret_version.secret["LINE_CHANNEL_SECRET"].secret_data_wo_version != 1 + parseint(substr(sha256("channel-secret"), 0, 7), 16)
    error_message = "A new value must be sent."
  }

  assert {
    condition     = local.webhook.service_config[0].environment_variables["FANLINE_SECRETS_FINGERPRINT"] == "v-${google_secret_manager_secret_version.secret["LINE_CHANNEL_SECRET"].secret_data_wo_version}"
    error_message = "The function that reads it must get a new revision."
  }

  assert {
    condition     = google_secret_manager_secret_version.secret["LINE_CHANNEL_ACCESS_TOKEN"].secret_data_wo_version == 1 + parseint(substr(sha256("channel-token"), 0, 7), 16)
    error_message = "Other secrets stay as they are."
  }
}
