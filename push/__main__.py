"""The `push` command, or `python -m push`."""

from push.plumbing.launching import launch


def main() -> None:
    launch("push.cli")


if __name__ == "__main__":
    main()
