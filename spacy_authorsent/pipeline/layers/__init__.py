"""The Thinc layers of the two opinion components."""
