from .bounds import Counterexample as Counterexample
from .bounds import find_counterexample as find_counterexample
from .estimates import Estimate as Estimate
from .fairness import check_fairness as check_fairness
from .parents import Parents as Parents
from .parents import evolved_parents as evolved_parents
from .parents import random_genomes as random_genomes
from .parents import random_parents as random_parents
from .plots import plot_fairness as plot_fairness
from .report import Report as Report
from .strategies import programs as programs

MAX_CALLS: int
