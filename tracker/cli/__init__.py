"""The program's verbs. A screen is imported only when one is opened."""

try:
    from tracker.cli import balance, inspect, prepare, script, share, simulate, table  # noqa: F401 - importing them registers their verbs
    from tracker.cli.main import main
except KeyboardInterrupt:
    # Loading takes long enough for a Ctrl+C, which ends it as quietly as any later one.
    raise SystemExit(130) from None

__all__ = ["main"]
