"""What model calls use, and what that costs."""
