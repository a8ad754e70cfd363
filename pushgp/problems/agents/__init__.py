"""Problems in which a program acts in a simulation, for PushGP and CGP alike."""
