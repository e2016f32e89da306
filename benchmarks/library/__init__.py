"""The library's search and its cost, and the exactness of tables."""
