"""What Push programs and the trees of `cgp` share, since both are kept as flat trees."""
