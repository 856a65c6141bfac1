"""What the index learns from one file. This package runs in the workers, so it imports little."""
