"""Selection, planning, scheduling and the command line."""
