"""The project-wide flow graph: where a value comes from, and how often it changes."""

# The modules call each other, as the graph's edges do. Loaded from here, they find what they need.
from ctxlint.python.flow import graph as graph
