"""The `morfcore` command."""

from morfcore.cli.process import main as main
