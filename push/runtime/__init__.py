"""Running programs from Python: it sets the engine up, and carries values in and out."""
