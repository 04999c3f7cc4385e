"""Sinks, wrappers, markers and histories, made into `Request`s."""
