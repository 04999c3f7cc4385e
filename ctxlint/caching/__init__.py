"""One model of each provider's prompt cache and request size, for the checks, audit and replay."""
