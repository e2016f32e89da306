# The bot's settings. Defaults and ranges are those of shared/settings.py, and a test holds the
# two together: a value that the code refuses would otherwise fail only after a build.

variable "model" {
  description = "The Gemini model that writes answers."
  type        = string
  default     = "gemini-3.8-flash"
  nullable    = false

  validation {
    condition     = can(regex("^[!-~]+$", var.model))
    error_message = "Give a model id, with no spaces."
  }
}

variable "fast_model" {
  description = "The Gemini model for triage, plans, transcripts, facts, lists and YouTube videos."
  type        = string
  default     = "gemini-3.5-flash-lite"
  nullable    = false

  validation {
    condition     = can(regex("^[!-~]+$", var.fast_model))
    error_message = "Give a model id, with no spaces."
  }
}

variable "image_model" {
  description = "The Gemini model that makes and changes pictures."
  type        = string
  default     = "gemini-nano-banana-2.1"
  nullable    = false

  validation {
    condition     = can(regex("^[!-~]+$", var.image_model))
    error_message = "Give a model id, with no spaces."
  }
}

variable "speech_model" {
  description = "The Gemini model that reads aloud."
  type        = string
  default     = "gemini-3.8-flash-lite-tts"
  nullable    = false

  validation {
    condition     = can(regex("^[!-~]+$", var.speech_model))
    error_message = "Give a model id, with no spaces."
  }
}

variable "model_location" {
  description = "Where Vertex AI serves the models. The default models exist only at global, us and eu."
  type        = string
  default     = "global"
  nullable    = false

  validation {
    condition     = can(regex("^(global|us|eu|[a-z]+-[a-z]+[0-9]+)$", var.model_location))
    error_message = "Give global, us, eu or a region."
  }
}

variable "search" {
  description = "Ground answers in Google Search, which is billed per query."
  type        = bool
  default     = true
  nullable    = false
}

variable "maps" {
  description = "Ground places in Google Maps, which is billed per query."
  type        = bool
  default     = true
  nullable    = false
}

variable "group_memory" {
  description = "Let groups opt in to having their messages kept for a day, and use the interpreter."
  type        = bool
  default     = false
  nullable    = false
}

variable "language" {
  description = "The language that the bot writes in."
  type        = string
  default     = "zh-TW"
  nullable    = false

  validation {
    condition     = contains(["zh-TW", "en"], var.language)
    error_message = "Give zh-TW or en."
  }
}

variable "timezone" {
  description = "The time zone of dates in answers and of the daily limit."
  type        = string
  default     = "Asia/Taipei"
  nullable    = false

  validation {
    condition     = can(regex("^(UTC|(Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Etc|Europe|Indian|Pacific)(/[A-Z][A-Za-z0-9_+-]*){1,2})$", var.timezone))
    error_message = "Give an IANA time zone such as Asia/Taipei, or UTC."
  }
}

variable "bot_name" {
  description = "What the bot calls itself."
  type        = string
  default     = "小幫手"
  nullable    = false

  validation {
    condition     = trimspace(var.bot_name) != ""
    error_message = "Give a name."
  }
}

variable "session_minutes" {
  description = "How long an idle conversation is remembered."
  type        = number
  default     = 30
  nullable    = false

  validation {
    condition     = var.session_minutes >= 0.01 && var.session_minutes <= 1440
    error_message = "Give a number from 0.01 to 1440."
  }
}

variable "history_messages" {
  description = "How many earlier messages a model is shown."
  type        = number
  default     = 20
  nullable    = false

  validation {
    condition     = var.history_messages >= 0 && var.history_messages <= 60 && floor(var.history_messages) == var.history_messages
    error_message = "Give a whole number from 0 to 60."
  }
}

variable "reply_window_seconds" {
  description = "When the reply token is spent on whatever is ready."
  type        = number
  default     = 50
  nullable    = false

  validation {
    condition     = var.reply_window_seconds >= 0.1 && var.reply_window_seconds <= 60
    error_message = "Give a number from 0.1 to 60."
  }
}

variable "push" {
  description = "Where the bot may push: never, direct (1:1 chats only), auto (also reminders to groups) or always."
  type        = string
  default     = "auto"
  nullable    = false

  validation {
    condition     = contains(["never", "direct", "auto", "always"], var.push)
    error_message = "Give never, direct, auto or always."
  }
}

