"""The annotation interfaces, their instructions, and the task data that they display. Internal."""

__all__: list[str] = []
