"""What functions say to each other: queue messages, plans, records and their encoding."""
