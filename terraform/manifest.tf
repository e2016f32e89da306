# Everything that exists once per function or per collection follows from the manifest.

locals {
  root     = "${path.module}/.."
  manifest = jsondecode(file("${local.root}/functions/manifest.json"))
  entries  = { for name, entry in local.manifest.functions : name => merge({ wave = 1, route = "", receives = [] }, local.manifest.defaults, entry) }

  # The core's collections, and those that agents own.
  collections = local.manifest.collections

  # A service account's id has 30 characters and no underscore. A name that does not fit is cut,
  # and a hash keeps it distinct.
  slugs = {
    for name in keys(local.entries) : name => replace(
      length(name) <= 19 && !endswith(name, "_") ? name : "${substr(name, 0, 12)}-${substr(sha256(name), 0, 6)}",
      "_", "-"
    )
  }

  # After its deadline a handler still saves its outcome and tells `reply`. The ack deadline must
  # also cover a cold start, or Pub/Sub redelivers a step that is still running.
  wrap_up_seconds    = 30
  cold_start_seconds = 20

  functions = {
    for name, entry in local.entries : name => merge(entry, {
      service              = "fanline-${local.slugs[name]}"
      timeout_seconds      = entry.deadline_seconds + local.wrap_up_seconds
      ack_deadline_seconds = entry.deadline_seconds + local.wrap_up_seconds + local.cold_start_seconds
    })
  }
  subscribers = { for name, function in local.functions : name => function if name != "webhook" && function.route == "" }
  routed      = { for name, function in local.functions : name => function if function.route != "" }
  delayers    = toset([for name, function in local.functions : name if contains(function.rights, "delay")])
}

# Stops the plan, before anything is built, on an entry that could not work.
resource "terraform_data" "manifest_entry" {
  for_each = local.functions

  lifecycle {
    precondition {
      condition     = can(regex("^[a-z][a-z0-9_]{0,199}$", each.key))
      error_message = "${each.key}: a function's name is its package's, in lower-case letters, digits and underscores."
    }
    precondition {
      condition     = each.value.deadline_seconds > 0 && each.value.ack_deadline_seconds <= 600
      error_message = "${each.key}: deadline_seconds must be from 1 to ${600 - local.wrap_up_seconds - local.cold_start_seconds}, since Pub/Sub waits 600 s at most."
    }
    precondition {
      condition     = each.value.memory_mb >= 512 && each.value.memory_mb <= 4096
      error_message = "${each.key}: memory_mb must be from 512 to 4096, to go with one vCPU."
    }
    precondition {
      condition     = contains(range(1, local.last_wave + 1), each.value.wave)
      error_message = "${each.key}: wave must be a whole number from 1 to ${local.last_wave}."
    }
    precondition {
      condition     = length(setsubtract(each.value.rights, ["store", "model", "delay", "files", "read_files"])) == 0
      error_message = "${each.key}: the rights are store, model, delay, files and read_files."
    }
    precondition {
      condition = !contains(keys(local.subscribers), each.key) || (
        contains(each.value.rights, "store") && length(setintersection(each.value.publishes, ["reply", "*"])) > 0
      )
      error_message = "${each.key}: an agent cannot answer without store in its rights and reply in its publishes."
    }
    precondition {
      condition     = length(setsubtract(each.value.publishes, concat(["*"], keys(local.subscribers)))) == 0
      error_message = "${each.key}: publishes names a function that has no topic."
    }
    precondition {
      condition     = length(setsubtract(each.value.secrets, setunion(local.given_secrets, local.optional_secrets))) == 0
      error_message = "${each.key}: one of its secrets has no value. Give it in extra_secrets."
    }
  }
}
