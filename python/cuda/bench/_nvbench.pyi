"""The extension's types."""
