"""What the standard library, template engines and SDKs do, from `rules/python/`."""
