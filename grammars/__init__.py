"""What can be stated, applied and compiled: segments, stress, operations, constraints."""
