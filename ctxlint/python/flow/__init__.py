"""The project-wide flow graph: where a value comes from, and how often it changes."""
