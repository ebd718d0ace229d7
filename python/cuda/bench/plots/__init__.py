"""The plotting tools, and the chart that notebooks show. Drawing needs matplotlib."""
