import compileall
import contextlib
import os
import platform
import sys
import tempfile
from pathlib import Path

import tracker
from tools.bench import autoplay, campaign, corrections, engine, offers, phones, reading, screens, spreadsheets

PARTS = (
    screens.start_up,
    screens.keys,
    phones.with_phones,
    screens.other_screens,
    campaign.campaign_page,
    engine.opening,
    screens.seeking,
    corrections.correcting,
    autoplay.auto_all,
    offers.offers,
    reading.reading,
    autoplay.volley,
    engine.odds,
    engine.simulation,
    engine.boss_simulation,
    engine.growth,
    engine.queueing,
    engine.reactions,
    spreadsheets.importing,
)
UNITS = {"ms": 1e3, "µs": 1e6, "kB": 1e-3, "MB": 1e-6}


def report(name, figure, baseline, target, unit="ms", at_least=False):
    ratio = figure / baseline
    verdict = "holds" if (ratio >= target if at_least else ratio <= target) else "MISSED"
    values = "".join(f"{value * UNITS[unit]:>9.1f} {unit}" for value in (figure, baseline))
    print(f"{name:<48}{values}{ratio:>7.2f}×  {'≥' if at_least else '≤'} {target}× {verdict}", flush=True)


if __name__ == "__main__":
    # As installing it would. The baseline's libraries are compiled already.
    compileall.compile_dir(Path(tracker.__file__).parent, quiet=1)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    print(f"{'':<48}{'figure':>12}{'baseline':>12}{'ratio':>8}  target")
    # In the checkout, the home screen would list whatever fights have been saved there.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ |= {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder, "LC_ALL": "C.UTF-8"}
        for part in PARTS:
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(folder, report)
