"""What runs around an agent: the entry point, the worker, clients, timers, limits and logs."""