variable "daily_limit" {
  description = "Model-backed turns per user a day."
  type        = number
  default     = 200
  nullable    = false

  validation {
    condition     = var.daily_limit >= 0 && var.daily_limit <= 1000000 && floor(var.daily_limit) == var.daily_limit
    error_message = "Give a whole number from 0 to 1000000."
  }
}

variable "daily_pictures" {
  description = "Pictures that one user may have made or changed in a day."
  type        = number
  default     = 10
  nullable    = false

  validation {
    condition     = var.daily_pictures >= 0 && var.daily_pictures <= 500 && floor(var.daily_pictures) == var.daily_pictures
    error_message = "Give a whole number from 0 to 500."
  }
}

variable "monthly_budget" {
  description = "The most that model calls may cost in a month, in US dollars at list prices. Set it to null for no limit."
  type        = number
  default     = 20

  validation {
    condition     = coalesce(var.monthly_budget, 0) >= 0
    error_message = "Give an amount in US dollars, such as 20."
  }
}

variable "allow" {
  description = "The LINE users, groups and rooms that may use the bot. Empty means everyone."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.allow : can(regex("^[UCR][\\w-]+$", each))])
    error_message = "Give LINE ids, which start with U, C or R."
  }
}

variable "admins" {
  description = "The LINE users who administer the bot."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.admins : can(regex("^[UCR][\\w-]+$", each))])
    error_message = "Give LINE ids, which start with U, C or R."
  }
}

variable "fetch_allow" {
  description = "Private host:port addresses that links may reach."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.fetch_allow : can(regex("^(\\[[0-9a-fA-F:]+\\]|[\\w.-]+):\\d{1,5}$", each))])
    error_message = "Give host:port addresses."
  }
}

variable "github_repos" {
  description = "The repositories that @g digests."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.github_repos : can(regex("^[\\w.-]+/[\\w.-]+$", each))])
    error_message = "Give owner/repo names."
  }
}

variable "line_api_url" {
  description = "Another address for LINE's API. Empty means the real service."
  type        = string
  default     = ""
  nullable    = false

  validation {
    condition     = can(regex("^(https?://[^\\s/]+\\S*)?$", var.line_api_url))
    error_message = "Give an http or https address."
  }
}

variable "gemini_base_url" {
  description = "Another address for Gemini. Empty means the real service."
  type        = string
  default     = ""
  nullable    = false

  validation {
    condition     = can(regex("^(https?://[^\\s/]+\\S*)?$", var.gemini_base_url))
    error_message = "Give an http or https address."
  }
}

variable "github_api_url" {
  description = "Another address for GitHub's API. Empty means the real service."
  type        = string
  default     = ""
  nullable    = false

  validation {
    condition     = can(regex("^(https?://[^\\s/]+\\S*)?$", var.github_api_url))
    error_message = "Give an http or https address."
  }
}

variable "weather_url" {
  description = "Another address for Open-Meteo. Empty means the real service."
  type        = string
  default     = ""
  nullable    = false

  validation {
    condition     = can(regex("^(https?://[^\\s/]+\\S*)?$", var.weather_url))
    error_message = "Give an http or https address."
  }
}

variable "backup_days" {
  description = "How long each daily backup of the database is kept. 0 makes none."
  type        = number
  default     = 7
  nullable    = false

  validation {
    condition     = var.backup_days >= 0 && var.backup_days <= 98 && floor(var.backup_days) == var.backup_days
    error_message = "Give a whole number from 0 to 98."
  }
}

variable "money_url" {
  description = "Another address for Frankfurter and the invoice lottery's feed. Empty means the real services."
  type        = string
  default     = ""
  nullable    = false

  validation {
    condition     = can(regex("^(https?://[^\\s/]+\\S*)?$", var.money_url))
    error_message = "Give an http or https address."
  }
}

variable "call_minutes" {
  description = "The longest voice call. 0 turns calls off."
  type        = number
  default     = 5
  nullable    = false

  validation {
    condition     = var.call_minutes >= 0 && var.call_minutes <= 8
    error_message = "Give a number from 0 to 8."
  }
}

