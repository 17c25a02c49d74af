"""The records of a study, the formats they travel in, and the Label Studio client. Internal."""

__all__: list[str] = []
