# The order of the builds: reply, the agents in waves, then the webhook. A new project runs few
# builds at once, and a build that waits too long in the queue expires.
#
# Terraform can order module blocks but not the instances of one, so each wave is a block. A
# function's address includes its wave, and a new address destroys and re-creates it. That is why
# the manifest states the wave: counting agents off in fours would shift them when one is added.

locals {
  last_wave       = 6
  builds_per_wave = 4

  # Only entries that passed their checks.
  agents = setsubtract(keys(terraform_data.manifest_entry), ["reply", "webhook"])
  waves = {
    for wave in range(1, local.last_wave + 1) :
    wave => [for name in local.agents : name if local.functions[name].wave == wave]
  }
  wave_sizes = { for wave, names in local.waves : wave => length(names) }

  deployed_subscribers = merge(
    module.reply.functions,
    module.agents.functions,
    module.agents_2.functions,
    module.agents_3.functions,
    module.agents_4.functions,
    module.agents_5.functions,
    module.agents_6.functions,
  )
  deployed = merge(local.deployed_subscribers, module.webhook.functions)
  webhook  = module.webhook.functions["webhook"]
}

# A warning only, since a project with a higher build quota has no need to care.
check "waves_are_small" {
  assert {
    condition = max(values(local.wave_sizes)...) <= local.builds_per_wave
    error_message = format(
      "More than %d agents are built at once, so a build may expire. In the manifest, give each agent that is not deployed yet a \"wave\" with room. Agents per wave: %s.",
      local.builds_per_wave, jsonencode(local.wave_sizes),
    )
  }
}

# One function goes alone: several at once race to create Google's staging bucket for the region.
module "reply" {
  source    = "./modules/functions"
  build     = local.build
  functions = { reply = local.deployments["reply"] }

  depends_on = [time_sleep.grants, google_secret_manager_secret_version.secret, google_firestore_database.this]
}

# The default wave. Release 1.0 kept every agent at this address, so an operator's own stay put.
module "agents" {
  source    = "./modules/functions"
  build     = local.build
  functions = { for name in local.waves[1] : name => local.deployments[name] }

  depends_on = [module.reply]
}

module "agents_2" {
  source    = "./modules/functions"
  build     = local.build
  functions = { for name in local.waves[2] : name => local.deployments[name] }

  depends_on = [module.agents]
}

module "agents_3" {
  source    = "./modules/functions"
  build     = local.build
  functions = { for name in local.waves[3] : name => local.deployments[name] }

  depends_on = [module.agents_2]
}

module "agents_4" {
  source    = "./modules/functions"
  build     = local.build
  functions = { for name in local.waves[4] : name => local.deployments[name] }

  depends_on = [module.agents_3]
}

module "agents_5" {
  source    = "./modules/functions"
  build     = local.build
  functions = { for name in local.waves[5] : name => local.deployments[name] }

  depends_on = [module.agents_4]
}

module "agents_6" {
  source    = "./modules/functions"
  build     = local.build
  functions = { for name in local.waves[6] : name => local.deployments[name] }

  depends_on = [module.agents_5]
}

# Last, because a topic drops what is published before it has a subscription.
module "webhook" {
  source    = "./modules/functions"
  build     = local.build
  functions = { webhook = local.deployments["webhook"] }

  depends_on = [module.agents_6, google_pubsub_subscription.function]
}
