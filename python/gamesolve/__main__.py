"""`python -m gamesolve` is the `gamesolve` command."""

from ._command import main

main()
