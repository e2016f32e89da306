plugin "terraform" {
  enabled = true
  preset  = "all"
}

# Variables are split by audience over several files.
rule "terraform_standard_module_structure" {
  enabled = false
}
