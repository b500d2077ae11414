"""The `shrinkage-lab` command. A wheel carries the whole app inside this package."""
