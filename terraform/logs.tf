# Cloud Run logs each request's whole address, and its caller's. On a function with a route, the
# address is the only key to a user's file or page. The functions' own log lines are kept.
resource "google_logging_project_exclusion" "secret_addresses" {
  count       = length(local.routed) > 0 ? 1 : 0
  name        = "fanline-secret-addresses"
  description = "Requests whose addresses are keys to users' files and pages."
  filter = join(" AND ", [
    "log_id(\"run.googleapis.com/requests\")",
    "resource.labels.service_name=(${join(" OR ", [for function in values(local.routed) : jsonencode(function.service)])})",
  ])

  depends_on = [time_sleep.apis]
}
