"""Fill the system's clipboard, for the terminals that ignore OSC 52."""


def copy_to_system(text: str) -> bool:
    """Return whether it worked. Over SSH, or on Linux with no xclip or wl-copy, there is no clipboard to reach."""
    import pyperclip

    try:
        pyperclip.copy(text)
    except (pyperclip.PyperclipException, OSError, UnicodeError):
        return False
    return True
