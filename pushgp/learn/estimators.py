"""These scikit-learn estimators use the same regression as `pushgp evolve TABLE`."""

import dataclasses
import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from push.errors import PushError
from push.formulas.translation import Exportable, Translation
from push.plumbing.extras import needs_extra
from pushgp.core.setting_fields import plain_name
from pushgp.learn.examples import Examples, Rows
from pushgp.learn.linear import Floats
from pushgp.learn.model import Model
from pushgp.learn.push_table_run import PushTableRun
from pushgp.learn.table_run import TableRun
from pushgp.tables.table import Column

with needs_extra("sklearn"):
    from joblib import effective_n_jobs
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data


class OptionError(PushError, ValueError):
    """An option is bad. Both this package's users and scikit-learn can catch this error."""


class Estimator(BaseEstimator):
    """This is the estimators' base. Each parameter is a setting, except scikit-learn's own."""

    _table_run: type[TableRun] = PushTableRun
    random_state: Any
    n_jobs: int | None
    settings: Mapping[str, Any] | None

    def _evolved(self, inputs: Floats, targets: list[Floats]) -> list[Model]:
        """Evolve a model for each target, and keep each target's median in `_fallbacks`."""
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(inputs.shape[1])])
        columns = [Column(str(n), "float", x) for n, x in zip(names, inputs.T, strict=True)]
        own = self.get_params(deep=False)
        functions, further = own.pop("functions", None), own.pop("settings") or {}
        rng, workers = check_random_state(own.pop("random_state")), own.pop("n_jobs")
        own["workers"], models = effective_n_jobs(workers), []
        taken = {*own, "seed"}
        if not isinstance(further, Mapping) or taken & {plain_name(str(name)) for name in further}:
            raise OptionError(
                "settings must be a dict of those that have no parameter of their own"
            )
        for target in targets:
            rows, seed = Rows(columns, [Column("y", "float", target)]), int(rng.randint(2**31 - 1))
            examples = Examples("data", rows, fit="noisy", functions=functions)
            try:
                run = self._table_run(examples, **own, **further, seed=seed)
            except PushError as error:
                raise OptionError(str(error)) from None
            for _ in run:
                pass
            models.append(run.result().model)
        for note in dict.fromkeys(note for model in models for note in model.notes):
            warnings.warn(note, stacklevel=3)
        self._fallbacks = [float(np.median(target)) for target in targets]
        return models

    def _scores(self, inputs: Any, models: list[Model]) -> Floats:
        """Return the answers as [row, model]. A median fills each gap, with a warning."""
        columns = list(validate_data(self, inputs, reset=False, dtype=np.float64).T)
        answers = [model.answers(columns)[0] for model in models]
        unanswered = np.flatnonzero(np.any([*map(np.ma.getmaskarray, answers)], axis=0))
        if len(unanswered):
            warnings.warn(
                f"The program has no answer for {len(unanswered):,} of {len(columns[0]):,} rows, "
                f"the first of which is row {unanswered[0]}, because it overflows or is undefined "
                "there. The median of its training targets stands in for those answers.",
                stacklevel=3,
            )
        pairs = zip(answers, self._fallbacks, strict=True)
        return np.column_stack([column.filled(median) for column, median in pairs])


class Regressor(RegressorMixin, Exportable, Estimator):
    """After `fit`, `program_` is the program, and `model_` a callable that takes one row."""

    def fit(self, X: Any, y: Any) -> Self:  # noqa: N803
        """Evolve a program that predicts `y` from the rows of `X`."""
        inputs, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        (self.model_,) = self._evolved(inputs, [target.astype(float)])
        self.program_ = self.model_.program
        return self

    def predict(self, X: Any) -> Floats:  # noqa: N803
        """Give the program's answer for each row, or the training median where it has none."""
        check_is_fitted(self, "model_")
        return self._scores(X, [self.model_])[:, 0]

    def translation(self) -> Translation:
        check_is_fitted(self, "model_")
        return self.model_.translation()


@dataclasses.dataclass(kw_only=True, repr=False, eq=False)
class _PushParameters:
    population: int = 1000
    generations: int = 100
    max_size: int = 50
    atoms: Any = None
    settings: Mapping[str, Any] | None = None
    random_state: Any = None
    n_jobs: int | None = None


class PushRegressor(_PushParameters, Regressor):
    """This estimator does symbolic regression with a Push program. See docs/guide/estimators.md."""


class PushClassifier(_PushParameters, ClassifierMixin, Estimator):
    """This estimator evolves a Push program for each class, or one for two classes.

    Each is fitted to 1 for the rows of its class and -1 for the others. The highest answer wins.
    """

    def fit(self, X: Any, y: Any) -> Self:  # noqa: N803
        """Evolve a program for each class, or a single one if there are two classes."""
        inputs, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("a classifier needs at least two classes, and y has only one class")
        chosen = range(len(self.classes_)) if len(self.classes_) > 2 else [1]
        self.models_ = self._evolved(inputs, [np.where(numbers == n, 1.0, -1.0) for n in chosen])
        self.programs_ = [model.program for model in self.models_]
        return self

    def to_sympy(self) -> Any:
        """Return `decision_function` in SymPy: one expression for two classes, or else a tuple."""
        check_is_fitted(self, "models_")
        expressions = tuple(model.to_sympy() for model in self.models_)
        return expressions if len(expressions) > 1 else expressions[0]

    def decision_function(self, X: Any) -> Floats:  # noqa: N803
        """Give each row's score for each class. With two classes, above 0 means the second."""
        check_is_fitted(self, "models_")
        scores = self._scores(X, self.models_)
        return scores if len(self.models_) > 1 else scores[:, 0]

    def predict(self, X: Any) -> NDArray[Any]:  # noqa: N803
        """Give each row the class that scores highest."""
        scores = self.decision_function(X)
        return self.classes_[scores.argmax(axis=1) if scores.ndim > 1 else (scores > 0).astype(int)]
