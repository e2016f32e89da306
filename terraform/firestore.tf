# Every query uses one field, `rank` or `tags`, so Firestore's automatic indexes are enough.

resource "google_firestore_database" "this" {
  count                   = var.create_database ? 1 : 0
  name                    = var.database
  location_id             = coalesce(var.database_location, var.region)
  type                    = "FIRESTORE_NATIVE"
  database_edition        = "STANDARD"
  delete_protection_state = "DELETE_PROTECTION_ENABLED"
  deletion_policy         = "ABANDON"

  # A database cannot move. Changing the region must not try to create a second one.
  lifecycle {
    ignore_changes = [location_id]
  }

  depends_on = [time_sleep.apis]
}

# Delete protection guards the database, not its documents, whose old versions last an hour.
resource "google_firestore_backup_schedule" "daily" {
  count     = var.backup_days > 0 ? 1 : 0
  database  = var.database
  retention = "${var.backup_days * 86400}s"

  daily_recurrence {}

  depends_on = [google_firestore_database.this, time_sleep.apis]
}

# A field's setting can take over ten minutes. Terraform only asks for it, and `fanline doctor` says
# whether the TTL policies are active. The bot works meanwhile, since it checks expiry as it reads.

resource "google_firestore_field" "expiry" {
  for_each   = { for name, collection in local.collections : name => collection if collection.expires }
  database   = var.database
  collection = each.key
  field      = "expires_at"
  # The database outlives a teardown, and conversations must still expire from it.
  deletion_policy = "ABANDON"

  ttl_config {}
  # An index on a rising timestamp is a hotspot, and nothing queries it.
  index_config {}

  skip_wait = true

  depends_on = [google_firestore_database.this, time_sleep.apis]
}

resource "google_firestore_field" "body" {
  for_each        = local.collections
  database        = var.database
  collection      = each.key
  field           = "body"
  deletion_policy = "ABANDON"

  # Opaque JSON, which nothing queries.
  index_config {}

  skip_wait = true

  depends_on = [google_firestore_database.this, time_sleep.apis]
}
