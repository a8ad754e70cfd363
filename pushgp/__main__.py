"""The `pushgp` command, or `python -m pushgp`."""

from push.plumbing.launching import launch


def main() -> None:
    launch("pushgp.cli.app")


if __name__ == "__main__":
    main()
