"""What people type, checked. Django words the usual faults, in both languages."""
