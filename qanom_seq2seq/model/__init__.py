"""The networks and their arithmetic."""
