"""The generation loop and what it is made of. It knows nothing of any one representation."""
