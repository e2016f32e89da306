# Where and how the bot is deployed. The bot's own settings are in settings.tf, and the
# secrets in secrets.tf.

variable "project_id" {
  description = "The Google Cloud project to deploy into. It needs billing."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{4,28}[a-z0-9]$", var.project_id))
    error_message = "Give the project's id, such as my-bot-123, not its name or number."
  }
}

variable "region" {
  description = "The region of the functions, the task queue, the source and the images."
  type        = string
  default     = "asia-east1"
  nullable    = false

  validation {
    condition     = can(regex("^[a-z]+-[a-z]+[0-9]+$", var.region))
    error_message = "Give a region such as asia-east1, not a zone."
  }
}

variable "alert_email" {
  description = "Who is told when the bot is failing. Empty means no alerts."
  type        = string
  default     = ""
  nullable    = false

  validation {
    condition     = can(regex("^([^@\\s,]+@[^@\\s,]+\\.[^@\\s,]+)?$", var.alert_email))
    error_message = "Give one e-mail address."
  }
}

variable "keep_webhook_warm" {
  description = "Keep one webhook instance running, so that LINE never waits for a cold start. It is billed while idle."
  type        = bool
  default     = false
  nullable    = false
}

variable "max_instances" {
  description = "The most instances of each function. Null takes each function's figure from the manifest."
  type        = number
  default     = null

  validation {
    condition     = var.max_instances == null ? true : contains(range(1, 101), var.max_instances)
    error_message = "Give a whole number from 1 to 100."
  }
}

variable "public_webhook" {
  description = "Let anyone call the webhook and fetch the bot's files, as LINE must. Turn it off only where an organisation policy refuses allUsers."
  type        = bool
  default     = true
  nullable    = false
}

variable "create_service_agents" {
  description = "Have Google create the Pub/Sub, Cloud Tasks and Cloud Scheduler service agents. Turn it off if you created them with gcloud."
  type        = bool
  default     = true
  nullable    = false
}

variable "create_database" {
  description = "Create the Firestore database. Turn it off to use one that exists."
  type        = bool
  default     = true
  nullable    = false
}

variable "database" {
  description = "The id of the Firestore database: Standard edition, Native mode."
  type        = string
  default     = "(default)"
  nullable    = false

  validation {
    condition     = can(regex("^(\\(default\\)|[a-z][a-z0-9-]{2,61}[a-z0-9])$", var.database))
    error_message = "Give (default), or 4 to 63 lower-case letters, digits and hyphens."
  }
}

variable "database_location" {
  description = "Where a new database is created, for good. Empty means the region."
  type        = string
  default     = ""
  nullable    = false

  validation {
    condition     = can(regex("^([a-z]+(-[a-z]+)?[0-9]+)?$", var.database_location))
    error_message = "Give a Firestore location such as asia-east1 or nam5."
  }
}

variable "queue_name" {
  description = "The Cloud Tasks queue. Google blocks a deleted queue's name for days, so change it to deploy again after a teardown."
  type        = string
  default     = "fanline-delays"
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9-]{1,100}$", var.queue_name))
    error_message = "Give up to 100 letters, digits and hyphens."
  }
}

variable "iam_wait_seconds" {
  description = "How long new grants are given to take effect before functions are built."
  type        = number
  default     = 180
  nullable    = false

  validation {
    condition     = var.iam_wait_seconds >= 180 && var.iam_wait_seconds <= 1800
    error_message = "Give a number from 180 to 1800."
  }
}
