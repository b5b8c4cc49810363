"""`python -m feature_audit.report audit.duckdb`"""

import sys
from pathlib import Path

from feature_audit.errors import AuditError
from feature_audit.report import print_report
from feature_audit.terminal import open_console, print_error


def main(arguments: list[str]) -> int:
    if len(arguments) != 1 or arguments[0].startswith("-"):
        print_error("usage: python -m feature_audit.report DUCKDB_FILE")
        return 2
    try:
        print_report(Path(arguments[0]), open_console())
    except AuditError as error:
        print_error(error)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
