"""The pygame window."""

import os

# These have to be set before pygame is imported.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "gridplay")
os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")  # measure in points, as macOS does
os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # the list from which Chinese or Korean is picked
