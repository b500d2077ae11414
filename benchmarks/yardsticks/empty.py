"""The floor: what a rerun costs when the page does nothing."""
