"""The screens. Pages and modes are plain objects that take keys at once; Textual only paints them."""
