"""The `cgp` command, or `python -m cgp`."""

from push.plumbing.launching import launch


def main() -> None:
    launch("cgp.cli.app")


if __name__ == "__main__":
    main()
