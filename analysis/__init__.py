"""Tables in, findings out. Internal: the public way in is `knowns.analyze`."""

__all__: list[str] = []
