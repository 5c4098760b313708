"""`python -m gridplay`, which is also where the packaged executable starts."""

import sys

from gridplay.cli import main

if __name__ == "__main__":
    sys.exit(main())
