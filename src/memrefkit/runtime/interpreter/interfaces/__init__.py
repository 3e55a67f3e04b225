"""Running any op by the interfaces that it has."""
