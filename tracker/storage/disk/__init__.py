"""Where files live, and reading and writing them safely."""
