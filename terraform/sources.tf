# Each function's zip. It holds no other function's code, so a change inside one is one build.

locals {
  # An allow list, so that nothing else in a working copy is ever uploaded.
  # shared/runtime/release.py hashes the same files.
  top_level = ["functions", "shared", "main.py", "requirements.txt"]
  packaged  = fileset(local.root, "{functions,shared}/**")
  stray = [
    for path in local.packaged : path
    if !can(regex("\\.(py|json|jsonl|toml|txt|md|csv|html|css|js|svg)$", path)) || can(regex("/(\\.|__pycache__/|tests/|test_[^/]*\\.py$)", path))
  ]

  # What the core reads of every package, whichever function it runs in.
  for_all = "^functions/[^/]+/(kinds\\.py$|kinds/|texts\\.toml$)"
  own_files = {
    for path in setsubtract(local.packaged, local.stray) :
    split("/", path)[1] => path... if can(regex("^functions/[^/]+/", path)) && !can(regex(local.for_all, path))
  }

  # The provider takes only patterns to leave out. Every other name at the top departs from an
  # allowed one after some prefix (`sh[!a]*`), or stops short of it (`sha`). "." is the folder itself.
  kept     = concat(local.top_level, ["."])
  prefixes = distinct(flatten([for name in local.kept : [for size in range(length(name) + 1) : substr(name, 0, size)]]))
  other_names = concat(
    [for prefix in local.prefixes : "${prefix}[!/${join("", [for name in local.kept : substr(name, length(prefix), 1) if startswith(name, prefix)])}]*"],
    [for prefix in local.prefixes : prefix if !contains(concat(local.kept, [""]), prefix)],
  )
  never_shipped = concat(local.other_names, ["**/__pycache__"], [
    for path in local.stray : replace(path, "/[*?{}\\[\\]\\\\]/", "?") if !strcontains(path, "/__pycache__/")
  ])
}

# Times and modes are left out, so the same source gives the same bytes on any machine.
data "archive_file" "source" {
  for_each         = local.functions
  type             = "zip"
  source_dir       = local.root
  output_path      = "${path.module}/build/${each.key}.zip"
  output_file_mode = "0644"
  excludes         = concat(local.never_shipped, flatten([for name, paths in local.own_files : paths if name != each.key]))
}

# A function is rebuilt only when one of its arguments changes, hence the hash in the name.
resource "google_storage_bucket_object" "sources" {
  for_each = data.archive_file.source
  name     = "${each.key}-${each.value.output_sha256}.zip"
  bucket   = google_storage_bucket.source.name
  source   = each.value.output_path
}
