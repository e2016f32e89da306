"""Plumbing that knows nothing of the bot: encoding, the clock, logs and start-up."""
