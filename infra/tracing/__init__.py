"""What happened in a turn, worked out from its stored records alone."""
