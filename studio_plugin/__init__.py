"""A Django app inside Label Studio: roles, training, assignment and progress.

Its public names are modules: `studio_plugin.settings`, `studio_plugin.wsgi` and `python -m studio_plugin.start`.
"""

__all__: list[str] = []
