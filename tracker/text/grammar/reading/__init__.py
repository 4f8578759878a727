"""A line being read. `Line` holds the parts, and each other module is one of them or serves one."""