variable "live_model" {
  description = "The Gemini model that talks on a voice call."
  type        = string
  default     = "gemini-3.8-live"
  nullable    = false

  validation {
    condition     = can(regex("^[!-~]+$", var.live_model))
    error_message = "Give a model id, with no spaces."
  }
}

variable "live_location" {
  description = "Where Vertex AI serves the live model. The default one exists only at us-central1, us and eu."
  type        = string
  default     = "us-central1"
  nullable    = false

  validation {
    condition     = can(regex("^(global|us|eu|[a-z]+-[a-z]+[0-9]+)$", var.live_location))
    error_message = "Give us, eu or a region."
  }
}

variable "live_url" {
  description = "Another address for Gemini's Live API. Empty means gemini_base_url, or else the real service."
  type        = string
  default     = ""
  nullable    = false

  validation {
    condition     = can(regex("^(https?://[^\\s/]+\\S*)?$", var.live_url))
    error_message = "Give an https address."
  }
}

variable "extra_settings" {
  description = "Further environment variables for every function, for agents of your own."
  type        = map(string)
  default     = {}
  nullable    = false

  validation {
    # The prefix keeps clear of the names that Cloud Run and the framework reserve.
    condition     = alltrue([for name in keys(var.extra_settings) : can(regex("^FANLINE_[A-Z0-9_]+$", name))])
    error_message = "Each name must start with FANLINE_ and be in capitals."
  }

  validation {
    condition     = length(setintersection(keys(var.extra_settings), keys(local.settings))) == 0
    error_message = "One of these settings has a variable of its own. Use that."
  }
}

locals {
  settings = {
    FANLINE_PROJECT              = var.project_id
    FANLINE_DATABASE             = var.database
    FANLINE_BUCKET               = local.files_bucket
    FANLINE_PUBLIC_URL           = local.public_url
    FANLINE_ADDRESSES            = join(",", [for name, address in local.addresses : "${name}=${address}"])
    FANLINE_BACKUP_DAYS          = tostring(var.backup_days)
    FANLINE_MODEL                = var.model
    FANLINE_FAST_MODEL           = var.fast_model
    FANLINE_IMAGE_MODEL          = var.image_model
    FANLINE_SPEECH_MODEL         = var.speech_model
    FANLINE_MODEL_LOCATION       = var.model_location
    FANLINE_SEARCH               = var.search ? "on" : "off"
    FANLINE_MAPS                 = var.maps ? "on" : "off"
    FANLINE_GROUP_MEMORY         = var.group_memory ? "on" : "off"
    FANLINE_LANGUAGE             = var.language
    FANLINE_TIMEZONE             = var.timezone
    FANLINE_BOT_NAME             = var.bot_name
    FANLINE_SESSION_MINUTES      = tostring(var.session_minutes)
    FANLINE_HISTORY_MESSAGES     = tostring(var.history_messages)
    FANLINE_REPLY_WINDOW_SECONDS = tostring(var.reply_window_seconds)
    FANLINE_PUSH                 = var.push
    FANLINE_DAILY_LIMIT          = tostring(var.daily_limit)
    FANLINE_DAILY_PICTURES       = tostring(var.daily_pictures)
    FANLINE_MONTHLY_BUDGET       = var.monthly_budget == null ? "off" : tostring(var.monthly_budget)
    FANLINE_ALLOW                = join(",", var.allow)
    FANLINE_ADMINS               = join(",", var.admins)
    FANLINE_FETCH_ALLOW          = join(",", var.fetch_allow)
    FANLINE_GITHUB_REPOS         = join(",", var.github_repos)
    LINE_API_URL                 = var.line_api_url
    GOOGLE_GEMINI_BASE_URL       = var.gemini_base_url
    GITHUB_API_URL               = var.github_api_url
    FANLINE_WEATHER_URL          = var.weather_url
    FANLINE_MONEY_URL            = var.money_url
    FANLINE_CALL_MINUTES         = tostring(var.call_minutes)
    FANLINE_LIVE_MODEL           = var.live_model
    FANLINE_LIVE_LOCATION        = var.live_location
    FANLINE_LIVE_URL             = var.live_url
  }
}
