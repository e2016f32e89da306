output "webhook_url" {
  description = "The address that LINE sends events to."
  value       = local.webhook.service_config[0].uri
}

output "next_step" {
  description = "What to do after the apply."
  value = join("\n", compact(flatten([
    var.public_webhook ? "" : "Let LINE in: gcloud run services update ${local.webhook.name} --no-invoker-iam-check --region ${var.region} --project ${var.project_id}",
    [for function in values(local.routed) : "Let phones in: gcloud run services update ${function.service} --no-invoker-iam-check --region ${var.region} --project ${var.project_id}" if !var.public_webhook],
    "Connect the channel: ./run setup ${local.webhook.service_config[0].uri}",
    "Check everything: ./run doctor --project ${var.project_id}",
  ])))
}
