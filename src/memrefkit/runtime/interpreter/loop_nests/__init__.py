"""Running a perfect nest of scalar loops as the structured op that it could be lowered from."""
