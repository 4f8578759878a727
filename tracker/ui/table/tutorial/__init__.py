"""The tutorial's lesson."""
