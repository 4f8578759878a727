"""The widgets that the ordinary screens share."""
