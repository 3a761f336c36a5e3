"""`python -m gametree` is the `gametree` command."""

from gametree.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
