"""Run the storage, session and command-line tests on a Windows Python, under Wine. Needs wine, micromamba and ld."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
WORK = ROOT / ".windows"
PYTHON = WORK / "python"
PACKAGES = WORK / "python/Lib/site-packages"
VERSION = "3.11"
# pip reads environment markers for the system that it runs on, so what only Windows needs is named here.
TEST_REQUIREMENTS = ("colorama", "hypothesis", "jsonschema", "pytest")
DEFAULT_TESTS = ("tests/storage", "tests/session", "tests/cli")
# Packages written in Rust, such as the reader of XLSX, get random bytes from a library that Wine 8 lacks.
# This describes one with no code, which forwards the call to an older library.
RANDOM_LIBRARY = """LIBRARY bcryptprimitives.dll
EXPORTS
ProcessPrng = advapi32.SystemFunction036
"""


def run(*command):
    subprocess.run(command, check=True)


def install():
    """Install a Windows Python if there is none yet, and into it a fresh wheel of the project."""
    if not (PYTHON / "python.exe").exists():
        packages = ("--platform", "win-64", "--channel", "conda-forge", f"python={VERSION}")
        run("micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON, *packages)
    definition = WORK / "bcryptprimitives.def"
    definition.write_text(RANDOM_LIBRARY, "ascii")
    run("ld", "-m", "i386pep", "--shared", "--entry", "0", "-o", PYTHON / "bcryptprimitives.dll", definition)
    pip = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
    shutil.rmtree(WORK / "wheel", ignore_errors=True)
    run(*pip, "wheel", "--no-deps", "--wheel-dir", WORK / "wheel", ROOT)
    for_windows = ("--platform", "win_amd64", "--python-version", VERSION, "--only-binary", ":all:")
    target = ("--upgrade", "--no-warn-conflicts", "--target", PACKAGES)
    run(*pip, "install", *target, *for_windows, *(WORK / "wheel").iterdir(), *TEST_REQUIREMENTS)


def run_tests(arguments):
    """Run pytest under Wine in a copy without `tracker/`, so that the installed wheel is what is tested."""
    copy = WORK / "tests"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(ROOT, copy, ignore=_names_not_copied)
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    environment |= {"WINEPREFIX": str(WORK / "wine"), "WINEDEBUG": "-all"}
    command = ("wine", PYTHON / "python.exe", "-m", "pytest", "-rs", *(arguments or DEFAULT_TESTS))
    # Pipes, since Wine cannot start Python on a file or a closed handle, and its console garbles the text.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=copy, env=environment, bufsize=0, **pipes) as wine:
        wine.stdin.close()
        while output := wine.stdout.read(4096):
            os.write(sys.stdout.fileno(), output)
    return wine.returncode


def _names_not_copied(folder, names):
    if Path(folder) != ROOT:
        return []
    return [name for name in names if name == "tracker" or name.startswith(".")]


if __name__ == "__main__":
    missing = [program for program in ("wine", "micromamba", "ld") if not shutil.which(program)]
    if missing:
        sys.exit(f"Install {' and '.join(missing)} first.")
    install()
    sys.exit(run_tests(sys.argv[1:]))
