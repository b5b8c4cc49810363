"""Retrains without the features that each method drops, and measures what that did."""
