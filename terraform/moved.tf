# Release 1.0 built every agent in one wave. These blocks let its functions be updated in place.
# Add one whenever you change the wave of an agent that is deployed.

moved {
  from = module.agents.google_cloudfunctions2_function.this["command"]
  to   = module.agents_2.google_cloudfunctions2_function.this["command"]
}

moved {
  from = module.agents.google_cloudfunctions2_function.this["chat"]
  to   = module.agents_2.google_cloudfunctions2_function.this["chat"]
}

moved {
  from = module.agents.google_cloudfunctions2_function.this["content"]
  to   = module.agents_2.google_cloudfunctions2_function.this["content"]
}

moved {
  from = module.agents.google_cloudfunctions2_function.this["vision"]
  to   = module.agents_3.google_cloudfunctions2_function.this["vision"]
}

moved {
  from = module.agents.google_cloudfunctions2_function.this["voice"]
  to   = module.agents_3.google_cloudfunctions2_function.this["voice"]
}

moved {
  from = module.agents.google_cloudfunctions2_function.this["location"]
  to   = module.agents_3.google_cloudfunctions2_function.this["location"]
}

moved {
  from = module.agents.google_cloudfunctions2_function.this["weather"]
  to   = module.agents_4.google_cloudfunctions2_function.this["weather"]
}

moved {
  from = module.agents.google_cloudfunctions2_function.this["github"]
  to   = module.agents_4.google_cloudfunctions2_function.this["github"]
}

moved {
  from = module.agents.google_cloudfunctions2_function.this["planner"]
  to   = module.agents_4.google_cloudfunctions2_function.this["planner"]
}

moved {
  from = module.agents.google_cloudfunctions2_function.this["quote"]
  to   = module.agents_5.google_cloudfunctions2_function.this["quote"]
}

moved {
  from = module.agents.google_cloudfunctions2_function.this["notes"]
  to   = module.agents_5.google_cloudfunctions2_function.this["notes"]
}

moved {
  from = module.agents.google_cloudfunctions2_function.this["bookmarks"]
  to   = module.agents_5.google_cloudfunctions2_function.this["bookmarks"]
}

moved {
  from = module.agents.google_cloudfunctions2_function.this["memory"]
  to   = module.agents_5.google_cloudfunctions2_function.this["memory"]
}

# Earlier releases held Google's own grants to its service agents. They are let go, not revoked.
removed {
  from = google_project_iam_member.service_agent

  lifecycle {
    destroy = false
  }
}

# `memory` erases what agents keep, so it must know a new kind of data before any of them writes it.
moved {
  from = module.agents_5.google_cloudfunctions2_function.this["memory"]
  to   = module.agents_2.google_cloudfunctions2_function.this["memory"]
}
