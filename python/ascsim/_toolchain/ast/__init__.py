"""What a unit declares, as clang itself sees it."""
