"""The templates of the pages. People's text is always escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def templates() -> Environment:
    loader = PackageLoader(__package__)
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
