"""Prints every route of Label Studio with the plugin, as a path in which each number is the one given."""

import json
import re
import sys

from studio_plugin.environment import prepare

prepare()

import django  # noqa: E402

django.setup()

from django.urls import get_resolver  # noqa: E402
from django.utils.regex_helper import normalize  # noqa: E402


def paths(patterns, prefix=""):
    for pattern in patterns:
        template = normalize(pattern.pattern.regex.pattern)[0][0]
        path = prefix + re.sub(r"%\((\w+)\)s", lambda found: "json" if found[1] == "format" else sys.argv[1], template)
        yield from paths(pattern.url_patterns, path) if hasattr(pattern, "url_patterns") else ["/" + path]


sys.stdout.write("\n" + json.dumps(sorted(set(paths(get_resolver().url_patterns)))))
