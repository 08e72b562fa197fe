"""Times whole seamcarve processes beside their peers. `make bench` runs it."""
