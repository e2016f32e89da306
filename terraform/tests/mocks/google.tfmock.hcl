# Values that the provider validates where they are used, so random ones will not do.

mock_data "google_project" {
  defaults = { number = "123456789012" }
}

mock_resource "google_service_account" {
  defaults = {
    name   = "projects/my-bot-123/serviceAccounts/account@my-bot-123.iam.gserviceaccount.com"
    email  = "account@my-bot-123.iam.gserviceaccount.com"
    member = "serviceAccount:account@my-bot-123.iam.gserviceaccount.com"
  }
}

mock_resource "google_cloudfunctions2_function" {
  defaults = {
    url = "https://asia-east1-my-bot-123.cloudfunctions.net/function"
    service_config = {
      uri     = "https://function-abc-de.a.run.app"
      service = "projects/my-bot-123/locations/asia-east1/services/function"
    }
  }
}
