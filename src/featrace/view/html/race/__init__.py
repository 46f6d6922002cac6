"""The parts of the race's screen."""
