"""One module per `fanline` command, each with `run(arguments) -> exit status`."""
