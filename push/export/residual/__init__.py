"""The code that is left when a program has been run as far as it can be without its inputs."""
