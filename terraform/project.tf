# What a new project lacks: its APIs, and the agents that Pub/Sub, Cloud Tasks and Cloud Scheduler act as.

locals {
  apis = toset(concat(
    [
      "aiplatform", "artifactregistry", "cloudbuild", "cloudfunctions", "cloudresourcemanager",
      "cloudscheduler", "cloudtasks", "compute", "firestore", "iam", "iamcredentials", "logging",
      "monitoring", "pubsub", "run", "secretmanager", "serviceusage", "storage",
    ],
    var.create_service_agents ? ["workloadidentity"] : [],
  ))

  agent_services = toset(["pubsub", "cloudtasks", "cloudscheduler"])
  # Built from the number, because the list that Google returns is unknown in the first plan.
  service_agents = {
    for service in local.agent_services :
    service => "serviceAccount:service-${data.google_project.this.number}@gcp-sa-${service}.iam.gserviceaccount.com"
  }
}

resource "google_project_service" "api" {
  for_each           = local.apis
  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
}

# An API reports itself enabled some time before it answers.
resource "time_sleep" "apis" {
  create_duration = "90s"
  triggers        = { project = var.project_id, apis = join(",", local.apis) }

  depends_on = [google_project_service.api]
}

# No depends_on: with one, any change to the APIs would make the project's number unknown in the
# plan, and every grant to a service agent would be revoked and made again.
data "google_project" "this" {
  project_id = var.project_id
}

# Enabling an API does not always create its agent, and a grant to a missing agent fails.
resource "google_workload_identity_service_agent" "agent" {
  for_each = var.create_service_agents ? local.agent_services : toset([])
  parent   = "projects/${data.google_project.this.number}/locations/global/serviceProducers/${each.key}.googleapis.com"

  depends_on = [time_sleep.apis]
}

resource "time_sleep" "service_agents" {
  create_duration = "30s"
  triggers        = { project = var.project_id, agents = join(",", local.agent_services) }

  depends_on = [time_sleep.apis, google_workload_identity_service_agent.agent]
}

# A service agent that is created on request has no role, so each is given its default one. The
# condition always holds. It makes this a grant apart from Google's own, which `destroy` would
# otherwise revoke, and so break every other use of the service in the project.
resource "google_project_iam_member" "agent_role" {
  for_each = local.agent_services
  project  = var.project_id
  role     = "roles/${each.key}.serviceAgent"
  member   = local.service_agents[each.key]

  condition {
    title      = "fanline"
    expression = "request.time < timestamp(\"2200-01-01T00:00:00Z\")"
  }

  depends_on = [time_sleep.service_agents]
}
