"""Where the dbt project is."""

from pathlib import Path


def project_dir() -> Path:
    """The folder with `dbt_project.yml`: inside a wheel's package, or the checkout of an editable install.

    Treat it as read-only.
    """
    package = Path(__file__).resolve().parent
    bundled = package / "dbt_project"
    return bundled if bundled.is_dir() else package.parents[1]
