"""Programs outside this process: in readable files, and packed for checkpoints."""
