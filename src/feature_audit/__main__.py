"""`python -m feature_audit` is the `feature-audit` command."""

import sys

from feature_audit.cli import main

sys.exit(main())
