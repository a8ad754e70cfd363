from .reading import read_inputs as read_inputs
from .reading import read_table as read_table
from .table import Column as Column
from .table import Table as Table
from .writing import write_csv as write_csv
