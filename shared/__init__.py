"""What the functions share. Only the names in docs/adding-an-agent.md are public."""
