"""What a chat has said lately: its session, and what is overheard in a group."""
