# The switches, and what the variables refuse.

mock_provider "google" {
  source = "./tests/mocks"
}

mock_provider "time" {}

variables {
  project_id                = "my-bot-123"
  line_channel_secret       = "channel-secret"
  line_channel_access_token = "channel-token"
}

run "everything_switched" {
  variables {
    region                = "europe-west1"
    alert_email           = "ops@example.com"
    keep_webhook_warm     = true
    max_instances         = 1
    backup_days           = 0
    public_webhook        = false
    create_service_agents = false
    create_database       = false
    database              = "existing"
    github_token          = "github-token"
    gemini_api_key        = "gemini-key"
  }

  assert {
    condition = alltrue([
      for name, each in local.deployed : (
        each.service_config[0].min_instance_count == (name == "webhook" ? 1 : 0) &&
        each.service_config[0].max_instance_count == 1 &&
        each.location == "europe-west1"
      )
    ])
    error_message = "Only the webhook is kept warm, and the cap and the region hold for all."
  }

  assert {
    condition     = length(google_cloud_run_service_iam_member.public) == 0 && strcontains(output.next_step, "fanline-webhook --no-invoker-iam-check")
    error_message = "Without the public grant, the next step must give the way round."
  }

  assert {
    condition     = length(google_firestore_backup_schedule.daily) == 0
    error_message = "With no days there are no backups."
  }

  assert {
    condition     = length(google_workload_identity_service_agent.agent) == 0 && length(google_project_iam_member.agent_role) == 3
    error_message = "Agents made by hand still need their roles."
  }

  assert {
    condition     = length(google_firestore_database.this) == 0 && google_firestore_field.expiry["turns"].database == "existing"
    error_message = "An existing database is not created, and still gets its TTL policies."
  }

  assert {
    condition     = [for grant in keys(google_secret_manager_secret_iam_member.reader) : grant if endswith(grant, "GITHUB_TOKEN")] == ["github reads GITHUB_TOKEN"]
    error_message = "Only the github function reads its token."
  }

  assert {
    condition     = contains(keys(google_secret_manager_secret_iam_member.reader), "chat reads GEMINI_API_KEY") && !contains(keys(google_project_iam_member.function), "chat uses model")
    error_message = "A Gemini key takes the place of the Vertex AI role."
  }

  assert {
    condition     = google_monitoring_notification_channel.email[0].labels["email_address"] == "ops@example.com"
    error_message = "Alerts go to the given address."
  }

  assert {
    condition = alltrue([
      for each in concat(values(google_monitoring_alert_policy.log), google_monitoring_alert_policy.dead_letters) :
      one(each.notification_channels) == google_monitoring_notification_channel.email[0].id
    ])
    error_message = "Every alert must notify."
  }

  assert {
    condition     = strcontains(google_monitoring_alert_policy.dead_letters[0].conditions[0].condition_threshold[0].filter, "\"fanline-dead-letters\"")
    error_message = "Dead letters raise an alert."
  }

  assert {
    condition     = strcontains(google_monitoring_alert_policy.log["webhook_errors"].conditions[0].condition_matched_log[0].filter, "\"fanline-webhook\") AND (httpRequest.status>=500")
    error_message = "Webhook errors raise an alert."
  }

  assert {
    condition     = strcontains(google_monitoring_alert_policy.log["refusing_functions"].conditions[0].condition_matched_log[0].filter, "\"fanline-chat\" OR ")
    error_message = "An agent's 429 and 503 raise an alert."
  }

  assert {
    condition     = strcontains(google_monitoring_alert_policy.log["dropped_tasks"].conditions[0].condition_matched_log[0].filter, "queue_id=\"${google_cloud_tasks_queue.delays.name}\"")
    error_message = "A dropped task raises an alert."
  }
}

run "bad_values" {
  command = plan

  variables {
    project_id                = "My Project"
    region                    = "asia-east1-a"
    alert_email               = "nobody"
    max_instances             = 0
    database                  = "a/b"
    database_location         = "Taiwan"
    queue_name                = "under_score"
    iam_wait_seconds          = 10
    line_channel_secret       = ""
    line_channel_access_token = "Bearer abc"
    github_token              = "two words"
    gemini_api_key            = "two words"
    extra_secrets             = { lower = "x" }
    model                     = ""
    fast_model                = "Gemini Flash"
    model_location            = "Global"
    language                  = "fr"
    timezone                  = "Taipei"
    bot_name                  = " "
    session_minutes           = 0
    history_messages          = 1.5
    reply_window_seconds      = 61
    push                      = "sometimes"
    daily_limit               = -1
    allow                     = ["alice"]
    admins                    = ["@bob"]
    fetch_allow               = ["intranet"]
    github_repos              = ["repo"]
    line_api_url              = "api.line.me"
    gemini_base_url           = "ftp://x"
    github_api_url            = "https://"
    weather_url               = "weather"
    money_url                 = "money"
    call_minutes              = 9
    live_model                = "Gemini Live"
    live_location             = "Iowa"
    live_url                  = "live"
  }

  expect_failures = [
    var.project_id,
    var.region,
    var.alert_email,
    var.max_instances,
    var.database,
    var.database_location,
    var.queue_name,
    var.iam_wait_seconds,
    var.line_channel_secret,
    var.line_channel_access_token,
    var.github_token,
    var.gemini_api_key,
    var.extra_secrets,
    var.model,
    var.fast_model,
    var.model_location,
    var.language,
    var.timezone,
    var.bot_name,
    var.session_minutes,
    var.history_messages,
    var.reply_window_seconds,
    var.push,
    var.daily_limit,
    var.allow,
    var.admins,
    var.fetch_allow,
    var.github_repos,
    var.line_api_url,
    var.gemini_base_url,
    var.github_api_url,
    var.weather_url,
    var.money_url,
    var.call_minutes,
    var.live_model,
    var.live_location,
    var.live_url,
  ]
}

run "reserved_name" {
  command = plan

  variables {
    extra_settings = { PORT = "80" }
  }

  expect_failures = [var.extra_settings]
}

run "setting_that_has_a_variable" {
  command = plan

  variables {
    extra_settings = { FANLINE_MODEL = "other" }
  }

  expect_failures = [var.extra_settings]
}
