"""What `pushgp.operators` is written with, and the Plushy genomes that UMAD usually works on."""
