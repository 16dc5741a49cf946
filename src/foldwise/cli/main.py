"""The entry point."""

import argparse
from collections.abc import Sequence
from importlib.metadata import version

from foldwise.cli.demo import demo


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and give its exit status."""
    parser = argparse.ArgumentParser(prog="foldwise", description="Judge predictive models.")
    parser.add_argument("--version", action="version", version=f"foldwise {version('foldwise')}")
    commands = parser.add_subparsers(required=True, dest="command")
    commands.add_parser("demo", help="cross-validate two models on generated data")
    parser.parse_args(arguments)
    print(demo().unwrap())
    return 0
