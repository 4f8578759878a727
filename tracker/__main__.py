"""The program's entry. It imports nothing until it is run, since every worker process imports it again."""

import gc

# At the usual 700, collecting takes a tenth of the start, and a full collection comes with every few screens opened.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        from tracker import cli
    except KeyboardInterrupt:
        # Loading takes long enough for a Ctrl+C, which ends it as quietly as any later one.
        raise SystemExit(130) from None
    cli.main()


if __name__ == "__main__":
    main()
