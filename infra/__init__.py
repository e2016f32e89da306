"""What runs on the operator's machine. Nothing here is deployed."""
