"""Read and write the KEY=VALUE parts of `add`, `set`, `define` and `rule`."""
