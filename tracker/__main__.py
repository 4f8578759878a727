"""The program's entry point. It imports no verb until it is run, since every worker process imports it again."""

import gc

from tracker.loading import loading

# At the usual 700, a full collection comes with every few screens opened.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        with loading():
            from tracker import cli
    except KeyboardInterrupt:
        # Loading takes long enough for a Ctrl+C, which ends it as quietly as any later one.
        raise SystemExit(130) from None
    cli.main()


if __name__ == "__main__":
    main()
