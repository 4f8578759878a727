"""What a maintainer runs that is no test."""
