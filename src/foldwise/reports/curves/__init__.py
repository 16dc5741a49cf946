"""The curves that have an interval at each point."""
