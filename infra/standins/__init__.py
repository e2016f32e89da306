"""Local stand-ins for LINE, its users and Gemini."""
