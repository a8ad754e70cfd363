"""This package runs programs from Python. It sets the engine up and moves values in and out."""
