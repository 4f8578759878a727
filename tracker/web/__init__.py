"""The players' screen in a browser. It needs the `serve` extra."""
