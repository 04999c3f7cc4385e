"""One file's definitions, imports, calls and local flows, as plain data."""
