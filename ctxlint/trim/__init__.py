"""Carries cuts out: the edits, their links, the plan and its writing."""
