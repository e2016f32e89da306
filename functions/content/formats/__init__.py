"""A reader for each kind of content. They run only in the child process of `isolation`."""
