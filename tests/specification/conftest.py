from pipeline.conftest import cli, out, rows  # noqa: F401 - fixtures
