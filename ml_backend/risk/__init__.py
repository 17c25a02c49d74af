"""The risk that an output fails, without references or annotators."""
