"""Pictures of programs, trees and runs.

This package knows nothing of Push. A tree is the size of each subtree in prefix order, with a
function that gives each node's label, so Push programs and ordinary trees share all of it.
"""
