"""Programs as formulas: SymPy, plain text, LaTeX and a spreadsheet's.

A formula is made from a program's Python, so Push programs and ordinary trees share all of this.
SymPy is slow to import, so `translation` leaves that until a formula is needed.
"""
