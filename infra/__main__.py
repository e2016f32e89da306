"""`python -m infra` is the `fanline` command."""

from infra.cli import main

raise SystemExit(main())
