"""What all three packages need, and that knows nothing of Push: commands, files and threads."""
