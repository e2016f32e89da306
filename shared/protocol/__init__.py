"""What functions say to each other: queue messages, plans and the fan-in record."""
